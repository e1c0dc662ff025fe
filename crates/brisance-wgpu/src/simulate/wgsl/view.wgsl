// Writes a layer's records to `pool`, and what they are sorted by to `scratch`, around the layer's own `kernel_view`.
// `EACH` is how many records a particle has; `STRANDS` is set if particles with one key are the joints of a ribbon.

fn kernel_column(index: u32, at: u32) -> u32 {
    return source[column(index, at)];
}

@compute @workgroup_size(LANES)
fn main(thread: Thread) {
    // Each layer tells the next where to start.
    let start = scratch[params.counts];
    let total = min(load(params.header + LEN), (params.capacity - start) / EACH) * EACH;
    if first(thread) == 0u {
        scratch[params.counts + 1u] = start + total;
    }
    for (var place = first(thread); place < total; place += stride(thread)) {
        let item = start + place;
        let own = select(place, total - 1u - place, params.backwards != 0u);
        let at = own / EACH;
        let slot = kernel_column(0u, at);
        var run = params.count;
        if slot < DIED {
            run = min(run, listed(params.runs, slot));
        }
        var key = 0u;
        if run < params.count {
            var words = kernel_view(at, slot, f32(own % EACH) / f32(max(EACH, 2u) - 1u));
            if params.keyed != 0u {
                key = words[8];
                // A strip is sorted whole, by its last joint.
                if EACH > 1u {
                    key = kernel_view(at, slot, 1.0)[8];
                }
                key = sortable(key);
            }
            words[6] |= u32(EACH > 1u && place % EACH == 0u);
            for (var word = 0u; word < 8u; word++) {
                pool[(params.fed + item) * 8u + word] = words[word];
            }
        }
        scratch[params.keys + item] = key;
        scratch[params.item_runs + item] = run | select(0u, IN_STRAND, STRANDS);
    }
}
