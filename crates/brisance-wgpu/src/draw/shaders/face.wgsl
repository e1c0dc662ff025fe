// The vertices of meshes. Their colours, and those of their lighting, are in the target's space.

struct Corner {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
}

fn face_vertex(corner: Corner) -> Fragment {
    let color = corner.color;
    let coat = coat_at(own.coat);
    var out: Fragment;
    out.position = eye.clip_from_frame * vec4(corner.position, 1.0);
    out.place = corner.position;
    out.uv_and_offsets = vec4(corner.uv, 0.0, 0.0);
    out.shape = vec4(corner.normal, 0.0);
    out.edges = vec4(1.0, 1.0, 0.0, 0.0);
    out.flags_and_frame = vec2(coat.flags, 0u);
    out.base = color;
    if has(coat.flags, LIT) {
        let diffuse = reflected(coat, DIFFUSE, color);
        let ambient = reflected(coat, AMBIENT, color).rgb * eye.ambient * (1.0 - eye.key_share);
        out.base = vec4(reflected(coat, EMISSIVE, color).rgb + ambient, diffuse.a);
        out.diffuse = diffuse.rgb;
    }
    return out;
}
