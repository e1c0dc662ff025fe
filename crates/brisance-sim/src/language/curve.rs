//! Piecewise-linear curves and indexed choices.

use brisance_effect::Interpolation;
use brisance_kernel::Num;

use super::Vector;
use super::functions::match_widths;

/// From this many constant values on, a look-up is quicker than arithmetic on each.
const TABLE_FROM: usize = 10;

/// The curve through `values` at `positions`, read at `x`.
pub fn curve<'g>(
    x: Num<'g>,
    positions: &[f32],
    values: &mut [Vector<'g>],
    way: Interpolation,
) -> Result<Vector<'g>, String> {
    let (Some(&first), Some(&last)) = (positions.first(), positions.last()) else {
        return Err("a curve needs at least one key".into());
    };
    if !positions.is_sorted() || !(last - first).is_finite() {
        return Err("a curve's keys must be in rising order".into());
    }
    match_widths(values)?;
    let spans = positions.len() as f32 - 1.0;
    let step = (last - first) / spans;
    let on_grid =
        |(index, position): (usize, &f32)| (first + index as f32 * step - position).abs() < step * 1e-3;
    if way == Interpolation::Linear && is_table(values) && positions.iter().enumerate().all(on_grid) {
        let place = ((x - first) * (1.0 / step)).clamp(0.0, spans);
        let (from, to) = (pick_matched(place, values), pick_matched(place, &values[1..]));
        return Ok(from.zip(to, |from, to| from.mix(to, place.fract())));
    }
    let in_one_step = |component: usize| {
        let point = |(&position, value): (&f32, &Vector)| Some([position, value[component].constant()?]);
        x.lines(&positions.iter().zip(&*values).map(point).collect::<Option<Vec<_>>>()?)
    };
    if way == Interpolation::Linear
        && let Some(components) = (0..values[0].len()).map(in_one_step).collect::<Option<Vec<_>>>()
    {
        return Ok(Vector::from_fn(components.len(), |component| components[component]));
    }
    let mut sum = values[0];
    for (key, (at, value)) in positions.windows(2).zip(values.windows(2)).enumerate() {
        let (rise, length) = (value[1] - value[0], at[1] - at[0]);
        let part = ((x - at[0]) * (1.0 / length)).saturate();
        sum = match way {
            _ if way == Interpolation::Step || !(1.0 / length).is_finite() => {
                sum + rise * x.at_least(at[1]).indicator()
            }
            Interpolation::Smooth => {
                let [start, end] =
                    [key, key + 1].map(|key| tangent(positions, values, key) * x.graph().number(length));
                let cubic = start + end - rise - rise;
                sum + ((cubic * part + (rise - start - cubic)) * part + start) * part
            }
            _ => sum + rise * part,
        };
    }
    Ok(sum)
}

/// The slope of a smooth curve at a key: level at the ends and at turning points, and elsewhere the
/// harmonic mean of the neighbouring lines', which never overshoots (Fritsch and Butland, 1984).
fn tangent<'g>(positions: &[f32], values: &[Vector<'g>], key: usize) -> Vector<'g> {
    let number = |value| values[0][0].graph().number(value);
    if key == 0 || key + 1 == values.len() {
        return values[key] * number(0.0);
    }
    let [before, after] = [key - 1, key]
        .map(|from| (values[from + 1] - values[from]) / number(positions[from + 1] - positions[from]));
    before.zip(after, |before, after| (before * after).max(0.0) * 2.0 / (before + after))
}

/// One of `values`, by a `draw` from 0 to 1.
pub fn choose<'g>(draw: Num<'g>, weights: &[f32], values: &mut [Vector<'g>]) -> Result<Vector<'g>, String> {
    let total: f32 = weights.iter().sum();
    if weights.len() != values.len() || !total.is_normal() || weights.iter().any(|&weight| weight < 0.0) {
        return Err("a choice needs values, with a weight of 0 or more for each and not 0 for all".into());
    }
    match_widths(values)?;
    let starts =
        weights.iter().scan(0.0, |before, weight| Some(std::mem::replace(before, *before + weight) / total));
    Ok(starts
        .zip(&*values)
        .skip(1)
        .fold(values[0], |chosen, (start, value)| value.when(draw.at_least(start), chosen)))
}

/// The value at `floor(index)`, clamped.
pub fn pick<'g>(index: Num<'g>, values: &mut [Vector<'g>]) -> Result<Vector<'g>, String> {
    match_widths(values)?;
    Ok(pick_matched(index.max(0.0), values))
}

fn is_table(values: &[Vector]) -> bool {
    values.len() >= TABLE_FROM && values.iter().all(|value| value.iter().all(|x| x.constant().is_some()))
}

fn pick_matched<'g>(index: Num<'g>, values: &[Vector<'g>]) -> Vector<'g> {
    if !is_table(values) {
        let later = values.iter().enumerate().skip(1);
        return later.fold(values[0], |chosen, (at, value)| value.when(index.at_least(at as f32), chosen));
    }
    Vector::from_fn(values[0].len(), |component| {
        let column: Vec<_> = values.iter().filter_map(|value| value[component].constant()).collect();
        index.to_int().lookup(index.graph().table(&column))
    })
}

/// An envelope read at `x`. `numbers` are its inner positions; its wave's frequency, amplitude and phase; and its steps.
pub fn envelope<'g>(x: Num<'g>, values: &mut [Vector<'g>], numbers: [f32; 6]) -> Result<Vector<'g>, String> {
    let [first, second, frequency, amplitude, phase, steps] = numbers;
    if !numbers.iter().all(|number| number.is_finite()) {
        return Err("an envelope's numbers must be finite".into());
    }
    match_widths(values)?;
    let continuous = 0.0 < first && first < second && second < 1.0;
    // Multiplying is quicker, but only dividing lands exactly on a key at which the value jumps.
    let x = match (x * steps).floor().clamp(0.0, steps - 1.0) {
        _ if steps < 1.0 => x.saturate(),
        step if continuous => step * (1.0 / steps),
        step => step / steps,
    };
    // Each part is a line between two keys, which rules from where the parts before it end.
    let ends = [0.0, first, second, 1.0];
    let line = |part: usize| {
        let length = ends[part + 1] - ends[part];
        values[part]
            + (values[part + 1] - values[part])
                * ((x - ends[part]) * if length == 0.0 { 0.0 } else { 1.0 / length })
    };
    let keyed = if continuous {
        curve(x, &ends, &mut values.to_vec(), Interpolation::Linear)?
    } else {
        line(0).when(x.less(first), line(1).when(x.less(second), line(2)))
    };
    Ok(keyed + (x * frequency + phase / 360.0).sin_cos_turns().0 * amplitude)
}
