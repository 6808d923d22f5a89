// How solids cut the cells. A face counts by the share of its area that is open (Ng, Min and Gibou
// 2009), so a slope is no staircase. A wall too thin for that closes the faces between the centres
// that it parts.

#include "flip/boundary.cl"

#if SOLIDS
// A face that lies in a solid's surface is closed. A distance field is less exact about that.
#define SKIN 0.002f
#define FIELD_SKIN 0.015f
// How near to a surface a path counts as meeting it, and its shortest stride.
#define TOUCH 0.05f
// A surface this far from a cell's centre has no part in the cell, or in the paths to its neighbours.
#define CLEAR (1.75f * CELL)

// Over the solids that have their bit set.
#define FOR_SOLIDS_IN(set, s) for (ulong left = (set), s; s = 63 - clz(left & -left), left != 0; left &= left - 1)

// The share of a rectangle that is under a plane. `wide` and `narrow` are its sides along the normal.
INLINE float share_under(float distance, float wide, float narrow) {
    float depth = clamp(0.5f * (wide + narrow) - distance, 0.0f, wide + narrow), near_end = fmin(depth, wide + narrow - depth);
    float part = (near_end < narrow ? 0.5f * near_end * near_end / narrow : near_end - 0.5f * narrow) / wide;
    return depth == near_end ? part : 1.0f - part;
}

INLINE float thickness_of(global const Solid* solid) {
    float4 size = solid->size;
    if (size.w > 0.0f) return size.w;
    return solid->shape == SHAPE_FIELD ? 1e6f : 2.0f * fmin(size.x, fmin(size.y, size.z));
}

// The sum of the curvatures, where it is known. A round surface falls away from its tangent plane, and
// a ball of eight spacings would otherwise gain 1.6 %.
INLINE float bend_of(global const Solid* solid, float4 surface) {
    if (solid->size.w > 0.0f || solid->shape == SHAPE_BOX || solid->shape == SHAPE_FIELD) return 0.0f;
    float along = dot(surface.xyz, rotated(solid->rotation, (float3)(0.0f, 1.0f, 0.0f)));
    return (solid->shape == SHAPE_SPHERE ? 2.0f : 1.0f - along * along) / fmax(solid->size.x, 1.0f);
}

// The share of a small box or rectangle that solids take up, and in y the one that takes most. Shares
// add up, so that solids which abut leave no crack.
static float2 solid_in(ulong near, global const Solid* solids, global const float* fields, float3 middle, float3 size) {
    float sum = 0.0f, most = 0.0f, owner = NO_SOLID;
    FOR_SOLIDS_IN(near, s) {
        if (!is_within(solids + s, middle, 1.0f)) continue;
        float4 surface = placed_surface(solids + s, fields, middle);
        float3 sides = fabs(surface.xyz) * size;
        float wide = fmax(fmax(sides.x, sides.y), fmax(sides.z, SKIN / 2.0f));
        float narrow = fmin(native_sqrt(fmax(dot(sides, sides) - wide * wide, 1e-8f)), wide);
        surface.w += bend_of(solids + s, surface) / 24.0f - (solids[s].shape == SHAPE_FIELD ? FIELD_SKIN : 0.0f);
        float share = share_under(surface.w - SKIN, wide, narrow) - share_under(surface.w + thickness_of(solids + s) + SKIN, wide, narrow);
        if (share > most) most = share, owner = s;
        sum += share;
    }
    return (float2)(fmin(sum, 1.0f), owner);
}

// In the middle of a thin wall a distance field has no normal. A centre there is moved to one side, and
// to the same one for each of its faces.
static float3 off_crease(global const Solid* solid, global const float* fields, float3 point) {
    float cell = solid->field_origin.w, best = outer_surface(solid, fields, point).w;
    if (solid->shape != SHAPE_FIELD || best > 0.5f * cell) return point;
    float3 moved = point;
#pragma unroll 1
    for (int side = 0; side < 6; side++) {
        float3 other = point + (side % 2 * 2 - 1) * fmin(1.5f * cell, 0.45f * CELL) * axis(side / 2);
        float distance = outer_surface(solid, fields, other).w;
        if (distance > best) best = distance, moved = other;
    }
    return moved;
}

