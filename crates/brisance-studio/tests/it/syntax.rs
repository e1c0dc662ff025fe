//! Numbers and colours are found in each dialect, and nothing else is taken for one.

use brisance_studio::syntax::Language::{self, *};
use brisance_studio::syntax::{Kind, dragged, swatches, tokens};
use proptest::prelude::*;

fn found(text: &str, language: Language, kind: Kind) -> Vec<&str> {
    tokens(text, language)
        .into_iter()
        .filter(|token| token.kind == kind)
        .map(|token| &text[token.range])
        .collect()
}

fn colors(text: &str, language: Language) -> Vec<Vec<f32>> {
    swatches(text, &tokens(text, language), language, false)
        .into_iter()
        .map(|swatch| swatch.components)
        .collect()
}

#[test]
fn numbers_are_found_but_not_in_names_or_comments() {
    let cases: [(_, _, &[&str]); 6] = [
        (
            Native,
            "[a.layers.b2]\nmotion.0.drag = -1.5e2 # 7\nsize = \"a -3 * rand(-1, 2)\"\nt = 'fx/2.png'",
            &["-1.5e2", "3", "-1", "2"],
        ),
        (
            Ogre,
            "material Fx/2\ndirection 0 -1 .5 // 9\ncolour1 1 /* 3 */ 0.5f",
            &["0", "-1", ".5", "1", "0.5"],
        ),
        (
            Torque,
            "sizes[0] = 1.5; textureName = \"smoke_01\"; v = \"0 -2\"; x = %a-4;",
            &["1.5", "0", "-2", "4"],
        ),
        (Plist, "{ \"cloud-2\" = { count = 25; alpha = \"0.5\"; texture = a-2.png; }; }", &["25", "0.5"]),
        (Xml, "<?xml version=\"1.0\"?><key>size</key><real>-2.5</real><!-- 3 -->", &["-2.5"]),
        (Nebula, "# 1\nnew nparticleshapenode2 a\n.setgravity -9.800000", &["-9.800000"]),
    ];
    for (language, text, numbers) in cases {
        assert_eq!(found(text, language, Kind::Number), numbers, "{language:?}");
    }
    assert_eq!(found("datablock A(B) { colors[1] = x; };", Torque, Kind::Key), ["colors"]);
    assert_eq!(found("[a] # b\nk = [\n[1, 2],\n]", Native, Kind::Heading), ["[a]"]);
}

#[test]
fn colours_are_found_where_a_key_says_so() {
    assert_eq!(
        colors("direction 0 1 0\ncolour_range_end 1 0.5 0 1\nposition 1 2 3", Ogre),
        [[1.0, 0.5, 0.0, 1.0]]
    );
    assert_eq!(colors("colors[0] = \"1 0 0 0.5\"; camShakeAmp = \"1 1 1\";", Torque), [[1.0, 0.0, 0.0, 0.5]]);
    assert_eq!(colors("specular_color = (0, 1, 0);", Plist), [[0.0, 1.0, 0.0]]);
    assert_eq!(colors(".setparticlergb 1 1 1 0 1 1 0 0 1 0 0 0 0.25 0.95", Nebula).len(), 4);
    let native = "offset = [0, 1, 0]\ncolor = { over_life = [[0, [9, 5, 1]], [1, '#ff0000']] }";
    assert_eq!(colors(native, Native), [[9.0, 5.0, 1.0], [1.0, 0.0, 0.0]]);
    assert_eq!(colors("color = '[1, 0.5, 0, 0.9 * curve(life, 0, 1, 1, 0)]'", Native), [[1.0, 0.5, 0.0]]);
}

#[test]
fn picking_rewrites_only_the_components_that_change() {
    let mut text = String::from("colour 1.000  0.50 0");
    let swatch = swatches(&text, &tokens(&text, Ogre), Ogre, false).remove(0);
    swatch
        .change_to(&[1.0, 0.25, 0.125])
        .iter()
        .for_each(|edit| text.replace_range(edit.range.clone(), &edit.text));
    assert_eq!(text, "colour 1.000  0.25 0.125");
}

#[test]
fn a_dragged_number_keeps_its_style() {
    assert_eq!(dragged("7", 30.0, false), "10");
    assert_eq!(dragged("7", 30.0, true), "7.3");
    assert_eq!(dragged("1000", -30.0, false), "900");
    assert_eq!(dragged("0.5", 3.0, false), "0.51");
    assert_eq!(dragged("9.800000", 3.0, false), "9.900000");
    assert_eq!(dragged("-0.3", 90.0, false), "0.00");
    assert_eq!(dragged(".5", 1.0, false), ".5");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_gives_tokens_in_order(text in "(color = |[-\"'\\\\#/*<>\\[\\]=,.e1é \n]){0,24}") {
        for language in [Native, Expression, Ogre, Torque, Plist, Xml, Nebula] {
            let tokens = tokens(&text, language);
            prop_assert!(tokens.iter().all(|token| text.get(token.range.clone()).is_some_and(|text| !text.is_empty())));
            prop_assert!(tokens.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start));
            swatches(&text, &tokens, language, true);
        }
    }
}
