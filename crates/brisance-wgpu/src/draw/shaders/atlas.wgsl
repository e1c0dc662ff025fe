// Reads the images of the atlas. `atlas.rs` has the layout of an image's four words and of its levels.

@group(0) @binding(3) var atlas: texture_2d_array<f32>;
@group(0) @binding(4) var bilinear: sampler;

// Texture coordinates, and their steps to the next column and row of pixels.
struct Spot {
    uv: vec2f,
    across: vec2f,
    down: vec2f,
}

fn halves(word: u32) -> vec2u {
    return vec2(word & 0xffffu, word >> 16u);
}

fn has(flags: u32, flag: u32) -> bool {
    return (flags & flag) != 0u;
}

fn sample_level(image: vec4u, level: u32, uv: vec2f) -> vec4f {
    let full = halves(image.y);
    let size = vec2f(max(full >> vec2(level), vec2(1u)));
    let above = max(level, 1u) - 1u;
    let beside = vec2(full.x + 2u, full.y - (full.y >> above) + 3u * above);
    let corner = vec2f(halves(image.x) + select(vec2(0u), beside, level > 0u)) + 1.0;
    let place = select(uv * size, floor(uv * size) + 0.5, has(image.z, NEAREST));
    let framed = corner + clamp(place, vec2(-0.5), size + 0.5);
    return textureSampleLevel(atlas, bilinear, framed * eye.texel, image.z & 0xfffu, 0.0);
}

fn sample_image(image: vec4u, spot: Spot) -> vec4f {
    let size = vec2f(halves(image.y));
    let across = spot.across * size;
    let down = spot.down * size;
    // A float's bits are its logarithm, drawn as straight lines between the powers of two.
    let logarithm = f32(bitcast<i32>(max(dot(across, across), dot(down, down)))) / 8388608.0 - 127.0;
    let level = clamp(logarithm / 2.0 + bitcast<f32>(image.w), 0.0, f32(image.z >> 28u));

    let repeats = (vec2(image.z) & vec2(REPEATS_U, REPEATS_V)) != vec2(0u);
    let mirrors = (vec2(image.z) & vec2(MIRRORS_U, MIRRORS_V)) != vec2(0u);
    let mirrored = abs(spot.uv - floor(spot.uv * 0.5 + 0.5) * 2.0);
    let uv = select(select(spot.uv, fract(spot.uv), repeats), mirrored, mirrors);

    let color = sample_level(image, u32(level), uv);
    if has(image.z, BLENDS_LEVELS) && fract(level) > 0.0 {
        return mix(color, sample_level(image, u32(level) + 1u, uv), fract(level));
    }
    return color;
}
