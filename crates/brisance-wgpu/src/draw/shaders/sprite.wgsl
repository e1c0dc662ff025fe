// The vertices of any sprite or ribbon.

// The height above the ground within which a quad fades out. One that lies flat does not.
fn softness_of(quad: Quad) -> f32 {
    let rise = abs(quad.top_right.y - quad.top_left.y) + abs(quad.bottom_left.y - quad.top_left.y);
    return select(0.0, rise * 0.15, rise > distance(quad.top_left, quad.bottom_right) * 0.05);
}

@vertex
fn vertex(input: Input) -> Fragment {
    let record = record_at(input, 0);
    let style = style_of(record);
    var out: Fragment;
    out.position = NOWHERE;
    // A draw spans the records of other materials too, where that saves splitting it.
    if !select(style.coat == own.owner, has(style.flags, SHARED), IS_SHARED) {
        return out;
    }

    let sprite = unpack(record);
    let coat = coat_at(select(own.coat, style.coat, IS_SHARED));
    let corner = corner_of(input.vertex);
    let is_ribbon = HAS_RIBBONS && has(style.flags, RIBBON);
    var quad: Quad;
    var softness = 0.0;
    if is_ribbon {
        quad = ribbon_quad(input, record, style, corner);
    } else {
        quad = sprite_quad(style, sprite, corner);
        out.shape = vec4((quad.top_left + quad.bottom_right) / 2.0, max(sprite.size.x, sprite.size.y) / 2.0);
        softness = select(0.0, softness_of(quad), eye.ground_level < 0.0 && coat.soft == 0.0);
    }
    let placed = place(quad, corner, is_ribbon);
    out.position = placed.position;
    out.place = pick(corner, quad);
    out.uv_and_offsets = vec4(quad.uv, placed.offsets);
    out.edges = vec4(placed.widths, softness, coat.soft);

    var base = quad.color;
    if has(coat.flags, LIT) {
        let diffuse = reflected(coat, DIFFUSE, base);
        let lit = reflected(coat, EMISSIVE, base).rgb + reflected(coat, AMBIENT, base).rgb * eye.ambient;
        base = vec4(min(lit, vec3(coat.lit_ceiling)), diffuse.a);
        out.diffuse = converted(diffuse, coat.flags).rgb;
    }
    // A distortion's red and green are directions, which only its textures give.
    out.base = converted(select(base, vec4(1.0, 1.0, 1.0, base.a), DISTORTS), coat.flags);

    let frame = frame_of(style, sprite);
    let weight = (f32(sprite.axis_and_cell >> 22u) - frame * style.frame_steps) / style.frame_steps;
    let shift = (cell_of(style, frame + 1.0) - cell_of(style, frame)) / style.sheet;
    out.next = vec4(shift, weight, coat.lit_ceiling);
    out.flags_and_frame = vec2(coat.flags, u32(frame));
    if IS_SHARED {
        out.image = style.image;
        out.next_image = style.image;
        if coat.frame_count > 0u {
            out.image = frame_image(coat, u32(frame));
            out.next_image = frame_image(coat, u32(frame) + 1u);
        }
    }
    return out;
}
