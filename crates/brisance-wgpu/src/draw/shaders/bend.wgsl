// Fetches each pixel from where its shift points. Beyond the viewport its edge repeats.

@group(0) @binding(2) var picture: texture_2d<f32>;
@group(0) @binding(3) var shifts: texture_2d<f32>;

fn shift_at(pixel: Pixel) -> vec2f {
    let shift = textureLoad(shifts, vec2u(pixel.position.xy), 0).xy;
    return select(vec2(0.0), shift, all(abs(shift) < vec2(65504.0)));
}

// Only a target of stored values is clamped.
fn light_at(at: vec2u) -> vec4f {
    let color = textureLoad(picture, at, 0);
    return select(color, vec4(decode_srgb(color.rgb), color.a), eye.ceiling <= 1.0);
}

fn shifted(pixel: Pixel, shift: vec2f) -> vec4f {
    let last = eye.origin + eye.size - 1.0;
    let point = clamp(floor(pixel.position.xy) + shift, eye.origin, last);
    let low = vec2u(point);
    let high = min(low + 1u, vec2u(last));
    let above = mix(light_at(low), light_at(vec2(high.x, low.y)), fract(point.x));
    let below = mix(light_at(vec2(low.x, high.y)), light_at(high), fract(point.x));
    let light = mix(above, below, fract(point.y));
    return select(light, vec4(encode_srgb(light.rgb), light.a), eye.ceiling <= 1.0);
}

@fragment
fn bend(pixel: Pixel) -> @location(0) vec4f {
    let shift = shift_at(pixel);
    if all(shift == vec2(0.0)) {
        return textureLoad(picture, vec2u(pixel.position.xy), 0);
    }
    return shifted(pixel, shift);
}

// For a target that holds the picture already, perhaps with more samples.
@fragment
fn bend_in_place(pixel: Pixel) -> @location(0) vec4f {
    let shift = shift_at(pixel);
    if all(shift == vec2(0.0)) {
        discard;
    }
    return shifted(pixel, shift);
}
