// Orders a frame: a stable radix sort of the device's records, by key and then by run, and a merge with the CPU's.

const DIGITS = LANES;
const WORDS = LANES / 32u;

var<workgroup> digit_counts: array<atomic<u32>, DIGITS>;
var<workgroup> next_place: array<u32, DIGITS>;
// For each digit, a bit for each lane that has it.
var<workgroup> holders: array<atomic<u32>, DIGITS * WORDS>;

fn item_count() -> u32 {
    return scratch[params.counts];
}

// The first pass has no order to read.
fn item_at(place: u32) -> u32 {
    return select(scratch[params.input + place], place, params.input == 0u);
}

fn digit_of(item: u32) -> u32 {
    return (scratch[params.digits + item] >> params.shift) % DIGITS;
}

// The start and end of a group's share of the items.
fn share(thread: Thread) -> vec2u {
    let count = agree(thread.lane, item_count());
    let each = (count / stride(thread) + 1u) * LANES;
    return min(vec2u(thread.group.x, thread.group.x + 1u) * each, vec2u(count));
}

@compute @workgroup_size(LANES)
fn count_digits(thread: Thread) {
    atomicStore(&digit_counts[thread.lane], 0u);
    let own = share(thread);
    for (var place = own.x + thread.lane; place < own.y; place += LANES) {
        atomicAdd(&digit_counts[digit_of(item_at(place))], 1u);
    }
    workgroupBarrier();
    scratch[params.tiles + first(thread)] = atomicLoad(&digit_counts[thread.lane]);
}

fn holders_before(digit: u32, lane: u32) -> u32 {
    var count = 0u;
    for (var word = 0u; word * 32u < lane; word++) {
        let below = 0xffffffffu >> (32u - min(lane - word * 32u, 32u));
        count += countOneBits(atomicLoad(&holders[word * DIGITS + digit]) & below);
    }
    return count;
}

@compute @workgroup_size(LANES)
fn scatter(thread: Thread) {
    let lane = thread.lane;
    var from_here = 0u;
    var all = 0u;
    for (var group = 0u; group < thread.groups.x; group++) {
        let count = scratch[params.tiles + group * DIGITS + lane];
        all += count;
        from_here += select(0u, count, group >= thread.group.x);
    }
    next_place[lane] = scan_lanes(lane, all).through - from_here;
    let own = share(thread);
    for (var tile = own.x; tile < own.y; tile += LANES) {
        for (var word = 0u; word < WORDS; word++) {
            atomicStore(&holders[word * DIGITS + lane], 0u);
        }
        workgroupBarrier();
        let item = item_at(min(tile + lane, own.y - 1u));
        let digit = digit_of(item);
        if tile + lane < own.y {
            atomicOr(&holders[lane / 32u * DIGITS + digit], 1u << (lane % 32u));
        }
        workgroupBarrier();
        if tile + lane < own.y {
            scratch[params.output + next_place[digit] + holders_before(digit, lane)] = item;
        }
        workgroupBarrier();
        next_place[lane] += holders_before(lane, LANES);
    }
}

fn run_at(place: u32) -> u32 {
    return scratch[params.item_runs + item_at(place)] & ~IN_STRAND;
}

fn items_before_run(run: u32) -> u32 {
    var low = 0u;
    for (var high = item_count(); low < high;) {
        let middle = (low + high) / 2u;
        if run_at(middle) < run {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return low;
}

// The list at `runs` gives, for each run, how many of the CPU's records come before it.
fn runs_before_record(record: u32) -> u32 {
    var low = 0u;
    for (var high = params.count; low < high;) {
        let middle = (low + high) / 2u;
        if listed(params.runs, middle) <= record {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return low;
}

fn starts_strand(place: u32) -> bool {
    let item = item_at(place);
    let before = item_at(max(place, 1u) - 1u);
    let continues = place > 0u
        && scratch[params.item_runs + before] == scratch[params.item_runs + item]
        && scratch[params.keys + before] == scratch[params.keys + item];
    return (scratch[params.item_runs + item] & IN_STRAND) != 0u && !continues;
}

// Writes the order of all records, of which the first `fed` are the CPU's, and each batch's draw.
@compute @workgroup_size(LANES)
fn merge(thread: Thread) {
    for (var record = first(thread); record < params.fed; record += stride(thread)) {
        scratch[params.output + record + items_before_run(runs_before_record(record))] = record;
    }
    let count = item_count();
    for (var place = first(thread); place < count; place += stride(thread)) {
        let run = run_at(place);
        if run < params.count {
            let record = params.fed + item_at(place);
            scratch[params.output + place + listed(params.runs, run)] = record;
            if starts_strand(place) {
                pool[record * 8u + 6u] |= 1u;
            }
        }
    }
    for (var batch = first(thread); batch < params.capacity; batch += stride(thread)) {
        // The CPU's records and the runs before its start, and before its end.
        let ends = rows[params.rows + batch];
        let start = ends.x + items_before_run(ends.y);
        let whole = vec2u(start, ends.z + items_before_run(ends.w));
        write_draw(batch, whole, whole);
    }
}

// Both are ranges of the merged order.
fn write_draw(draw: u32, part: vec2u, batch: vec2u) {
    var words = array(4u, part.y - part.x, 0u, 0u, params.output + part.x, part.x - batch.x, batch.y - batch.x);
    for (var word = 0u; word < 7u; word++) {
        scratch[draw * DRAW + word] = words[word];
    }
}

// Each group counts, for each cut, the records that are behind it but not behind the one before.
@compute @workgroup_size(LANES)
fn count_behind(thread: Thread) {
    atomicStore(&digit_counts[thread.lane], 0u);
    workgroupBarrier();
    let forward = bitcast<vec3f>(rows[params.cuts].xyz);
    for (var record = first(thread); record < params.fed + item_count(); record += stride(thread)) {
        if record < params.fed || (scratch[params.item_runs + record - params.fed] & ~IN_STRAND) < params.count {
            let position = bitcast<vec3f>(vec3u(pool[record * 8u], pool[record * 8u + 1u], pool[record * 8u + 2u]));
            var cut = 0u;
            while cut < params.cut_count && dot(position, forward) <= bitcast<f32>(listed(params.cuts + 1u, cut)) {
                cut++;
            }
            atomicAdd(&digit_counts[cut], 1u);
        }
    }
    workgroupBarrier();
    scratch[params.tiles + first(thread)] = atomicLoad(&digit_counts[thread.lane]);
}

// After the batches' own draws, writes one for each batch in each slab. It has as many groups as `count_behind`.
@compute @workgroup_size(LANES)
fn cut_draws(thread: Thread) {
    let batches = params.capacity;
    for (var draw = first(thread); draw < batches * (params.cut_count + 1u); draw += stride(thread)) {
        var slab = vec2u();
        for (var cut = 0u; cut <= draw / batches; cut++) {
            slab.x = slab.y;
            for (var group = 0u; group < thread.groups.x; group++) {
                slab.y += scratch[params.tiles + group * DIGITS + cut];
            }
        }
        let own = draw % batches * DRAW;
        let whole = scratch[own + 4u] - params.output + vec2u(0u, scratch[own + 1u]);
        write_draw(batches + draw, clamp(slab, whole.xx, whole.yy), whole);
    }
}
