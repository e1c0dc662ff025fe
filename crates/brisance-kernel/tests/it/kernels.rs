//! Kernels against plain scalar arithmetic, on every instruction set that this machine has.

use brisance_kernel::{BLOCK, Graph, Kernel, LaneSet, Lanes, Machine, Num, Place, Simd, hash};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn lanes(values: &[f32]) -> Lanes {
    let mut lanes = Lanes::default();
    lanes.floats_mut()[..values.len()].copy_from_slice(values);
    lanes
}

/// The formula at each value, having checked that all instruction sets agree to the bit.
fn evaluate(values: &[f32], formula: impl for<'g> Fn(Num<'g>) -> Num<'g>) -> Vec<f32> {
    let graph = Graph::new();
    let kernel =
        Kernel::compile(&graph, &[(Place::Register(0), formula(graph.input(0)))], |_| Place::Column(0));
    let results = Simd::available().into_iter().map(|simd| {
        let mut machine = Machine::new(simd);
        machine.prepare(&kernel, |_| 0);
        machine.run(&kernel, &[lanes(values)], values.len());
        machine.registers()[0][..values.len()].to_vec()
    });
    let results: Vec<_> = results.collect();
    assert!(results.iter().all(|result| *result == results[0]));
    results[0].iter().map(|&bits| f32::from_bits(bits)).collect()
}

fn assert_follows(range: [f32; 2], formula: impl for<'g> Fn(Num<'g>) -> Num<'g>, exact: impl Fn(f64) -> f64) {
    let values: Vec<_> = (0..BLOCK).map(|i| range[0] + (range[1] - range[0]) * i as f32 / 255.0).collect();
    for (x, result) in values.iter().zip(evaluate(&values, formula)) {
        let expected = exact(f64::from(*x));
        assert!((f64::from(result) - expected).abs() <= 1e-6 * expected.abs().max(1.0), "{x}: {result}");
    }
}

#[test]
fn functions_are_accurate() {
    use std::f64::consts::TAU;
    assert_follows([-7.3, 9.1], |x| x.sin_cos_turns().0, |x| (x * TAU).sin());
    assert_follows([-7.3, 9.1], |x| x.sin_cos_turns().1, |x| (x * TAU).cos());
    assert_follows([-9.0, 9.0], |x| x.atan2(x.graph().number(-1.5)), |x| x.atan2(-1.5));
    assert_follows([-9.0, 9.0], |x| x.graph().number(2.0).atan2(x), |x| 2f64.atan2(x));
    assert_follows(
        [-1.0, 3.0],
        |x| x.lines(&[[0.0, 0.0], [0.5, 1.0], [1.0, 0.5], [2.0, 1.5]]).unwrap(),
        |x| (2.0 * x).clamp(0.0, 1.0) - (x - 0.5).clamp(0.0, 0.5) + (x - 1.0).clamp(0.0, 1.0),
    );
    assert_follows([-1.0, 1.0], |x| x.asin(), f64::asin);
    assert_follows([-1.0, 1.0], |x| x.acos(), f64::acos);
    assert_follows([-100.0, 8.0], |x| x.exp(), f64::exp);
    assert_follows([0.001, 3.0], |x| x.log(), f64::ln);
    assert_follows([1.0, 1e30], |x| x.log(), f64::ln);
    assert_follows([0.0, 5.0], |x| x.pow(x.graph().number(1.7)), |x| x.powf(1.7));
    assert_follows([-4.4, 4.4], |x| x.ceil() + x.trunc() * 10.0, |x| x.ceil() + x.trunc() * 10.0);
    assert_follows([-4.4, 4.4], |x| x.modulo(x.graph().number(1.5)), |x| x.rem_euclid(1.5));
}

#[test]
fn awkward_values_have_defined_results() {
    let awkward = [f32::NAN, f32::INFINITY, -1e30, 0.0];
    assert_eq!(evaluate(&awkward, |x| x.saturate()), [0.0, 1.0, 0.0, 0.0]);
    assert_eq!(evaluate(&awkward, |x| x.sqrt()), [0.0, f32::INFINITY, 0.0, 0.0]);
    assert_eq!(evaluate(&awkward, |x| x.to_int().to_float()), [0.0, 2147483648.0, -2147483648.0, 0.0]);
    assert_eq!(evaluate(&[0.0, -0.0, 4.0], |x| 1.0 / x), [0.0, 0.0, 0.25]);
    assert_eq!(evaluate(&[0.25, 0.5, -0.25], |x| x.sin_cos_turns().0), [1.0, 0.0, -1.0]);
    assert_eq!(
        evaluate(&[0.0, 1.0, 9.0, -1.0], |x| x.to_int().lookup(x.graph().table(&[5.0, 6.0, 7.0]))),
        [5.0, 6.0, 7.0, 7.0]
    );
}

#[test]
fn halves_match_the_ieee_format() {
    let packed =
        evaluate(&[1.0, 0.0, -3.0, f32::NAN, 1e9, 0.1], |x| x.pack_halves(0.5, 2f32.powi(-15), 0x7bff));
    let expected = [0x3c00, 0, 0, 0, 0x7bff, 0x2e66].map(|low: u32| 0x3800 << 16 | low);
    assert_eq!(packed.into_iter().map(f32::to_bits).collect::<Vec<_>>(), expected);
}

#[test]
fn kernels_hash_as_the_scalar_function_does() {
    let results = evaluate(&[1.0, 2.5], |x| x.random(77));
    assert_eq!(results, [1.0f32, 2.5].map(|x| (hash(x.to_bits(), 77) >> 8) as f32 / 16_777_216.0));
}

