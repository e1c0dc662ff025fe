// Widens quads that are under two pixels thick, so that each pixel can be shaded by how much of it they cover.

const THIN = 2.0;

struct Placed {
    position: vec4f,
    // The vertex's distances in pixels from the middles of two bands, and the bands' widths.
    // What lies in both is the true shape. A band that is 1 wide, at no distance, covers everything.
    offsets: vec2f,
    widths: vec2f,
}

fn project(position: vec3f) -> vec4f {
    return eye.clip_from_frame * vec4(position, 1.0);
}

fn is_unclipped(point: vec4f) -> bool {
    return point.w > 0.0 && point.z >= 0.0 && point.z <= point.w;
}

fn pixel_of(point: vec4f) -> vec2f {
    return point.xy / point.w * eye.size / 2.0;
}

fn flattened(point: vec4f, pixel: vec2f) -> vec4f {
    return vec4(pixel * 2.0 / eye.size, point.z / point.w, 1.0);
}

// As a rectangle of the same area, grown by half a pixel on every side.
fn widen_sprite(whole: Placed, points: mat4x2f, signs: vec2f) -> Placed {
    let right = points * vec4(-0.5, 0.5, 0.5, -0.5);
    let down = points * vec4(-0.5, -0.5, 0.5, 0.5);
    let area = dot(perpendicular(right), down);
    let is_wide = dot(right, right) >= dot(down, down);
    let longer = select(down, right, is_wide);
    if area * area >= THIN * THIN * dot(longer, longer) || area == 0.0 {
        return whole;
    }
    let long = length(longer);
    let along = longer / long;
    let across = perpendicular(along) * sign(area);
    let size = select(vec2(abs(area) / long, long), vec2(long, abs(area) / long), is_wide);
    let offsets = signs * (size + 1.0) / 2.0;
    let axes = mat2x2(select(-across, along, is_wide), select(along, across, is_wide));
    let position = flattened(whole.position, points * vec4(0.25) + axes * offsets);
    return Placed(position, select(offsets.yx, offsets, is_wide), select(size.yx, size, is_wide));
}

// At its mean width, grown by half a pixel on either side.
fn widen_ribbon(whole: Placed, points: mat4x2f, signs: vec2f) -> Placed {
    let earlier = points[1] - points[0];
    let later = points[2] - points[3];
    let either = normalize_or(vec3(earlier + later, 0.0), vec3(0.0));
    if max(length(earlier), length(later)) >= THIN || all(either == vec3(0.0)) {
        return whole;
    }
    let width = (length(earlier) + length(later)) / 2.0;
    let offset = signs.x * (width + 1.0) / 2.0;
    let side = normalize_or(vec3(select(earlier, later, signs.y > 0.0), 0.0), either).xy;
    let middle = select(points[0] + points[1], points[2] + points[3], signs.y > 0.0) / 2.0;
    return Placed(flattened(whole.position, middle + side * offset), vec2(0.0, offset), vec2(1.0, width));
}

fn place(quad: Quad, corner: vec2<bool>, is_ribbon: bool) -> Placed {
    let whole = Placed(project(pick(corner, quad)), vec2(0.0), vec2(1.0));
    if !SMOOTHS_THIN {
        return whole;
    }
    let a = project(quad.top_left);
    let b = project(quad.top_right);
    let c = project(quad.bottom_right);
    let d = project(quad.bottom_left);
    if !(is_unclipped(a) && is_unclipped(b) && is_unclipped(c) && is_unclipped(d)) {
        return whole;
    }
    let points = mat4x2(pixel_of(a), pixel_of(b), pixel_of(c), pixel_of(d));
    let signs = vec2f(corner) * 2.0 - 1.0;
    if is_ribbon {
        return widen_ribbon(whole, points, signs);
    }
    // A widened sprite has no perspective, which would show in one that is much deeper at one end.
    if max(max(a.w, b.w), max(c.w, d.w)) > min(min(a.w, b.w), min(c.w, d.w)) * 1.1 {
        return whole;
    }
    return widen_sprite(whole, points, signs);
}
