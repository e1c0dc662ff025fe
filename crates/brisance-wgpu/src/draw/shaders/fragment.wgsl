// The fragments of any pass. `shader.rs` writes its `shade` and `passes_alpha_test`.

struct Fragment {
    @builtin(position) @invariant position: vec4f,
    @location(0) uv_and_offsets: vec4f,
    @location(1) base: vec4f,
    // What reflects direct light.
    @location(2) diffuse: vec3f,
    @location(3) place: vec3f,
    // A face's normal, or a sprite's middle and radius.
    @location(4) shape: vec4f,
    // The widths of the two bands; the distances over which it fades into the ground, and into the scene.
    @location(5) @interpolate(flat, either) edges: vec4f,
    // The step in texture coordinates to the next frame and its weight; the most that lamps make of the colour.
    @location(6) @interpolate(flat, either) next: vec4f,
    @location(7) @interpolate(flat, either) flags_and_frame: vec2u,
    @location(8) @interpolate(flat, either) image: vec4u,
    @location(9) @interpolate(flat, either) next_image: vec4u,
}

@group(1) @binding(1) var scene_depth: SceneDepth;

// The share of a soft fragment that the scene behind it leaves.
fn softened(in: Fragment) -> f32 {
    let size = textureDimensions(scene_depth);
    let depth = textureLoad(scene_depth, min(vec2u(in.position.xy), size - 1u), 0).r;
    // A single texel stands in where the host lends no depths.
    if depth == eye.far || all(size == vec2(1u)) {
        return 1.0;
    }
    let clip = eye.clip_from_frame * vec4(in.place, 1.0);
    let behind = eye.frame_from_clip * vec4(clip.xy / clip.w, depth, 1.0);
    return saturate(dot(behind.xyz / behind.w - in.place, eye.forward) / in.edges.w);
}

fn coverage_of(in: Fragment) -> f32 {
    var coverage = 1.0;
    if SMOOTHS_THIN {
        let within = (in.edges.xy + 1.0) / 2.0 - abs(in.uv_and_offsets.zw);
        let shares = max(min(within, min(in.edges.xy, vec2(1.0))), vec2(0.0));
        coverage = shares.x * shares.y;
    }
    if in.edges.z > 0.0 {
        let share = saturate((in.place.y - eye.ground_level) / in.edges.z);
        coverage *= share * (2.0 - share);
    }
    if in.edges.w > 0.0 {
        coverage *= softened(in);
    }
    return coverage;
}

fn base_of(in: Fragment, is_front: bool) -> vec4f {
    var rgb = in.base.rgb;
    if IS_FACE && has(in.flags_and_frame.x, LIT) {
        let normal = in.shape.xyz * inverseSqrt(max(dot(in.shape.xyz, in.shape.xyz), 1e-30)) * select(-1.0, 1.0, is_front);
        let key = eye.ambient * (max(dot(normal, eye.key_direction), 0.0) * eye.key_share);
        rgb += in.diffuse * (key + lamplight(in.place, normal, 0.0));
    } else if has(in.flags_and_frame.x, LIT) && eye.lamp_count > 0u {
        // A sprite's rim turns outwards. A ribbon has no radius, and is lit alike from all sides.
        let offset = in.place - in.shape.xyz;
        let normal = select(vec3(0.0), offset / max(length(offset), in.shape.w), in.shape.w > 0.0);
        rgb = min(rgb + in.diffuse * lamplight(in.place, normal, in.shape.w), vec3(in.next.w));
    }
    return vec4(max(rgb, vec3(0.0)), saturate(in.base.a));
}

// Straight colours are mixed as premultiplied ones, which gives what fading between the two drawings would.
fn cross_fade(in: Fragment, texel: vec4f, next: vec4f) -> vec4f {
    let weight = in.next.z;
    let alpha = mix(texel.a, next.a, weight);
    let share = select(weight, next.a * weight / max(alpha, 1e-9), has(in.flags_and_frame.x, WEIGHS));
    return vec4(mix(texel.rgb, next.rgb, share), alpha);
}

fn faded_texel(in: Fragment, image: vec4u, next_image: vec4u, spot: Spot, step: vec2f) -> vec4f {
    let texel = sample_image(image, spot);
    if in.next.z > 0.0 {
        return cross_fade(in, texel, sample_image(next_image, Spot(spot.uv + step, spot.across, spot.down)));
    }
    return texel;
}

fn stage_texel(in: Fragment, spot: Spot, index: u32) -> vec4f {
    let frames = own.stages[index].frames;
    var image = own.stages[index].image;
    var next_image = image;
    if frames.y > 0u {
        image = entry(frames.x + in.flags_and_frame.y % frames.y);
        next_image = entry(frames.x + (in.flags_and_frame.y + 1u) % frames.y);
    }
    let matrix = mat2x2(own.stages[index].matrix.xy, own.stages[index].matrix.zw);
    let moved = Spot(matrix * spot.uv + own.stages[index].shift, matrix * spot.across, matrix * spot.down);
    return faded_texel(in, image, next_image, moved, matrix * in.next.xy);
}

// Red and green push along the image's own right and down. The result is in pixels.
fn shift_of(in: Fragment, spot: Spot, source: vec4f) -> vec2f {
    let slopes = transpose(mat2x2(spot.across, spot.down));
    let right = slopes[0] * inverseSqrt(max(dot(slopes[0], slopes[0]), 1e-30));
    let down = slopes[1] * inverseSqrt(max(dot(slopes[1], slopes[1]), 1e-30));
    let reach = own.distortion * eye.pixels_per_unit / (eye.clip_from_frame * vec4(in.place, 1.0)).w;
    return mat2x2(right, down) * (source.rg * 2.0 - 1.0) * (reach * source.a);
}

fn spot_of(in: Fragment) -> Spot {
    let uv = in.uv_and_offsets.xy;
    // A widened quad is as detailed as it would be at its true width.
    let is_widened = SMOOTHS_THIN && any(in.edges.xy != vec2(1.0));
    let stretch = select(1.0, (in.edges.y + 1.0) / in.edges.y, is_widened);
    return Spot(uv, dpdx(uv) * stretch, dpdy(uv) * stretch);
}

@fragment
fn fragment(in: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let spot = spot_of(in);
    let source = shade(in, spot, base_of(in, is_front));
    let coverage = coverage_of(in);
    if DISTORTS {
        return vec4(shift_of(in, spot, source) * coverage, 0.0, 0.0);
    }
    if !passes_alpha_test(source.a) || (IS_ALL_OR_NOTHING && coverage < 0.5) {
        discard;
    }
    if IS_PREMULTIPLIED {
        return premultiplied(source, coverage, in.flags_and_frame.x);
    }
    return mix(min(source, vec4(eye.ceiling)), own.neutral, own.fades * (1.0 - coverage));
}
