// Copies depths by drawing, which every format, sample count and back end allows.

@group(0) @binding(0) var depths: Depths;

@fragment
fn copy_depth(pixel: Pixel) -> @builtin(frag_depth) f32 {
    return textureLoad(depths, vec2u(pixel.position.xy), 0).r;
}
