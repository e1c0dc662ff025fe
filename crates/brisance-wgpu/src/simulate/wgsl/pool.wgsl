// A pool's upkeep. The dead stay where they are until it is packed, so its order is always that of birth.

fn pool_len() -> u32 {
    return load(params.header + LEN);
}

// Packing, step 1: a bit for each living particle, 32 to a word, and the sums of those words' bits.
@compute @workgroup_size(LANES)
fn mark(thread: Thread) {
    let len = agree(thread.lane, pool_len());
    for (var tile = thread.group.x * LANES; tile * 32u < len; tile += stride(thread)) {
        let word = tile + thread.lane;
        var living = 0u;
        for (var at = word * 32u; at < min(word * 32u + 32u, len); at++) {
            living |= u32(pool[column(0u, at)] < DIED) << (at % 32u);
        }
        scratch[params.masks + word] = living;
        scan_tile(word, countOneBits(living));
    }
}

// Step 2.
@compute @workgroup_size(LANES)
fn shorten(thread: Thread) {
    let len = agree(thread.lane, pool_len());
    let living = scan_tile_totals(thread.lane, (len + 31u) / 32u);
    if thread.lane == 0u {
        store(params.header + OLD_LEN, len);
        store(params.header + LEN, living);
    }
}

// Step 3, for each column: its living go to the spare column, and it becomes the spare.
@compute @workgroup_size(LANES)
fn pack(thread: Thread) {
    let len = load(params.header + OLD_LEN);
    for (var at = first(thread); at < len; at += stride(thread)) {
        let from_here = scratch[params.masks + at / 32u] >> (at % 32u);
        if (from_here & 1u) != 0u {
            pool[params.output + sum_through(at / 32u) - countOneBits(from_here)] = pool[params.input + at];
        }
    }
}

// `source` has a word for each slot, which is not 0 if the instance was killed.
@compute @workgroup_size(LANES)
fn purge(thread: Thread) {
    let len = pool_len();
    for (var at = first(thread); at < len; at += stride(thread)) {
        let slot = pool[column(0u, at)];
        if slot < DIED && source[params.input + slot] != 0u {
            pool[column(0u, at)] = VACANT;
            store(params.live + slot, 0u);
        }
    }
}

// Takes one of each slot's three floats in `source` from a column.
@compute @workgroup_size(LANES)
fn shift(thread: Thread) {
    let len = pool_len();
    for (var at = first(thread); at < len; at += stride(thread)) {
        let slot = pool[column(0u, at)];
        if slot < DIED {
            let shifted = bitcast<f32>(pool[params.output + at]) - bitcast<f32>(source[params.input + 3u * slot]);
            pool[params.output + at] = bitcast<u32>(shifted);
        }
    }
}

// A column's range. Both ends are kept so that they only rise from 0.
@compute @workgroup_size(LANES)
fn measure(thread: Thread) {
    let len = pool_len();
    var ends = vec2u(0u);
    for (var at = first(thread); at < len; at += stride(thread)) {
        let bits = pool[params.input + at];
        if pool[column(0u, at)] < DIED && (bits & 0x7fffffffu) <= 0x7f800000u {
            ends = max(ends, vec2u(~sortable(bits), sortable(bits)));
        }
    }
    atomicMax(&control[params.output], ends.x);
    atomicMax(&control[params.output + 1u], ends.y);
}

// Sums the counts by pool, at `input`, and tells which slots have any, at `output`.
@compute @workgroup_size(LANES)
fn census(thread: Thread) {
    for (var slot = first(thread); slot < params.slots; slot += stride(thread)) {
        var busy = 0u;
        for (var index = 0u; index < params.count; index++) {
            let live = load(params.first_live + index * params.slots + slot);
            if live != 0u {
                atomicAdd(&control[params.input + index], live);
                busy = 1u;
            }
        }
        store(params.output + slot, busy);
    }
}
