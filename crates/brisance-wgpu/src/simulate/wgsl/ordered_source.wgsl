// Records in the order that `merge` found. `counts` is where the batch's draw lies.

@group(2) @binding(0) var<uniform> source_params: source_Params;
@group(2) @binding(1) var<storage, read> source_records: array<vec4u>;
@group(2) @binding(2) var<storage, read> source_order: array<u32>;

fn source_has(index: u32) -> bool {
    return source_order[source_params.counts + 5u] + index < source_order[source_params.counts + 6u];
}

fn source_record(index: u32) -> array<u32, 8> {
    let record = source_order[source_order[source_params.counts + 4u] + index];
    let low = source_records[2u * record];
    let high = source_records[2u * record + 1u];
    return array(low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w);
}
