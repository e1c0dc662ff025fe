// Copies of a model at rest.

fn turned(vector: vec3f, by: vec4f) -> vec3f {
    return vector + 2.0 * cross(by.xyz, cross(by.xyz, vector) + by.w * vector);
}

@vertex
fn vertex(
    corner: Corner,
    @location(4) position: vec3f,
    @location(5) orientation: vec4f,
    @location(6) scale: vec3f,
    @location(7) tint: vec4f,
) -> Fragment {
    // The inverse of the scale times a positive factor, which exists even for a copy that is squashed flat.
    let shares = scale / max(max(abs(scale.x), abs(scale.y)), max(abs(scale.z), 1e-30));
    let normal = corner.normal * shares.yzx * shares.zxy * select(1.0, -1.0, shares.x * shares.y * shares.z < 0.0);
    let unit = turned(normal * inverseSqrt(max(dot(normal, normal), 1e-30)), orientation);
    return face_vertex(Corner(position + turned(corner.position * scale, orientation), unit, corner.uv, corner.color * tint));
}