// The normal where a path first runs into a solid, and in w how far along that is: negative if it
// doesn't. A surface that it only runs along, such as the floor beside a wall, doesn't count.
static float4 first_hit(global const Solid* solid, global const float* fields, float3 from, float3 to) {
    float length = norm(to - from) + 1e-6f;
#pragma unroll 1
    for (float gone = 0.0f; gone <= length;) {
        float4 surface = outer_surface(solid, fields, mix(from, to, gone / length));
        if (surface.w < TOUCH && dot(surface.xyz, to - from) < -0.02f * length) return (float4)(surface.xyz, gone / length);
        gone += fmax(fabs(surface.w), TOUCH);
    }
    return -1.0f;
}

// How far along a path it passes through the middle of a wall, from 0 to 1. Zero if it doesn't.
static float crossing_of(global const Solid* solid, global const float* fields, float3 from, float3 to) {
    from = to_own_frame(solid->origin, solid->rotation, from);
    float3 path = to_own_frame(solid->origin, solid->rotation, to) - from;
    float4 first = outer_surface(solid, fields, from), last = outer_surface(solid, fields, from + path);
    if (solid->size.w > 0.0f) {
        float2 sides = (float2)(first.w, last.w) + 0.5f * solid->size.w;
        return (sides.x < 0.0f) != (sides.y < 0.0f) ? fmax(sides.x / (sides.x - sides.y), 1e-3f) : 0.0f;
    }
    if (first.w + last.w > 1.01f * CELL || fmin(first.w, last.w) < -0.75f * CELL) return 0.0f;
    // The normal turns round between the way in and the way out.
    float3 start = off_crease(solid, fields, from), end = off_crease(solid, fields, from + path);
    float4 entry = first_hit(solid, fields, start, end);
    if (entry.w < 0.0f) return 0.0f;
    float4 exit = first_hit(solid, fields, end, start);
    if (exit.w < 0.0f || dot(entry.xyz, exit.xyz) > -0.3f) return 0.0f;
    return clamp(dot(mix(start, end, 0.5f * (entry.w + 1.0f - exit.w)) - from, path) / (CELL * CELL), 0.01f, 0.99f);
}

// Fills in the eighths and the faces of a `Cut`, and returns the apertures that are left.
INLINE float3 cut_cell(const World* world, global const Solid* solids, global const float* fields, int3 cell,
                       float3 aperture, Cut* cut) {
    float3 corner = convert_float3(cell) * CELL, size = tank_shares(world, cell), centre = centre_of(cell);
    ulong near = upsample(cut->last_near, cut->first_near);
#pragma unroll 1
    for (int k = 0; k < 8; k++) {
        float share = solid_in(near, solids, fields, corner + (convert_float3(octant(k)) + 0.5f) * size, size).x;
        uint byte = (uint)(255.0f * share + 0.5f) << 8 * (k & 3);
        cut->front_eighths |= k < 4 ? byte : 0;
        cut->back_eighths |= k < 4 ? 0 : byte;
    }
    float3 owners = NO_SOLID, crossings = 0.0f;
#pragma unroll 1
    for (int a = 0; a < 3; a++) {
        float3 quarter = with(size, a, 0.0f), across = quarter * axis((a + 1) % 3), along = quarter - across;
        float2 most = (float2)(0.0f, NO_SOLID);
        float open = 1.0f, crossing = 0.0f;
#pragma unroll 1
        for (int k = 0; k < 4; k++) {
            float3 middle = corner + ((k & 1) + 0.5f) * across + ((k >> 1) + 0.5f) * along;
            float2 taken = solid_in(near, solids, fields, middle, quarter);
            // Where a field's floor meets a wall its normal is a blend, and would open a way into the floor.
            for (float side = -0.5f; side < 1.0f && taken.x > 0.0f && taken.x < 1.0f && solids[(int)taken.y].shape == SHAPE_FIELD; side++) {
                if (solid_in(near, solids, fields, middle + side * axis(a), 1.0f).x > 0.97f) taken.x = 1.0f;
            }
            open -= 0.25f * taken.x;
            most = taken.x > most.x ? taken : most;
        }
        FOR_SOLIDS_IN(near, s) {
            if (is_within(solids + s, centre, CELL)) crossing = crossing_of(solids + s, fields, centre - CELL * axis(a), centre);
            if (crossing == 0.0f) continue;
            open = 0.0f, most.y = s;
            break;
        }
        aperture = with(aperture, a, ALONG(aperture, a) * (open < SLIVER ? 0.0f : open > 0.99f ? 1.0f : open));
        owners = with(owners, a, most.y);
        crossings = with(crossings, a, crossing);
    }
    cut->solids.xyz = convert_int3(owners);
    cut->crossings.xyz = crossings;
    return aperture;
}

