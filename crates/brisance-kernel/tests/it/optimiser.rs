//! The optimiser changes no result: random graphs against the same operations run one at a time.

use brisance_kernel::{BLOCK, Graph, Kernel, Lanes, Machine, Num, Place, Simd};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Those that folding and fusing look for, and a few plain ones.
const CONSTANTS: [f32; 8] = [0.0, -0.0, 1.0, -1.0, 0.5, 2.5, -2.5, 1e-3];
const COLUMNS: usize = 3;
const UNIFORMS: usize = 2;

type Operation = for<'g> fn([Num<'g>; 3]) -> Num<'g>;

/// A few operations, each with its operands.
type Step = &'static [(Operation, [usize; 3])];

const ADD: Operation = |[a, b, _]| a + b;
const SUBTRACT: Operation = |[a, b, _]| a - b;
const MULTIPLY: Operation = |[a, b, _]| a * b;
const NEGATE: Operation = |[a, ..]| -a;
const MIN: Operation = |[a, b, _]| a.min(b);
const MAX: Operation = |[a, b, _]| a.max(b);
const SINE: Operation = |[a, ..]| a.sin_cos_turns().0;
const LESS: Operation = |[a, b, _]| a.less(b);
const AT_MOST: Operation = |[a, b, _]| a.at_most(b);
const NOT: Operation = |[a, ..]| !a;
const AND: Operation = |[a, b, _]| a & b;
const OR: Operation = |[a, b, _]| a | b;
const PACK: Operation = |[a, b, _]| a.pack_halves(b, 1.0 / 32768.0, 0x7bff);
const SELECT: Operation = |[a, b, c]| a.select(b, c);
const TO_INT: Operation = |[a, ..]| a.to_int();
const TO_FLOAT: Operation = |[a, ..]| a.to_float();

/// The operands of a step: three random ones, the constants 0, 1, -2.5 and 2.5, and then its own results.
const A: usize = 0;
const B: usize = 1;
const C: usize = 2;
const ZERO: usize = 3;
const ONE: usize = 4;
const LOW: usize = 5;
const HIGH: usize = 6;
const FIRST: usize = 7;
const SECOND: usize = 8;
const THIRD: usize = 9;
const FOURTH: usize = 10;

/// Each takes numbers to a number, so that masks and integers are only used as such.
const STEPS: &[Step] = &[
    &[(ADD, [A, B, A])],
    &[(SUBTRACT, [A, B, A])],
    &[(MULTIPLY, [A, B, A])],
    &[(NEGATE, [A; 3])],
    &[(MIN, [A, B, A])],
    &[(MAX, [A, B, A])],
    &[(SINE, [A; 3])],
    &[(|[a, b, _]| a / b, [A, B, A])],
    &[(|[a, ..]| a.sqrt(), [A; 3])],
    &[(|[a, ..]| a.floor(), [A; 3])],
    &[(|[a, ..]| a.fract(), [A; 3])],
    &[(|[a, ..]| a.abs(), [A; 3])],
    &[(|[a, ..]| a.sin_cos_turns().1, [A; 3])],
    &[(|[a, ..]| a.lines(&[[0.0, 1.0], [0.5, 3.0], [2.0, -1.0]]).unwrap(), [A; 3])],
    &[(MULTIPLY, [A, B, A]), (ADD, [FIRST, C, A])],
    &[(MULTIPLY, [A, B, A]), (SUBTRACT, [C, FIRST, A])],
    &[(MULTIPLY, [A, B, A]), (MULTIPLY, [C, FIRST, A])],
    &[(NEGATE, [A; 3]), (MULTIPLY, [FIRST, B, A])],
    &[(MULTIPLY, [A, B, A]), (ADD, [C, FIRST, A]), (SINE, [SECOND; 3])],
    &[(MAX, [A, B, A]), (MIN, [FIRST, C, A])],
    &[(ADD, [A, B, A]), (MAX, [FIRST, LOW, A]), (MIN, [SECOND, HIGH, A])],
    &[(SUBTRACT, [A, B, A]), (MULTIPLY, [FIRST, C, A]), (MAX, [SECOND, ZERO, A]), (MIN, [THIRD, ONE, A])],
    &[(LESS, [A, B, A]), (SELECT, [FIRST, C, A])],
    &[(AT_MOST, [A, B, A]), (NOT, [FIRST; 3]), (SELECT, [SECOND, ONE, ZERO])],
    &[(|[a, ..]| a.is_nonzero(), [A; 3]), (SELECT, [FIRST, B, C])],
    &[(LESS, [A, B, A]), (AT_MOST, [B, C, A]), (AND, [FIRST, SECOND, A]), (SELECT, [THIRD, A, B])],
    &[
        (LESS, [A, B, A]),
        (|[a, b, _]| a.equals(b), [B, C, A]),
        (OR, [FIRST, SECOND, A]),
        (SELECT, [THIRD, A, C]),
    ],
    &[
        (TO_INT, [A; 3]),
        (TO_INT, [B; 3]),
        (|[a, b, _]| a.int_add(b), [FIRST, SECOND, A]),
        (TO_FLOAT, [THIRD; 3]),
    ],
    &[
        (TO_INT, [A; 3]),
        (|[a, ..]| a << 3, [FIRST; 3]),
        (|[a, ..]| a >> 1, [SECOND; 3]),
        (TO_FLOAT, [THIRD; 3]),
    ],
    &[(SUBTRACT, [B, A, A]), (MULTIPLY, [FIRST, C, A]), (ADD, [SECOND, A, A])],
    &[(|[a, ..]| a.exp(), [A; 3])],
    &[(LESS, [A, B, A]), (NOT, [FIRST; 3]), (AND, [SECOND, C, A])],
    &[(LESS, [A, B, A]), (NOT, [FIRST; 3]), (SELECT, [SECOND, B, C])],
    &[
        (LESS, [A, B, A]),
        (LESS, [B, C, A]),
        (AND, [FIRST, SECOND, A]),
        (OR, [THIRD, SECOND, A]),
        (SELECT, [FOURTH, A, C]),
    ],
    &[
        (TO_INT, [A; 3]),
        (|[a, ..]| a.int_add(3), [FIRST; 3]),
        (|[a, ..]| a.hash(5), [SECOND; 3]),
        (TO_FLOAT, [THIRD; 3]),
    ],
    &[(MAX, [A, ZERO, A]), (MIN, [FIRST, C, A]), (PACK, [SECOND, B, A]), (TO_FLOAT, [THIRD; 3])],
    &[(MAX, [A, ZERO, A]), (MIN, [FIRST, ONE, A]), (PACK, [B, SECOND, A]), (TO_FLOAT, [THIRD; 3])],
    &[
        (NEGATE, [A; 3]),
        (|[a, ..]| a.pack_angle(360.0, a.graph().bits(7)), [FIRST; 3]),
        (TO_FLOAT, [SECOND; 3]),
    ],
    &[(TO_INT, [A; 3]), (|[a, ..]| a.hash(5), [FIRST; 3]), (|[a, ..]| a.random(9), [SECOND; 3])],
    &[(TO_INT, [A; 3]), (|[a, ..]| a.lookup(a.graph().table(&[4.0, -1.0, 0.25])), [FIRST; 3])],
];

