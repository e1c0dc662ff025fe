// The floor, with its grid and its pools of light: the twin of the software renderer's.

struct Floor {
    centre: vec3f,
    radius: f32,
    grid_shift: vec3f,
    depth_bias: f32,
    // With an alpha of 0 if only the light on it shows.
    shade: vec4f,
    reflectance: vec4f,
    // For two kinds of line, the spacing and the darkness.
    lines: vec4f,
    // For each layer.
    backgrounds: array<vec4f, 2>,
}

@group(0) @binding(2) var<uniform> ground: Floor;

struct Sight {
    start: vec3f,
    // For each unit of depth.
    step: vec3f,
}

fn sight_through(pixel: vec2f) -> Sight {
    let offset = (pixel - eye.size / 2.0) / eye.pixels_per_unit;
    let aside = eye.right * offset.x - eye.up * offset.y;
    // 1 in perspective, else 0.
    let convergence = 1.0 - eye.clip_from_frame[3].w;
    return Sight(aside * (1.0 - convergence), aside * convergence + eye.forward);
}

fn depth_along(sight: Sight) -> f32 {
    return select(1e18, clamp((ground.centre.y - sight.start.y) / sight.step.y, -1e18, 1e18), sight.step.y < 0.0);
}

fn point_at(pixel: vec2f) -> vec3f {
    let sight = sight_through(pixel);
    return sight.start + sight.step * depth_along(sight);
}

// How much of the paint the nearest lines leave to a pixel that is `width` wide. Lines that would crowd fade away.
fn unlined(place: vec2f, width: vec2f, kind: vec2f) -> f32 {
    let step = max(width / kind.x, vec2(1e-9));
    let gap = abs(place / kind.x - floor(place / kind.x + 0.5));
    let covered = max(1.0 - gap / step, vec2(0.0)) * max(1.0 - step * 5.0, vec2(0.0));
    return 1.0 - max(covered.x, covered.y) * kind.y;
}

struct Painted {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn paint_ground(pixel: Pixel) -> Painted {
    let sight = sight_through(pixel.position.xy);
    if sight.step.y >= 0.0 {
        discard;
    }
    let clip = eye.clip_from_frame * vec4(sight.start + sight.step * (depth_along(sight) * ground.depth_bias), 1.0);
    let behind = ground.backgrounds[pixel.layer];
    var painted = Painted(behind, saturate(clip.z / clip.w));

    let point = point_at(pixel.position.xy);
    let offset = (point - ground.centre) / ground.radius;
    let nearness = 1.0 - dot(offset, offset);
    if nearness > 0.0 {
        let right = point_at(pixel.position.xy + vec2(1.0, 0.0)) - point;
        let below = point_at(pixel.position.xy + vec2(0.0, 1.0)) - point;
        let place = (point + ground.grid_shift).xz;
        let width = (abs(right) + abs(below)).xz;
        let paint = unlined(place, width, ground.lines.xy) * unlined(place, width, ground.lines.zw);
        let light = lamplight(point, vec3(0.0, 1.0, 0.0), 0.0) * ground.reflectance.rgb;
        let color = select(behind.rgb + light, (ground.shade.rgb + light) * paint, ground.shade.a > 0.0);
        painted.color = vec4(mix(behind.rgb, clamp(color, vec3(0.0), vec3(eye.ceiling)), nearness * nearness), 1.0);
    }
    return painted;
}
