// The bindings of every compute shader, and the tables in `control`. Rust puts `Params` and the constants before this.

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> control: array<atomic<u32>>;
@group(0) @binding(2) var<storage, read_write> pool: array<u32>;
@group(0) @binding(3) var<storage, read> source: array<u32>;
@group(0) @binding(4) var<storage, read> rows: array<vec4u>;
@group(0) @binding(5) var<storage, read> kernel_tables: array<u32>;
@group(0) @binding(6) var<storage, read_write> scratch: array<u32>;

// Counts are known only here, so every kernel loops until its work is done, however many groups it was given.
struct Thread {
    @builtin(local_invocation_index) lane: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
}

fn first(thread: Thread) -> u32 {
    return thread.group.x * LANES + thread.lane;
}

fn stride(thread: Thread) -> u32 {
    return thread.groups.x * LANES;
}

fn load(at: u32) -> u32 {
    return atomicLoad(&control[at]);
}

fn store(at: u32, value: u32) {
    atomicStore(&control[at], value);
}

fn add_wide(low: u32, high: u32, value: u32) {
    if value != 0u && atomicAdd(&control[low], value) > ~value {
        atomicAdd(&control[high], 1u);
    }
}

fn count_dropped(births: u32) {
    add_wide(params.header + DROPPED, params.header + DROPPED + 1u, births);
}

fn column(index: u32, at: u32) -> u32 {
    return params.first_column + index * params.room + at;
}

fn kernel_row(row: u32, slot: u32) -> vec4u {
    return rows[params.rows + row * params.slots + slot];
}

fn kernel_uniform(index: u32) -> u32 {
    return params.uniforms[index / 4u][index % 4u];
}

// An entry of a list of single words among the rows.
fn listed(list: u32, index: u32) -> u32 {
    return rows[list + index / 4u][index % 4u];
}

// An integer that orders as the float with these bits does, with both zeros equal.
fn sortable(float: u32) -> u32 {
    let bits = select(float, 0u, float == 0x80000000u);
    return bits ^ select(0x80000000u, 0xffffffffu, bits >= 0x80000000u);
}

// Requests come from the CPU, one after another, or are a range of the particles of the pool that carries the emitter.
fn is_fed() -> bool {
    return params.request_stride != 1u;
}

fn first_request() -> u32 {
    return select(load(params.source_header + FIRST_ASKING), 0u, is_fed());
}

fn request_count() -> u32 {
    return select(load(params.source_header + END_ASKING) - first_request(), params.count, is_fed());
}

// A prefix sum in `scratch` has a running total within each tile, and the total before each tile.
fn add_saturating(a: u32, b: u32) -> u32 {
    return a + min(b, ~a);
}

fn sum_through(index: u32) -> u32 {
    return add_saturating(scratch[params.tiles + index / LANES], scratch[index]);
}

fn sum_before(index: u32) -> u32 {
    return select(sum_through(max(index, 1u) - 1u), 0u, index == 0u);
}
