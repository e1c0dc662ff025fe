// Cuts an emitter's requests to what each instance may have, exactly as the CPU does, and finds the newborns' places.

// The working tables, each with a word for every slot.
const ASKED = 0u;
const ASKED_HIGH = 1u;
const SPENT = 2u;
// The last request that gets anything, and how much.
const LAST_SERVED = 3u;
const LAST_SHARE = 4u;

// In a budget's table of factors: the instance has room for all that it asks.
const UNRATIONED = 0xffffffffu;

fn work(table: u32, slot: u32) -> u32 {
    return params.work + table * params.slots + slot;
}

struct Request {
    slot: u32,
    asked: u32,
    // What is left of that after a proportional budget.
    count: u32,
}

fn request(index: u32, count: u32) -> Request {
    let at = (first_request() + index) * params.request_stride;
    if index >= count || source[params.owners + at] == VACANT {
        return Request(0u, 0u, 0u);
    }
    let slot = source[params.owners + at] & ~DIED;
    let asked = source[params.counts + at];
    if params.factors == 0u || asked == 0u || load(params.factors + slot) == UNRATIONED {
        return Request(slot, asked, asked);
    }
    return Request(slot, asked, min(u32(f32(asked) * bitcast<f32>(load(params.factors + slot))), asked));
}

// `kernel_tables` lists the pools that use the budget up.
fn free_in_budget(slot: u32) -> u32 {
    var free = params.budget;
    for (var user = params.users; user < params.users_end; user++) {
        free -= min(free, load(params.first_live + kernel_tables[user] * params.slots + slot));
    }
    return free;
}

fn free(slot: u32) -> u32 {
    return min(free_in_budget(slot), params.capacity - load(params.live + slot));
}

fn asks_too_much(slot: u32, free: u32) -> bool {
    return load(work(ASKED, slot)) > free || load(work(ASKED_HIGH, slot)) != 0u;
}

fn forget_asked(slot: u32) {
    store(work(ASKED, slot), 0u);
    store(work(ASKED_HIGH, slot), 0u);
}

// Starts a generation: only those born in the last one are asking now.
@compute @workgroup_size(LANES)
fn advance(thread: Thread) {
    for (var index = first(thread); index < params.count; index += stride(thread)) {
        store(index * HEADER + FIRST_ASKING, load(index * HEADER + END_ASKING));
        store(index * HEADER + END_ASKING, load(index * HEADER + LEN));
    }
}

@compute @workgroup_size(LANES)
fn tally(thread: Thread) {
    let count = request_count();
    for (var index = first(thread); index < count; index += stride(thread)) {
        let own = request(index, count);
        add_wide(work(ASKED, own.slot), work(ASKED_HIGH, own.slot), own.count);
    }
}

// Turns the tallies of all emitters on a proportional budget into a factor for each instance.
@compute @workgroup_size(LANES)
fn ration(thread: Thread) {
    for (var slot = first(thread); slot < params.slots; slot += stride(thread)) {
        let free = free_in_budget(slot);
        var factor = UNRATIONED;
        if asks_too_much(slot, free) {
            let asked = f32(load(work(ASKED, slot))) + f32(load(work(ASKED_HIGH, slot))) * 4294967296.0;
            // A GPU's division may be a bit off, which would cost a birth. A quotient that is right stays so.
            let near = f32(free) / asked;
            factor = bitcast<u32>(near + remainder(f32(free), asked, near) / asked);
        }
        store(params.factors + slot, factor);
        forget_asked(slot);
    }
}

// `dividend - quotient * divisor`, from halves whose products are exact, whether or not they are fused.
fn remainder(dividend: f32, divisor: f32, quotient: f32) -> f32 {
    let high = bitcast<vec2f>(bitcast<vec2u>(vec2f(divisor, quotient)) & vec2u(0xfffff000u));
    let low = vec2f(divisor, quotient) - high;
    return dividend - high.x * high.y - high.x * low.y - low.x * high.y - low.x * low.y;
}

var<workgroup> unsettled: atomic<u32>;
var<workgroup> contenders: array<vec2u, LANES>;

// First come, first served. One group reads the requests in order, until each instance that is short has run out.
@compute @workgroup_size(LANES)
fn cut(thread: Thread) {
    let lane = thread.lane;
    if lane == 0u {
        atomicStore(&unsettled, 0u);
    }
    workgroupBarrier();
    for (var slot = lane; slot < params.slots; slot += LANES) {
        if load(work(ASKED, slot)) != 0u || load(work(ASKED_HIGH, slot)) != 0u {
            let free = free(slot);
            let is_short = free > 0u && asks_too_much(slot, free);
            store(work(SPENT, slot), select(free, 0u, is_short));
            store(work(LAST_SERVED, slot), 0u);
            store(work(LAST_SHARE, slot), 0u);
            atomicAdd(&unsettled, u32(is_short));
        }
    }
    storageBarrier();
    let count = agree(lane, request_count());
    for (var tile = 0u; tile < count && agree(lane, atomicLoad(&unsettled)) > 0u; tile += LANES) {
        let own = request(tile + lane, count);
        var left = 0u;
        if own.count > 0u {
            left = free(own.slot) - load(work(SPENT, own.slot));
        }
        contenders[lane] = vec2u(own.slot, own.count);
        storageBarrier();
        workgroupBarrier();
        for (var other = 0u; other < lane && left > 0u; other++) {
            left -= select(0u, min(left, contenders[other].y), contenders[other].x == own.slot);
        }
        if left > 0u {
            atomicAdd(&control[work(SPENT, own.slot)], min(left, own.count));
            if own.count >= left {
                store(work(LAST_SERVED, own.slot), tile + lane);
                store(work(LAST_SHARE, own.slot), left);
                atomicSub(&unsettled, 1u);
            }
        }
        storageBarrier();
        workgroupBarrier();
    }
}

fn granted(index: u32, own: Request) -> u32 {
    if own.count == 0u {
        return 0u;
    }
    if params.alone != 0u {
        return min(own.count, free(own.slot));
    }
    let last = load(work(LAST_SERVED, own.slot));
    if !asks_too_much(own.slot, free(own.slot)) || index < last {
        return own.count;
    }
    return select(0u, load(work(LAST_SHARE, own.slot)), index == last);
}

@compute @workgroup_size(LANES)
fn grant(thread: Thread) {
    let count = agree(thread.lane, request_count());
    for (var tile = thread.group.x * LANES; tile < count; tile += stride(thread)) {
        let own = request(tile + thread.lane, count);
        let births = granted(tile + thread.lane, own);
        count_dropped(own.asked - births);
        scan_tile(tile + thread.lane, births);
    }
}

// Lengthens the pool by what was granted, as far as it has room.
@compute @workgroup_size(LANES)
fn place(thread: Thread) {
    let total = scan_tile_totals(thread.lane, request_count());
    if thread.lane == 0u {
        let len = load(params.header + LEN);
        let born = min(total, params.room - len);
        store(params.header + OLD_LEN, len);
        store(params.header + LEN, len + born);
        atomicAdd(&control[params.header + BORN], born);
        count_dropped(total - born);
    }
    for (var slot = thread.lane; slot < params.slots && params.alone == 0u; slot += LANES) {
        forget_asked(slot);
    }
}
