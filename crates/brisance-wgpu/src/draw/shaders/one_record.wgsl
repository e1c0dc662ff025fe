// Records from a vertex buffer, none of which needs its neighbours.

struct Input {
    @builtin(vertex_index) vertex: u32,
    @location(0) head: vec4u,
    @location(1) tail: vec4u,
}

fn record_at(input: Input, offset: i32) -> Record {
    return Record(input.head, input.tail);
}
