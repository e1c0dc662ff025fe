// One tick of a pool, around the layer's own `kernel_step`, which returns whether the particle died.

fn kernel_column(index: u32, at: u32) -> u32 {
    return pool[column(index, at)];
}

@compute @workgroup_size(LANES)
fn main(thread: Thread) {
    let len = load(params.header + LEN);
    if first(thread) == 0u {
        store(params.header + FIRST_ASKING, 0u);
        store(params.header + END_ASKING, len);
    }
    for (var at = first(thread); at < len; at += stride(thread)) {
        let slot = pool[column(0u, at)];
        if slot >= DIED {
            // Its children have been born by now.
            if slot != VACANT {
                pool[column(0u, at)] = VACANT;
            }
        } else if kernel_step(at, slot) != 0u {
            pool[column(0u, at)] = slot | DIED;
            atomicSub(&control[params.live + slot], 1u);
        }
    }
}
