// Faces that were posed on the CPU.

@vertex
fn vertex(corner: Corner) -> Fragment {
    return face_vertex(corner);
}