INLINE void find_near(const World* world, global const Solid* solids, global const float* fields, float3 centre, Cut* cut) {
    ulong near = 1ul << cut->solids.w;
    for (uint s = 0; s < world->solids; s++) {
        bool is_other = s != cut->solids.w && is_within(solids + s, centre, CLEAR);
        if (is_other && placed_surface(solids + s, fields, centre).w < CLEAR) near |= 1ul << s;
    }
    cut->first_near = (uint)near, cut->last_near = (uint)(near >> 32);
}
#endif

// What the last step found. src/sim/flip/former_cuts.rs has the reason.
#define FORMER \
    int4 unchanged, global const uint* restrict former_slots, global const uint* restrict former_links, \
    global const float4* restrict former_apertures, global const Cut* restrict former_cuts

kernel void cut_cells(GRID, BOUNDARY, int4 finest, FORMER, global const float* restrict fields) {
    uint i = TILE + get_global_id(0);
    if (i >= cells) return;
    int3 cell = coordinates(corners, i);
    float3 aperture = 0.0f;
    FOR_AXES(a) aperture = with(aperture, a, tank_aperture(&world, cell, a, -1));
    Cut cut = { .nearest = (float4)(0.0f, 0.0f, 0.0f, 4.0f * CELL) };
#if SOLIDS
    // A tile with no room for cuts has no solid near.
    for (uint s = 0; s < world.solids && cut_index(links, i) >= TILE; s++) {
        if (!is_within(solids + s, centre_of(cell), cut.nearest.w + CELL)) continue;
        float4 surface = placed_surface(solids + s, fields, centre_of(cell));
        if (surface.w < cut.nearest.w) cut.nearest = surface, cut.solids.w = s;
    }
    if (cut.nearest.w < -CLEAR) {
        CUT(i) = (Cut){ .nearest = cut.nearest, .solids = cut.solids.wwww, .front_eighths = UINT_MAX, .back_eighths = UINT_MAX };
        aperture = 0.0f;
    } else if (is_cut(cut.nearest)) {
        find_near(&world, solids, fields, centre_of(cell), &cut);
        bool is_still = ((cut.first_near & ~unchanged.x) | (cut.last_near & ~unchanged.y)) == 0;
        uint j = is_still ? former_slots[tile_number(finest, cell >> 2)] * TILE + i % TILE : 0;
        global const Cut* former = j >= TILE && is_cut(former_apertures[j]) ? former_cuts + cut_index(former_links, j) : 0;
        if (former != 0 && former->first_near == cut.first_near && former->last_near == cut.last_near) {
            cut = *former, aperture = former_apertures[j].xyz;
        } else {
            aperture = cut_cell(&world, solids, fields, cell, aperture, &cut);
        }
        cut.crossings.w = 0.0f;
        FOR_SOLIDS_IN(BODIES ? upsample(cut.last_near, cut.first_near) : 0, s) cut.crossings.w += solids[s].is_body;
        CUT(i) = cut;
    }
#endif
    apertures[i] = (float4)(aperture, cut.nearest.w);
}
