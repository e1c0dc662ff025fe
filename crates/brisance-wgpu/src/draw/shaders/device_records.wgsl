// Records that are on the device already.

struct Input {
    @builtin(vertex_index) vertex: u32,
    @builtin(instance_index) index: u32,
}

fn record_at(input: Input, offset: i32) -> Record {
    let index = input.index + bitcast<u32>(offset);
    if offset != 0 && !source_has(index) {
        return Record();
    }
    let words = source_record(index);
    return Record(vec4(words[0], words[1], words[2], words[3]), vec4(words[4], words[5], words[6], words[7]));
}
