// One triangle that covers the target.

struct Pixel {
    @builtin(position) position: vec4f,
    // The draw's instance, for steps that run once for each layer of a picture.
    @location(0) @interpolate(flat, either) layer: u32,
}

@vertex
fn vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) layer: u32) -> Pixel {
    return Pixel(vec4(vec2f(vec2(vertex & 1u, vertex >> 1u)) * 4.0 - 1.0, 0.0, 1.0), layer);
}
