// The camera and the lights. Positions are measured from the camera along the world's axes.

struct Eye {
    clip_from_frame: mat4x4f,
    frame_from_clip: mat4x4f,
    // To the grid of `Lamps::cells`, before the division by w.
    cell_from_frame: mat4x4f,
    right: vec3f,
    // The sign of every cross product: -1 in a left-handed space.
    chirality: f32,
    up: vec3f,
    // Where w is 1.
    pixels_per_unit: f32,
    forward: vec3f,
    // The most that a fragment's channel can hold.
    ceiling: f32,
    ambient: vec3f,
    key_share: f32,
    key_direction: vec3f,
    // Negative if sprites fade into a floor at this height.
    ground_level: f32,
    // The viewport, in pixels.
    origin: vec2f,
    size: vec2f,
    // In the atlas's coordinates.
    texel: vec2f,
    // What the depth buffer holds where there is nothing.
    far: f32,
    lamp_count: u32,
}

struct Lamp {
    position: vec3f,
    radius: f32,
    color: vec3f,
}

const CELLS = vec2(16u, 8u);

struct Lamps {
    // For each cell of the picture, a bit for each lamp that reaches it.
    cells: array<vec4u, 256>,
    all: array<Lamp, 256>,
}

@group(0) @binding(0) var<uniform> eye: Eye;
@group(0) @binding(1) var<uniform> lamps: Lamps;

// What the point lights add up to at a surface, or in a cloud of this radius.
fn lamplight(position: vec3f, normal: vec3f, radius: f32) -> vec3f {
    let projected = eye.cell_from_frame * vec4(position, 1.0);
    let cell = vec2u(clamp(projected.xy / projected.w, vec2(0.0), vec2f(CELLS - 1u)));
    var sum = vec3(0.0);
    for (var word = 0u; word * 32u < eye.lamp_count; word++) {
        var bits = lamps.cells[(cell.y * CELLS.x + cell.x) * 2u + word / 4u][word % 4u];
        while bits != 0u {
            // WebGL has no `firstTrailingBit`.
            let lowest = bits & (~bits + 1u);
            let lamp = lamps.all[word * 32u + (bitcast<u32>(f32(lowest)) >> 23u) - 127u];
            bits ^= lowest;
            let to_lamp = lamp.position - position;
            let squared = dot(to_lamp, to_lamp);
            let window = max(1.0 - squared / (lamp.radius * lamp.radius), 0.0);
            let facing = dot(to_lamp, normal) * inverseSqrt(max(squared, max(radius * radius, 1e-20)));
            sum += lamp.color * (window * window * (facing + 1.0) * 0.5);
        }
    }
    return sum;
}
