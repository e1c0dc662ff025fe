//! What dragging makes of a number.

/// A number with at most so many decimals, and no needless zeros.
pub fn decimal(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    let text = if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    if text == "-0" { "0" } else { text }.into()
}

/// A power of ten that changes a number by a few percent at most.
pub fn step_for(value: f64) -> f64 {
    if value.is_normal() { 10f64.powf((value.abs() / 20.0).log10().floor().clamp(-6.0, 9.0)) } else { 0.01 }
}

/// A number as it is written, after a drag of so many points to the right. It keeps its style: a whole
/// number stays whole unless the drag is `fine`, and one with decimals keeps at least as many.
pub fn dragged(written: &str, points: f32, fine: bool) -> String {
    let Some(value) = written.parse::<f64>().ok().filter(|value| value.is_finite()) else {
        return written.into();
    };
    let is_whole = !written.contains(['.', 'e', 'E']);
    let usual = if is_whole { step_for(value).max(1.0) } else { step_for(value) };
    let step = if fine { usual / 10.0 } else { usual };
    let points_a_step = if is_whole && value.abs() < 20.0 { 10.0 } else { 3.0 };
    let steps = f64::from(points / points_a_step).trunc();
    if steps == 0.0 {
        return written.into();
    }
    let had =
        written.split_once('.').map_or(0, |(_, rest)| rest.bytes().take_while(u8::is_ascii_digit).count());
    let decimals = had.min(12).max((-step.log10()).round() as usize);
    let scale = 10f64.powi(decimals as i32);
    // Adding zero turns -0 into 0.
    format!("{:.decimals$}", ((value + steps * step) * scale).round() / scale + 0.0)
}
