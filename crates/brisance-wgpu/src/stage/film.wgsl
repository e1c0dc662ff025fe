// Exposure, bloom and tone mapping: the twin of the software renderer's.

struct Film {
    // The a, b, c and d of the tone map `x (a x + b) / (x (c x + d) + e)`.
    curve: vec4f,
    curve_e: f32,
    // Above 0 if the tone map rolls off instead.
    knee: f32,
    gain: f32,
    // How the grey behind a transparent picture's second layer comes out, or 0 if it has none.
    grey: f32,
    // Light from the first on glows. If it was cut off at the second, what was lost is guessed.
    glows_from: f32,
    cut_off_at: f32,
    // The share of what glows that leaves its pixel.
    taken: f32,
    blooms: u32,
    decodes: u32,
    encodes: u32,
}

@group(0) @binding(0) var<uniform> film: Film;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var over_grey: texture_2d<f32>;
@group(0) @binding(3) var glow: texture_2d<f32>;

fn exposed(layer: texture_2d<f32>, at: vec2i) -> vec3f {
    let drawn = clamp(textureLoad(layer, at, 0).rgb, vec3(0.0), vec3(65504.0));
    if film.decodes != 0u {
        return decode_srgb(drawn) * film.gain;
    }
    return drawn * film.gain;
}

fn excess(light: vec3f) -> vec3f {
    if peak(light) <= film.glows_from {
        return vec3(0.0);
    }
    if film.cut_off_at > 0.0 {
        let nearness = min((peak(light) - film.glows_from) / (film.cut_off_at * 0.6), 1.0);
        return light * (4.0 * nearness * nearness);
    }
    return light * (1.0 - film.glows_from / peak(light));
}

// Where one of the six binomial taps of a halving reads the source, and its weight: 0 beyond the edge.
struct Tap {
    at: vec2i,
    weight: f32,
}

fn tap(pixel: Pixel, axis: vec2i, index: i32) -> Tap {
    let own = vec2i(pixel.position.xy);
    let at = own + axis * (own - 4 + index);
    let inside = clamp(at, vec2(0), vec2i(textureDimensions(source)) - 1);
    return Tap(inside, select(0.0, vec3(1.0, 5.0, 10.0)[min(index, 5 - index)] / 32.0, all(at == inside)));
}

fn halved(pixel: Pixel, axis: vec2i) -> vec4f {
    var sum = vec4(0.0);
    for (var index = 0; index < 6; index++) {
        let each = tap(pixel, axis, index);
        sum += textureLoad(source, each.at, 0) * each.weight;
    }
    return sum;
}

@fragment
fn halve_excess(pixel: Pixel) -> @location(0) vec4f {
    var sum = vec3(0.0);
    for (var index = 0; index < 6; index++) {
        let each = tap(pixel, vec2(1, 0), index);
        sum += excess(exposed(source, each.at)) * each.weight;
    }
    return vec4(min(sum, vec3(65504.0)), 0.0);
}

@fragment
fn halve_rows(pixel: Pixel) -> @location(0) vec4f {
    return halved(pixel, vec2(1, 0));
}

@fragment
fn halve_columns(pixel: Pixel) -> @location(0) vec4f {
    return halved(pixel, vec2(0, 1));
}

// What the glow has at a pixel of the next finer level.
fn doubled(at: vec2i) -> vec4f {
    let near = at / 2 + 1;
    let far = at / 2 + (at & vec2(1)) * 2;
    let own_row = mix(textureLoad(glow, near, 0), textureLoad(glow, vec2(far.x, near.y), 0), 0.25);
    return mix(own_row, mix(textureLoad(glow, vec2(near.x, far.y), 0), textureLoad(glow, far, 0), 0.25), 0.25);
}

@fragment
fn double_glow(pixel: Pixel) -> @location(0) vec4f {
    return doubled(vec2i(pixel.position.xy));
}

// Under the blend that weighs a level, this weighs the coarsest.
@fragment
fn no_glow(pixel: Pixel) -> @location(0) vec4f {
    return vec4(0.0);
}

// The light of both layers, after exposure and bloom.
fn light_at(pixel: Pixel) -> mat2x3f {
    let at = vec2i(pixel.position.xy);
    let light = exposed(source, at);
    var change = vec3(0.0);
    if film.blooms != 0u {
        change = doubled(at).rgb - excess(light) * film.taken;
    }
    var twin = vec3(0.0);
    if film.grey > 0.0 {
        twin = exposed(over_grey, at) + change;
    }
    return mat2x3(light + change, twin);
}

@fragment
fn keep_light(pixel: Pixel) -> @location(0) vec4f {
    let light = light_at(pixel);
    return vec4(select(light[0], light[1], pixel.layer > 0u), 1.0);
}

fn shown(light: vec3f) -> vec3f {
    let x = clamp(light, vec3(0.0), vec3(1e15));
    let curve = film.curve;
    var fitted = min(x * (x * curve.x + curve.y) / (x * (x * curve.z + curve.w) + film.curve_e), vec3(1.0));
    if film.knee > 0.0 {
        fitted = roll_off(x, film.knee);
    }
    return select(fitted, encode_srgb(fitted), film.encodes != 0u);
}

@fragment
fn develop(pixel: Pixel) -> @location(0) vec4f {
    let light = light_at(pixel);
    let color = shown(light[0]);
    if film.grey == 0.0 {
        return vec4(color, 1.0);
    }
    // Light that is only added has no alpha, and needs enough of one to carry its colour.
    let alpha = max(1.0 - dot(shown(light[1]) - color, vec3(1.0)) / (3.0 * film.grey), peak(color));
    return vec4(select(vec3(0.0), color / alpha, alpha >= 0.5 / 255.0), alpha);
}