/// Appends each step's result to `values`, which start with the inputs and then the constants.
fn work<T: Copy>(values: &mut Vec<T>, steps: &[(usize, [usize; 3])], apply: impl Fn(Operation, [T; 3]) -> T) {
    for &(step, picks) in steps {
        let picked = picks.map(|pick| values[pick % values.len()]);
        let mut operands =
            [&picked[..], &[0, 2, 6, 5].map(|constant| values[COLUMNS + UNIFORMS + constant])].concat();
        for &(operation, reads) in STEPS[step] {
            operands.push(apply(operation, reads.map(|read| operands[read])));
        }
        values.extend(operands.last());
    }
}

/// One operation on columns, which leaves nothing to fold, fuse or hoist.
fn alone(operation: Operation, columns: [Lanes; 3]) -> Lanes {
    let graph = Graph::new();
    let result = operation([0, 1, 2].map(|id| graph.input(id)));
    let kernel = Kernel::compile(&graph, &[(Place::Register(0), result)], |id| Place::Column(id as usize));
    let mut machine = Machine::new(Simd::auto());
    machine.prepare(&kernel, |_| 0);
    machine.run(&kernel, &columns, BLOCK);
    machine.registers()[0]
}

fn lanes(value: impl Fn(usize) -> f32) -> Lanes {
    let mut lanes = Lanes::default();
    lanes.floats_mut().iter_mut().enumerate().for_each(|(lane, own)| *own = value(lane));
    lanes
}

fn number() -> impl Strategy<Value = f32> {
    prop_oneof![4 => -3f32..3.0, 2 => prop::sample::select(&CONSTANTS[..]), 1 => -1e6f32..1e6]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    /// Folding may change the sign of a zero, and makes 0 times infinity 0, so a lane that overflows is passed over.
    #[test]
    fn no_finite_result_changes(
        steps in prop::collection::vec((0..STEPS.len(), any::<[usize; 3]>()), 1..40),
        roots in any::<[usize; COLUMNS + 1]>(),
        rows in prop_oneof![1..=3usize, 1..=BLOCK].prop_flat_map(|len| prop::collection::vec(prop::array::uniform3(number()), len)),
        uniforms in prop::array::uniform2(number()),
    ) {
        let columns: [Lanes; COLUMNS] = std::array::from_fn(|column| lanes(|lane| rows[lane % rows.len()][column]));
        let mut plain: Vec<_> = columns.into_iter().chain(uniforms.iter().chain(&CONSTANTS).map(|&x| lanes(|_| x))).collect();
        work(&mut plain, &steps, alone);

        let graph = Graph::new();
        let inputs = (0..(COLUMNS + UNIFORMS) as u32).map(|id| graph.input(id));
        let mut nodes: Vec<_> = inputs.chain(CONSTANTS.map(|x| graph.number(x))).collect();
        work(&mut nodes, &steps, |operation, operands| operation(operands));
        // Outputs overwrite the inputs, may be inputs themselves, and may be the same as each other.
        let roots = roots.map(|root| nodes.len() - 1 - root % nodes.len() * (root % 3) / 2);
        let places = (0..COLUMNS).map(Place::Column).chain([Place::Register(0)]);
        let outputs: Vec<_> = places.zip(roots.map(|root| nodes[root])).collect();
        let place = |id| (id as usize).checked_sub(COLUMNS).map_or(Place::Column(id as usize), Place::Uniform);
        let kernel = Kernel::compile(&graph, &outputs, place);

        for simd in Simd::available() {
            let (mut machine, mut columns) = (Machine::new(simd), columns);
            machine.prepare(&kernel, |index| uniforms[index].to_bits());
            // What is the same in every run is not written again, so a shorter run comes first.
            machine.run_in_place(&kernel, &mut columns.clone(), rows.len() / 2);
            machine.run_in_place(&kernel, &mut columns, rows.len());
            for lane in (0..rows.len()).filter(|&lane| plain.iter().all(|value| value.floats()[lane].abs() < 1e12)) {
                for (output, root) in columns.iter().chain(&machine.registers()[..1]).zip(roots) {
                    prop_assert_eq!(output.floats()[lane], plain[root].floats()[lane], "{}", simd.name());
                }
            }
        }
    }
}
