// The births that were placed, around the emitter's own `kernel_birth`. `OWN_PARENTS` is set if it feeds its own pool.

fn request_word(at: u32) -> u32 {
    if OWN_PARENTS && !is_fed() {
        return pool[at];
    }
    return source[at];
}

// A value of the source: a field of the CPU's request, or at an offset in the parents' pool.
fn capture(request: u32, field: u32, offset: u32) -> u32 {
    return request_word(select(offset, params.owners + field, is_fed()) + request * params.request_stride);
}

@compute @workgroup_size(LANES)
fn main(thread: Thread) {
    let old_len = load(params.header + OLD_LEN);
    let born = load(params.header + LEN) - old_len;
    let requests = request_count();
    for (var birth = first(thread); birth < born; birth += stride(thread)) {
        var low = 0u;
        for (var high = requests - 1u; low < high;) {
            let middle = (low + high) / 2u;
            if sum_through(middle) > birth {
                high = middle;
            } else {
                low = middle + 1u;
            }
        }
        let index = birth - sum_before(low);
        let count = sum_through(low) - sum_before(low);
        let request = first_request() + low;
        let slot = request_word(params.owners + request * params.request_stride) & ~DIED;
        if index == 0u {
            atomicAdd(&control[params.live + slot], min(count, born - birth));
        }
        pool[column(0u, old_len + birth)] = slot;
        kernel_birth(old_len + birth, slot, request, index, count);
    }
}
