//! The functions that expressions can call.

use std::f32::consts::PI;

use brisance_effect::Interpolation;
use brisance_kernel::Num;

use super::{Draws, Row, Scope, Vector, curve, noise, quaternion};

const DEGREES: f32 = 180.0 / PI;

/// How a function is computed from arguments that have been counted.
enum Body {
    /// On each component of arguments of one width.
    Each(for<'g> fn(&[Num<'g>]) -> Num<'g>),
    /// On arguments of these widths; 0 stands for any, the same for all.
    Whole(&'static [usize], for<'g> fn(&[Vector<'g>]) -> Vector<'g>),
    Point(for<'g> fn(&mut Draws<'g>) -> Vector<'g>),
    Random {
        fresh: bool,
    },
    Curve(Interpolation),
    Choose,
    /// On a point, and a seed that all of an instance shares.
    Field(for<'g> fn(Vector<'g>, Num<'g>) -> Vector<'g>),
    Envelope,
    Pick,
}

/// Each function's name, its parameters and its body.
const FUNCTIONS: &[(&str, &str, Body)] = &[
    ("abs", "x", Body::Each(|x| x[0].abs())),
    ("sign", "x", Body::Each(|x| x[0].sign())),
    ("floor", "x", Body::Each(|x| x[0].floor())),
    ("ceil", "x", Body::Each(|x| x[0].ceil())),
    ("round", "x", Body::Each(|x| x[0].round())),
    ("trunc", "x", Body::Each(|x| x[0].trunc())),
    ("fract", "x", Body::Each(|x| x[0].fract())),
    ("sqrt", "x", Body::Each(|x| x[0].sqrt())),
    ("exp", "x", Body::Each(|x| x[0].exp())),
    ("log", "x", Body::Each(|x| x[0].log())),
    ("min", "a, b", Body::Each(|x| x[0].min(x[1]))),
    ("max", "a, b", Body::Each(|x| x[0].max(x[1]))),
    ("pow", "a, b", Body::Each(|x| x[0].pow(x[1]))),
    ("clamp", "x, low, high", Body::Each(|x| x[0].clamp(x[1], x[2]))),
    ("saturate", "x", Body::Each(|x| x[0].saturate())),
    ("mix", "a, b, t", Body::Each(|x| x[0].mix(x[1], x[2]))),
    ("smoothstep", "from, to, x", Body::Each(|x| smoothstep(((x[2] - x[0]) / (x[1] - x[0])).saturate()))),
    ("sin", "degrees", Body::Each(|x| sin_cos(x[0]).0)),
    ("cos", "degrees", Body::Each(|x| sin_cos(x[0]).1)),
    ("tan", "degrees", Body::Each(|x| sin_cos(x[0]).0 / sin_cos(x[0]).1)),
    ("asin", "x", Body::Each(|x| x[0].asin() * DEGREES)),
    ("acos", "x", Body::Each(|x| x[0].acos() * DEGREES)),
    ("atan2", "y, x", Body::Each(|x| x[0].atan2(x[1]) * DEGREES)),
    ("length", "v", Body::Whole(&[0], |v| v[0].length().into())),
    ("normalize", "v", Body::Whole(&[0], |v| v[0].normalize())),
    ("dot", "a, b", Body::Whole(&[0, 0], |v| v[0].dot(v[1]).into())),
    ("cross", "a, b", Body::Whole(&[3, 3], |v| v[0].cross(v[1]))),
    ("perpendicular", "v", Body::Whole(&[3], |v| v[0].perpendicular())),
    ("rotate", "v, axis, degrees", Body::Whole(&[3, 3, 1], |v| rotate(v[0], v[1], v[2][0]))),
    ("curve", "x, x0, y0, x1, y1, ...", Body::Curve(Interpolation::Linear)),
    ("step_curve", "x, x0, y0, x1, y1, ...", Body::Curve(Interpolation::Step)),
    ("smooth_curve", "x, x0, y0, x1, y1, ...", Body::Curve(Interpolation::Smooth)),
    ("choose", "weight0, a, weight1, b, ...", Body::Choose),
    ("noise", "point", Body::Field(|point, seed| noise::noise(point, seed).into())),
    ("curl_noise", "point", Body::Field(noise::curl)),
    ("envelope", "x, v0, v1, v2, v3, at1, at2, frequency, amplitude, phase, steps", Body::Envelope),
    ("turn", "axis, degrees", Body::Whole(&[3, 1], |v| quaternion::turn(v[0], v[1][0]))),
    ("compose", "second, first", Body::Whole(&[4, 4], |v| quaternion::compose(v[0], v[1]))),
    ("turned", "v, rotation", Body::Whole(&[3, 4], |v| quaternion::turned(v[0], v[1]))),
    ("basis", "x_axis, y_axis", Body::Whole(&[3, 3], |v| quaternion::basis(v[0], v[1]))),
    ("pick", "i, a, b, ...", Body::Pick),
    ("rand", "a, b", Body::Random { fresh: false }),
    ("jitter", "a, b", Body::Random { fresh: true }),
    ("in_box", "", Body::Point(|draws| draws.in_box())),
    ("in_sphere", "", Body::Point(|draws| draws.in_sphere())),
    ("on_sphere", "", Body::Point(|draws| draws.on_sphere())),
    ("in_disc", "", Body::Point(|draws| draws.in_disc())),
];

pub fn names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().map(|function| function.0)
}

