//! What a game relies on in any dialect: its own files, reloading, controls, sound results and flat memory.

mod dialects;
mod files;
mod generated;
mod memory;
mod reload;
mod space;

/// A TGA file of one pixel.
fn dot([red, green, blue]: [u8; 3]) -> Vec<u8> {
    vec![0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 32, 8, blue, green, red, 255]
}

/// A native effect that shows so many sprites of `dot.tga`.
fn puff(name: &str, count: usize) -> String {
    format!("[{name}.layers.a]\nspawn.burst = {count}\nlifetime = 9\nsprite.texture = 'dot.tga'\n")
}

fn native(effects: &[(&str, usize)]) -> String {
    effects.iter().fold("format = 1\n".into(), |text, &(name, count)| text + &puff(name, count))
}
