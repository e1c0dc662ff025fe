// The common case: a sprite that is one colour times one image.

struct Fragment {
    @builtin(position) @invariant position: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) color: vec4f,
    // With the coat's flags in the spare bits of its own.
    @location(2) @interpolate(flat, either) image: vec4u,
}

@vertex
fn vertex(input: Input) -> Fragment {
    let record = record_at(input, 0);
    let style = style_of(record);
    let corner = corner_of(input.vertex);
    let quad = sprite_quad(style, unpack(record), corner);
    let position = select(NOWHERE, eye.clip_from_frame * vec4(pick(corner, quad), 1.0), has(style.flags, SHARED));
    return Fragment(position, quad.uv, converted(quad.color, style.image.z), style.image);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let texel = sample_image(in.image, Spot(in.uv, dpdx(in.uv), dpdy(in.uv)));
    return premultiplied(in.color * texel, 1.0, in.image.z);
}