/// The result of a call or why it is wrong; `None` if there is no such function.
pub fn call<'g>(
    name: &str,
    arguments: &mut [Vector<'g>],
    draws: &mut Draws<'g>,
    scope: &Scope<'g>,
) -> Option<Result<Vector<'g>, String>> {
    let (_, parameters, body) = FUNCTIONS.iter().find(|function| function.0 == name)?;
    let counted = arguments.len() == parameters.split_terminator(',').count();
    let seeds = scope.seeds.get();
    draws.seed = if matches!(body, Body::Random { fresh: true }) { seeds.fresh } else { seeds.fixed };
    Some(match (body, arguments) {
        (Body::Each(each), arguments) if counted => match_widths(arguments).map(|width| {
            Vector::from_fn(width, |index| {
                each(&arguments.iter().map(|argument| argument[index]).collect::<Vec<_>>())
            })
        }),
        (Body::Whole(widths, whole), arguments) if counted => {
            let expected = widths.iter().map(|&width| if width == 0 { arguments[0].len() } else { width });
            match expected.zip(&*arguments).find(|(width, argument)| argument.len() != *width) {
                Some((width, argument)) => Err(format!(
                    "`{name}({parameters})` needs {} where it is given {}",
                    Vector::describe(width),
                    Vector::describe(argument.len())
                )),
                None => Ok(whole(arguments)),
            }
        }
        (Body::Point(point), []) => Ok(point(draws)),
        (Body::Random { .. }, []) => Ok(draws.unit().into()),
        (Body::Random { .. }, ends @ [_, _]) => match_widths(ends).map(|_| draws.between(ends[0], ends[1])),
        (Body::Pick, [index, values @ ..]) if index.len() == 1 && !values.is_empty() => {
            curve::pick(index[0], values)
        }
        (Body::Field(field), [point]) if point.len() <= 3 => {
            let padded = Vector::from_fn(3, |axis| point.get(axis).map_or(scope.cx.number(0.0), |&own| own));
            Ok(field(padded, scope.cx.instance(Row::Origin, 3)))
        }
        (Body::Curve(way), [x, keys @ ..]) if x.len() == 1 => pairs(keys, "position")
            .and_then(|(positions, mut values)| curve::curve(x[0], &positions, &mut values, *way)),
        (Body::Choose, options) => pairs(options, "weight")
            .and_then(|(weights, mut values)| curve::choose(draws.unit(), &weights, &mut values)),
        (Body::Envelope, [x, rest @ ..]) if counted && x.len() == 1 => {
            let (values, numbers) = rest.split_at_mut(4);
            match numbers.iter().map(|number| number.constant::<1>()).collect::<Option<Vec<_>>>() {
                Some(numbers) => {
                    curve::envelope(x[0], values, std::array::from_fn(|index| numbers[index][0]))
                }
                None => Err("an envelope's positions, wave and steps must be constant numbers".into()),
            }
        }
        _ => Err(format!("the arguments do not fit `{name}({parameters})`")),
    })
}

/// Arguments that alternate between constants, called `what`, and values.
fn pairs<'g>(arguments: &[Vector<'g>], what: &str) -> Result<(Vec<f32>, Vec<Vector<'g>>), String> {
    let pairs = arguments.chunks(2).map(|pair| Some((pair[0].constant::<1>()?[0], *pair.get(1)?)));
    pairs
        .collect::<Option<_>>()
        .ok_or_else(|| format!("each value must come after its {what}, which is a constant number"))
}

/// Widens all of `values` to the widest, and returns that width.
pub fn match_widths(values: &mut [Vector]) -> Result<usize, String> {
    let width = values.iter().map(|value| value.len()).max().unwrap_or(1);
    for value in values {
        let mismatch =
            || format!("{} does not go with {}", Vector::describe(value.len()), Vector::describe(width));
        *value = value.widened(width).ok_or_else(mismatch)?;
    }
    Ok(width)
}

fn sin_cos(degrees: Num) -> (Num, Num) {
    (degrees / 360.0).sin_cos_turns()
}

fn smoothstep(t: Num) -> Num {
    t * t * (3.0 - t * 2.0)
}

/// Rodrigues's formula.
fn rotate<'g>(vector: Vector<'g>, axis: Vector<'g>, degrees: Num<'g>) -> Vector<'g> {
    let (sin, cos) = sin_cos(degrees);
    vector * cos + axis.cross(vector) * sin + axis * (axis.dot(vector) * (1.0 - cos))
}
