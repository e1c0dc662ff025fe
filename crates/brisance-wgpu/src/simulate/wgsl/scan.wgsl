// Prefix sums. Every lane of a group must make these calls together.

const RAKES = 16u;
const RAKE = LANES / RAKES;

var<workgroup> running: array<u32, LANES>;
var<workgroup> rake_totals: array<u32, RAKES>;
var<workgroup> agreed: u32;

// The first lane's value, in a form that loops with barriers may depend on.
fn agree(lane: u32, value: u32) -> u32 {
    if lane == 0u {
        agreed = value;
    }
    return workgroupUniformLoad(&agreed);
}

struct Sums {
    through: u32,
    total: u32,
}

fn scan_lanes(lane: u32, value: u32) -> Sums {
    workgroupBarrier();
    running[lane] = value;
    workgroupBarrier();
    if lane < RAKES {
        var sum = 0u;
        for (var at = lane * RAKE; at < (lane + 1u) * RAKE; at++) {
            sum = add_saturating(sum, running[at]);
            running[at] = sum;
        }
        rake_totals[lane] = sum;
    }
    workgroupBarrier();
    var sums = Sums(0u, 0u);
    for (var rake = 0u; rake < RAKES; rake++) {
        sums.through = select(sums.through, add_saturating(sums.total, running[lane]), rake == lane / RAKE);
        sums.total = add_saturating(sums.total, rake_totals[rake]);
    }
    return sums;
}

// The first half of a prefix sum. `scratch` has room for whole tiles.
fn scan_tile(index: u32, value: u32) {
    let sums = scan_lanes(index % LANES, value);
    scratch[index] = sums.through;
    if index % LANES == 0u {
        scratch[params.tiles + index / LANES] = sums.total;
    }
}

// The second half, for a single group. Returns the sum of all `count` values.
fn scan_tile_totals(lane: u32, count: u32) -> u32 {
    let tiles = (count + LANES - 1u) / LANES;
    let share = (tiles + LANES - 1u) / LANES;
    let end = min((lane + 1u) * share, tiles);
    var own = 0u;
    for (var tile = lane * share; tile < end; tile++) {
        own = add_saturating(own, scratch[params.tiles + tile]);
    }
    let total = scan_lanes(lane, own).total;
    var before = 0u;
    for (var rake = 0u; rake < lane / RAKE; rake++) {
        before = add_saturating(before, rake_totals[rake]);
    }
    if lane % RAKE != 0u {
        before = add_saturating(before, running[lane - 1u]);
    }
    for (var tile = lane * share; tile < end; tile++) {
        let tile_total = scratch[params.tiles + tile];
        scratch[params.tiles + tile] = before;
        before = add_saturating(before, tile_total);
    }
    return total;
}
