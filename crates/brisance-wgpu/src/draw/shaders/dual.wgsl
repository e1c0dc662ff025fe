// Blending by colour, `s * s + d * (1 - s)`, whose two terms must fade alike where a fragment is thin or soft.

struct Terms {
    @location(0) @blend_src(0) added: vec4f,
    @location(0) @blend_src(1) covered: vec4f,
}

@fragment
fn dual_fragment(in: Fragment, @builtin(front_facing) is_front: bool) -> Terms {
    let source = min(shade(in, spot_of(in), base_of(in, is_front)), vec4(eye.ceiling));
    if !passes_alpha_test(source.a) {
        discard;
    }
    let coverage = coverage_of(in);
    return Terms(source * source * coverage, saturate(source) * coverage);
}
