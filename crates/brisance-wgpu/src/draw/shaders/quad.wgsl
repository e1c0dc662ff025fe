// From records to quads: the twin of `Frame::quad` and `Frame::ribbon_quad`.

struct Record {
    head: vec4u,
    tail: vec4u,
}

struct Style {
    flags: u32,
    axis: vec3f,
    up: vec3f,
    frame_steps: f32,
    pivot: vec2f,
    sheet: vec2f,
    coat: u32,
    image: vec4u,
}

struct Sprite {
    position: vec3f,
    size: vec2f,
    color: vec4f,
    // In 65536ths of a turn.
    rotation: u32,
    axis_and_cell: u32,
}

// Clockwise from the front, with the texture coordinates and the colour of the vertex in hand.
struct Quad {
    top_left: vec3f,
    top_right: vec3f,
    bottom_right: vec3f,
    bottom_left: vec3f,
    uv: vec2f,
    color: vec4f,
}

// Outside the clip volume.
const NOWHERE = vec4(2.0, 2.0, 2.0, 1.0);

fn style_of(record: Record) -> Style {
    let first = (record.tail.z >> 16u) * 4u;
    let a = entry(first);
    let b = bitcast<vec4f>(entry(first + 1u));
    let c = entry(first + 2u);
    let sheet = vec2f(halves(c.z));
    return Style(a.w, bitcast<vec3f>(a.xyz), b.xyz, b.w, bitcast<vec2f>(c.xy), sheet, c.w, entry(first + 3u));
}

fn unpack(record: Record) -> Sprite {
    let sides = halves(record.head.w);
    let bias = (127u - 31u) << 23u;
    let widened = bitcast<vec2f>((sides << vec2(13u)) + bias);
    let size = select(widened, 2.0 * (widened - bitcast<f32>(bias)), sides < vec2(1024u));
    let color = vec4(unpack2x16float(record.tail.x), unpack2x16float(record.tail.y));
    return Sprite(bitcast<vec3f>(record.head.xyz), size, color, record.tail.z & 0xffffu, record.tail.w);
}

fn own_axis(sprite: Sprite) -> vec3f {
    let steps = vec2(sprite.axis_and_cell, sprite.axis_and_cell >> 11u) & vec2(0x7ffu);
    let xy = (vec2f(steps) - 1023.0) / 1023.0;
    let z = 1.0 - abs(xy.x) - abs(xy.y);
    let axis = normalize(vec3(xy - max(-z, 0.0) * select(vec2(1.0), vec2(-1.0), xy < vec2(0.0)), z));
    return select(axis, vec3(0.0), steps.x == 0x7ffu);
}

fn axis_of(style: Style, sprite: Sprite) -> vec3f {
    return select(own_axis(sprite), style.axis, has(style.flags, HAS_AXIS));
}

// Whole numbers are divided as floats, which GPUs do far faster.
fn quotient(whole: f32, divisor: f32) -> f32 {
    return floor((whole + 0.5) / divisor);
}

fn frame_of(style: Style, sprite: Sprite) -> f32 {
    return quotient(f32(sprite.axis_and_cell >> 22u), style.frame_steps);
}

fn cell_of(style: Style, frame: f32) -> vec2f {
    let row = quotient(frame, style.sheet.x);
    return vec2(frame - row * style.sheet.x, row - quotient(row, style.sheet.y) * style.sheet.y);
}

fn normalize_or(vector: vec3f, otherwise: vec3f) -> vec3f {
    let squared = dot(vector, vector);
    return select(otherwise, vector * inverseSqrt(squared), squared > 1e-37);
}

fn normal_to(a: vec3f, b: vec3f) -> vec3f {
    return cross(a, b) * eye.chirality;
}

fn sight_of(style: Style, sprite: Sprite) -> vec3f {
    return select(eye.forward, normalize_or(sprite.position, eye.forward), has(style.flags, TOWARD_EYE));
}

fn axes_of(style: Style, sprite: Sprite) -> mat2x3f {
    let sight = sight_of(style, sprite);
    if !has(style.flags, ALONG | ACROSS) {
        let x = normalize_or(normal_to(sight, style.up), eye.right);
        return mat2x3(x, normal_to(x, sight));
    }
    let axis = axis_of(style, sprite);
    let is_along = has(style.flags, ALONG);
    let x = normalize_or(normal_to(select(style.up, sight, is_along), axis), vec3(0.0));
    return mat2x3(x, select(normal_to(axis, x), axis, is_along));
}

