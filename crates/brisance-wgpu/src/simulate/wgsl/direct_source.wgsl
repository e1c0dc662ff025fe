// Records made from a pool as they are drawn, by the layer's own `kernel_view`, so that they take no memory.

@group(2) @binding(0) var<uniform> source_params: source_Params;
@group(2) @binding(1) var<storage, read> source_pool: array<u32>;
@group(2) @binding(2) var<storage, read> source_rows: array<vec4u>;
@group(2) @binding(3) var<storage, read> kernel_tables: array<u32>;

fn kernel_column(index: u32, at: u32) -> u32 {
    return source_pool[source_params.first_column + index * source_params.room + at];
}

fn kernel_row(row: u32, slot: u32) -> vec4u {
    return source_rows[source_params.rows + row * source_params.slots + slot];
}

fn kernel_uniform(index: u32) -> u32 {
    return source_params.uniforms[index / 4u][index % 4u];
}

fn source_has(index: u32) -> bool {
    return index < source_params.room;
}

fn source_record(index: u32) -> array<u32, 8> {
    let slot = kernel_column(0u, index);
    if slot >= source_DIED || source_rows[source_params.runs + slot / 4u][slot % 4u] >= source_HIDDEN {
        return array<u32, 8>();
    }
    let words = kernel_view(index, slot, 0.0);
    return array(words[0], words[1], words[2], words[3], words[4], words[5], words[6], words[7]);
}