#[test]
fn constants_uniforms_and_repeats_cost_nothing_per_lane() {
    let graph = Graph::new();
    let (x, uniform) = (graph.input(0), graph.input(1));
    let formula = x * (uniform * graph.number(3.0).exp()).sqrt() + (x * 0.0 + x * 1.0);
    let places = [Place::Column(0), Place::Uniform(0)];
    let kernel = Kernel::compile(&graph, &[(places[0], formula)], |input| places[input as usize]);
    assert_eq!(kernel.instruction_count(), 1);
}

/// Appends the result of one step, on numbers or on nodes.
macro_rules! step {
    ($values:ident, $step:expr, $min:expr, $max:expr, $choose:expr, $divide:expr) => {{
        let (kind, picks) = $step;
        let [a, b, c] = picks.map(|pick: usize| $values[pick % $values.len()]);
        $values.push(match kind {
            0 => a + b,
            1 => a - b,
            2 => a * b,
            3 => $divide(a, $max(b.abs(), $values[5])),
            4 => $min($max(a, b), c),
            5 => $choose(a, b, c),
            6 => -a.floor(),
            7 => a * b + c,
            8 => c - a * b,
            9 => a * b * c,
            _ => $min($max((a - b) * c, $values[4]), $values[5]),
        });
    }};
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(300) })]

    #[test]
    fn optimised_kernels_equal_scalar_arithmetic_and_stay_within_their_bounds(
        steps in prop::collection::vec((0..11, any::<[usize; 3]>()), 0..14),
        roots in any::<[usize; 3]>(),
        rows in prop::collection::vec(prop::array::uniform3(-2f32..2.0), 1..BLOCK),
    ) {
        let graph = Graph::new();
        let mut nodes: Vec<_> = (0..4).map(|id| graph.input(id)).chain([0.0, 1.0].map(|x| graph.number(x))).collect();
        for &step in &steps {
            step!(nodes, step, Num::min, Num::max, |a, b, c| Num::less(a, b).select(c, a), |a, b| a / b);
        }
        let roots = roots.map(|root| root % nodes.len());
        let input = |id| if id == 3 { Place::Uniform(0) } else { Place::Column(id as usize) };
        let compile = |place: fn(usize) -> Place| Kernel::compile(&graph, &[0, 1, 2].map(|i| (place(i), nodes[roots[i]])), input);
        let kernel = compile(Place::Column);
        let mut bounds = Vec::new();
        compile(Place::Register).bound(|_| [-2.0, 2.0], &mut bounds);

        for simd in Simd::available() {
            let mut columns = [0, 1, 2].map(|i| lanes(&rows.iter().map(|row| row[i]).collect::<Vec<_>>()));
            let mut machine = Machine::new(simd);
            machine.prepare(&kernel, |_| 0.7f32.to_bits());
            machine.run_in_place(&kernel, &mut columns, rows.len());
            for (lane, row) in rows.iter().enumerate() {
                let mut values = [&row[..], &[0.7, 0.0, 1.0]].concat();
                for &step in &steps {
                    step!(values, step, f32::min, f32::max, |a, b, c| if a < b { c } else { a }, |a, b| a / b);
                }
                for (output, root) in roots.into_iter().enumerate() {
                    prop_assert_eq!(columns[output].floats()[lane], values[root]);
                    prop_assert!((bounds[output][0]..=bounds[output][1]).contains(&values[root]));
                }
            }
        }
    }

    #[test]
    fn block_moves_equal_their_plain_forms(gone in prop::collection::vec(prop::bool::weighted(0.2), 0..=BLOCK)) {
        let len = gone.len();
        let columns: [Lanes; 8] = std::array::from_fn(|c| lanes(&(0..len).map(|i| (c * 1000 + i) as f32).collect::<Vec<_>>()));
        let mut flags = Lanes::default();
        flags.fill(1);
        flags.iter_mut().zip(&gone).for_each(|(flag, &gone)| *flag = gone.into());
        for simd in Simd::available() {
            let removed: LaneSet = simd.nonzero(&flags, len);
            prop_assert!(removed.iter().eq((0..len).filter(|&lane| gone[lane])));

            prop_assert!(simd.run_ends(&flags, len).runs().map(|run| run.len()).eq(gone.chunk_by(|a, b| a == b).map(<[_]>::len)));

            let mut closed = columns;
            simd.remove(&mut closed, len, &removed);
            let kept: Vec<_> = (0..len).filter(|&lane| !gone[lane]).map(|lane| columns[7][lane]).collect();
            prop_assert_eq!(&closed[7][..kept.len()], &kept[..]);

            let mut rows = vec![[0; 8]; len];
            simd.transpose(&columns, &mut rows);
            prop_assert!((0..len).all(|lane| rows[lane] == columns.each_ref().map(|column| column[lane])));

            let (places, mut reversed) = ((0..len as u32).rev().collect::<Vec<_>>(), vec![[0; 8]; len / 2]);
            simd.transpose_to(&columns, &places, &mut reversed);
            prop_assert!(reversed.iter().eq(rows.iter().rev().take(len / 2)));

            let (table, mut gathered) = ([[1, 2, 3, 4], [5, 6, 7, 8]], [Lanes::default(); 4]);
            simd.gather(&table, &flags, len, &mut gathered);
            prop_assert!((0..len).all(|lane| gathered.each_ref().map(|c| c[lane]) == table[flags[lane] as usize]));

            let mut range = [1000.5, 1000.5];
            simd.widen_range(&mut range, &columns[1], len);
            prop_assert_eq!(range, [if len > 0 { 1000.0 } else { 1000.5 }, (999.0 + len as f32).max(1000.5)]);
        }
    }
}
