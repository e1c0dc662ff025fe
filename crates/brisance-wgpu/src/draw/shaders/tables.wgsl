// What a frame says of its styles and passes. `table.rs` and `pass.rs` write it.

struct Stage {
    matrix: vec4f,
    shift: vec2f,
    // Where in the table the images are that a sprite's frame picks from, and how many, if any.
    frames: vec2u,
    image: vec4u,
    // The fixed inputs of its two formulas.
    constants: array<vec4f, 6>,
}

struct Pass {
    coat: u32,
    // The coat of the styles that it draws.
    owner: u32,
    alpha_threshold: f32,
    distortion: f32,
    // A fragment that covers only part of a pixel moves these of its channels towards this colour.
    fades: vec4f,
    neutral: vec4f,
    stages: array<Stage, MAX_STAGES>,
}

// A texture, since WebGL has no storage buffers and its uniforms are too small.
@group(0) @binding(2) var table: texture_2d<u32>;
@group(1) @binding(0) var<uniform> own: Pass;

fn entry(index: u32) -> vec4u {
    return textureLoad(table, vec2(index % TABLE_WIDTH, index / TABLE_WIDTH), 0);
}

// A coat is what the vertices need of a pass. Its lighting follows it in the table, and then its frames.
struct Coat {
    index: u32,
    flags: u32,
    soft: f32,
    lit_ceiling: f32,
    frame_count: u32,
}

fn coat_at(index: u32) -> Coat {
    let words = entry(index);
    return Coat(index, words.x, bitcast<f32>(words.y), bitcast<f32>(words.z), words.w);
}

const EMISSIVE = 0u;
const AMBIENT = 1u;
const DIFFUSE = 2u;

fn reflected(coat: Coat, source: u32, particle: vec4f) -> vec4f {
    let first = coat.index + 1u + source * 2u;
    return bitcast<vec4f>(entry(first)) + bitcast<vec4f>(entry(first + 1u)) * particle;
}

fn frame_image(coat: Coat, frame: u32) -> vec4u {
    return entry(coat.index + 7u + frame % coat.frame_count);
}

// A material's colour, in the target's space.
fn converted(color: vec4f, flags: u32) -> vec4f {
    var rgb = max(color.rgb, vec3(0.0));
    if has(flags, DECODES) {
        rgb = decode_srgb(rgb);
    } else if has(flags, ENCODES) {
        rgb = encode_srgb(rgb);
    }
    return vec4(rgb, saturate(color.a));
}

// For a blend of `source + destination * (1 - source.a)`.
fn premultiplied(source: vec4f, coverage: f32, flags: u32) -> vec4f {
    let opacity = select(source.a, 1.0, has(flags, OPAQUE)) * coverage;
    var rgb = min(source.rgb, vec3(eye.ceiling)) * select(coverage, opacity, has(flags, WEIGHS));
    if ROLLS_OFF {
        rgb = roll_off(rgb, 0.6);
    }
    return vec4(rgb, select(0.0, opacity, has(flags, COVERS)));
}

// Red at 8 layers, yellow at 32 and white at 128.
@fragment
fn count_fragment(in: Fragment) -> @location(0) vec4f {
    return vec4(1.0 / 8.0, 1.0 / 32.0, 1.0 / 128.0, 1.0);
}
