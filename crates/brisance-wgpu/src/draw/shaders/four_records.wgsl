// Records from a vertex buffer that is bound four times over, so that each comes with its neighbours.

struct Input {
    @builtin(vertex_index) vertex: u32,
    @location(0) head: vec4u,
    @location(1) tail: vec4u,
    @location(2) next_head: vec4u,
    @location(3) next_tail: vec4u,
    @location(4) earlier_head: vec4u,
    @location(5) earlier_tail: vec4u,
    @location(6) earliest_head: vec4u,
    @location(7) earliest_tail: vec4u,
}

fn record_at(input: Input, offset: i32) -> Record {
    switch offset {
        case -2: { return Record(input.earliest_head, input.earliest_tail); }
        case -1: { return Record(input.earlier_head, input.earlier_tail); }
        case 1: { return Record(input.next_head, input.next_tail); }
        default: { return Record(input.head, input.tail); }
    }
}