fn perpendicular(vector: vec2f) -> vec2f {
    return vec2(-vector.y, vector.x);
}

// Whether a vertex of the strip is at the right, and at the bottom. Its diagonal starts at the top left.
fn corner_of(vertex: u32) -> vec2<bool> {
    return vec2((vertex & 1u) == 0u, vertex > 1u);
}

fn pick(corner: vec2<bool>, quad: Quad) -> vec3f {
    let left = select(quad.top_left, quad.bottom_left, corner.y);
    return select(left, select(quad.top_right, quad.bottom_right, corner.y), corner.x);
}

fn sprite_quad(style: Style, sprite: Sprite, corner: vec2<bool>) -> Quad {
    // Sines are precise only within half a turn of 0.
    let radians = f32(bitcast<i32>(sprite.rotation << 16u)) * (6.283185307 / 4294967296.0);
    let turn = vec2(cos(radians), sin(radians));
    let spins_quad = has(style.flags, SPINS_QUAD);
    let quad_turn = select(vec2(1.0, 0.0), turn, spins_quad);
    let texture_turn = select(turn, vec2(1.0, 0.0), spins_quad);

    let axes = axes_of(style, sprite);
    let right = axes * (quad_turn * sprite.size.x);
    let down = axes * (perpendicular(quad_turn) * -sprite.size.y);
    let first = sprite.position - right * style.pivot.x - down * style.pivot.y;

    let offset = (vec2f(corner) - 0.5) / style.sheet;
    let turned = texture_turn * offset.x + perpendicular(texture_turn) * offset.y;
    let middle = (cell_of(style, frame_of(style, sprite)) + 0.5) / style.sheet;
    let uv = middle + turned * vec2(select(1.0, -1.0, has(style.flags, MIRRORED)), 1.0);
    return Quad(first, first + right, first + right + down, first + down, uv, sprite.color);
}

fn is_vacant(record: Record) -> bool {
    return all((record.head | record.tail) == vec4(0u));
}

// Whether a record is a joint that carries on from the one before it.
fn continues(record: Record, before: Record) -> bool {
    let is_joint = has(style_of(record).flags, RIBBON);
    return is_joint && (record.tail.z & 0xffffu) == 0u && !is_vacant(record) && !is_vacant(before);
}

// From the middle of a joint to its edge at u = 1, given the line between its neighbours.
fn half_width(style: Style, joint: Sprite, line: vec3f) -> vec3f {
    let direction = select(line, axis_of(style, joint), has(style.flags, RIBBON_HAS_AXIS));
    let side = normalize_or(normal_to(sight_of(style, joint), direction), eye.right);
    return select(side, own_axis(joint), has(style.flags, RING)) * (joint.size.x / 2.0);
}

// The quad that ends at a joint. It has no area if the joint is the first of its strip.
fn ribbon_quad(input: Input, record: Record, style: Style, corner: vec2<bool>) -> Quad {
    let previous = record_at(input, -1);
    if !continues(record, previous) {
        return Quad();
    }
    let before = record_at(input, -2);
    let after = record_at(input, 1);
    let is_first = !continues(previous, before);
    let is_last = !continues(after, record);
    let earlier = unpack(previous);
    let later = unpack(record);
    let start = select(unpack(before).position, earlier.position, is_first);
    let end = select(unpack(after).position, later.position, is_last);
    let top = half_width(style, earlier, start - later.position);
    let bottom = half_width(style, later, earlier.position - end);

    var joint = earlier;
    if corner.y {
        joint = later;
    }
    let u = f32(corner.x != has(style.flags, MIRRORED));
    let v = select(joint.size.y, f32(corner.y), has(style.flags, REPEATS));
    let uv = (cell_of(style, frame_of(style, joint)) + vec2(u, v)) / style.sheet;
    let is_faded = has(style.flags, FADES_ENDS) && select(is_first, is_last, corner.y);
    let color = vec4(joint.color.rgb, select(joint.color.a, 0.0, is_faded));
    return Quad(earlier.position - top, earlier.position + top, later.position + bottom, later.position - bottom, uv, color);
}
