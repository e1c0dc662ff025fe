//! The parser and the printer, and the written forms of values.

use brisance_effect::expression::MAX_DEPTH;
use brisance_effect::{Expression, Layer};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn tidying_keeps_only_the_brackets_that_matter() {
    let cases = [
        ("((1)+(2*3))-(4-5)", "1 + 2 * 3 - (4 - 5)"),
        ("(a?b:c)?(d?e:f):(g?h:i)", "(a ? b : c) ? (d ? e : f) : g ? h : i"),
        ("-(a.x)*(-b).y- -2", "-a.x * (-b).y - -2"),
        ("let k=.50;// note\r\nv.y+=(let j=k;j)*1e-7;", "let k = 0.5;\nv.y += (let j = k; j) * 1e-7"),
        ("[#FF0000ff,#00000080,f( ),]", "[#ff0000, #00000080, f()]"),
    ];
    for (written, tidy) in cases {
        assert_eq!(Expression::tidy(written).unwrap().source(), tidy);
    }
}

#[test]
fn faults_name_their_bytes_and_their_cause() {
    let cases = [
        ("1 +", 3..3, "the expression ends"),
        ("min(1 2)", 6..7, "expected `,` or `)`"),
        ("2 ^ 3", 2..3, "`^` has no meaning"),
        ("#ff00", 0..5, "not a colour"),
        ("1e99", 0..4, "not a number in range"),
        ("2 * 500ms", 4..9, "times are in seconds: write `0.5`"),
        ("0.5 rad", 0..7, "angles are in degrees: write `28.64789`"),
        ("let = 1", 4..5, "expected a name"),
    ];
    for (written, span, words) in cases {
        let error = Expression::parse(written).unwrap_err();
        assert!(error.span == span && error.message.contains(words), "{written}: {error:?}");
    }
}

#[test]
fn depth_is_limited_however_it_arises() {
    for (before, after) in [("(", ")"), ("-", ""), ("", "+1"), ("", ".x"), ("1?1:", ""), ("f(", ")")] {
        let nested = |depth| Expression::parse(&format!("{}a{}", before.repeat(depth), after.repeat(depth)));
        assert!(nested(MAX_DEPTH / 2 - 2).is_ok(), "{before}{after}");
        assert!(nested(100_000).unwrap_err().message.contains("limit"), "{before}{after}");
    }
}

#[test]
fn short_forms_of_curves_equal_the_long_one() {
    let size = |text: &str| toml::from_str::<Layer>(&format!("size = {text}")).map(|layer| layer.size);
    assert_eq!(size("{ gradient = [1, 2, 4] }"), size("{ over_life = [[0, 1], [0.5, 2], [1, 4]] }"));
    assert_eq!(size("{ over_time = [[0, 1]] }"), size("{ over = 'time', keys = [[0, 1]] }"));
    assert_eq!(size("{ over_speed = [[0, 1]] }"), size("{ over = 'speed', gradient = [1] }"));
    assert!(size("{ gradient = [1] }").is_ok());
    let mixed = [
        ("{ min = 1 }", "both `min` and `max`"),
        ("{ min = 1, max = 2, gradient = [1] }", "no other keys"),
        ("{ over_life = [[0, 1]], over = 'age' }", "`over`"),
        ("{}", "a value needs"),
    ];
    for (written, words) in mixed {
        let error = size(written).unwrap_err();
        assert!(error.message().contains(words), "{written}: {error}");
    }
}

fn sources() -> impl Strategy<Value = String> {
    let leaf =
        prop_oneof![prop::num::f32::NORMAL.prop_map(|number| format!("{number:e}")), "[a-d]", "#[0-9a-f]{8}"];
    leaf.prop_recursive(5, 40, 3, |inner| {
        prop_oneof![
            (inner.clone(), r"\|\||&&|==|!=|<=?|>=?|[-+*/%]", inner.clone())
                .prop_map(|(a, op, b)| format!("({a}){op}({b})")),
            ("[-!]", inner.clone()).prop_map(|(op, a)| format!("{op}({a})")),
            inner.clone().prop_map(|a| format!("({a}).xy")),
            [inner.clone(), inner.clone(), inner.clone()]
                .prop_map(|[a, b, c]| format!("({a})?({b}):f([({c})])")),
            [inner.clone(), inner].prop_map(|[a, b]| format!("let k=({a});k*=({b});k")),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn printing_loses_nothing_and_no_prefix_panics(source in sources()) {
        prop_assert_eq!(Expression::tidy(&source).unwrap(), Expression::parse(&source).unwrap());
        for end in 0..source.len() {
            if let Err(error) = Expression::parse(&source[..end]) {
                prop_assert!(error.span.end <= end);
            }
        }
    }
}
