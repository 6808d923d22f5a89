// The faces that a thin wall covers only in part, since its rim passes between the two centres. The line between
// those is compared with one through each quarter of the face.
//
// These functions read `solids` and `fields`, and write nothing.

#include "flip/crossings.cl"

// A flow past a sharp edge narrows to π / (π + 2) of its opening (Kirchhoff 1869), which one face can't show.
#define CONTRACTION 0.611f

INLINE bool is_in_solid(SolidList near, global const Solid* solids, global const float* fields, float3 point) {
    return solid_fraction(near, solids, fields, point, (float3)(2.0f * HIT_DISTANCE)).x > 0.0f;
}

// Whether a wall ends between the line from one centre to the next and a line beside that. One that only lies at a
// slant is crossed again on the way round from line to line. Where the other line ends in a solid, that way is half a
// cell longer, or else there is none.
static bool is_past_edge(SolidList near, global const Solid* solids, global const float* fields, float3 from, float3 to,
                         float3 aside, bool may_be_longer) {
#pragma unroll 1
    for (int end = 0; end < 2; end++) {
        float3 centre = end ? to : from;
        bool is_longer = is_in_solid(near, solids, fields, centre + aside);
        if (is_longer && !may_be_longer) return false;
        float3 onwards = (is_longer ? end - 0.5f : 0.0f) * (to - from);
#pragma unroll 1
        for (int line = 0; line < 2 && is_longer; line++) {
            float3 start = centre + line * aside;
            if (is_in_solid(near, solids, fields, start + onwards)) return false;
            if (first_crossing(near, solids, fields, start, start + onwards).x > 0.0f) return false;
        }
        if (first_crossing(near, solids, fields, centre + onwards, centre + onwards + aside).x > 0.0f) return false;
    }
    return true;
}

// Whether the line between two centres may pass a rim. A mesh's thickness is not known, but its normal turns round a
// rim. A body's mesh is left out, since its cells are cut anew in every step.
INLINE bool may_pass_rim(SolidList near, global const Solid* solids, global const float* fields, float3 from,
                         float3 to) {
    FOR_SOLIDS_IN(near, s) {
        if (thickness_of(solids + s) < CELL) return true;
        if (solids[s].shape != SHAPE_FIELD || solids[s].is_body) continue;
        float4 first = union_sdf(list_of(s), solids, fields, from), last = union_sdf(list_of(s), solids, fields, to);
        if (fmin(first.w, last.w) < 0.75f * CELL && dot(first.xyz, last.xyz) < FLAT_COSINE) return true;
    }
    return false;
}

// The middle of a quarter of a cell's low face, from the cell's centre. `size` is the cell's share of the tank.
INLINE float3 to_quarter(float3 size, int a, int k) {
    return size * (((k & 1) + 0.5f) * axis((a + 1) % 3) + ((k >> 1) + 0.5f) * axis((a + 2) % 3)) - 1.0f;
}

// The share of that face which thin walls leave open, and in y one of them. `centre_crossing` is the centres'
// `first_crossing`. Where `may_pass_rim` leaves a wall out, its faces can only be opened further, and so are not
// searched as hard.
INLINE float2 open_past_walls(SolidList near, global const Solid* solids, global const float* fields, float3 centre,
                              float3 size, int a, float2 centre_crossing, bool has_rim) {
    float3 behind = centre - CELL * axis(a);
    float2 wall = centre_crossing;
    int closed = 0;
#pragma unroll 1
    for (int k = 0; k < 4; k++) {
        float3 aside = with(to_quarter(size, a, k), a, 0.0f);
        float2 own = first_crossing(near, solids, fields, behind + aside, centre + aside);
        bool agrees = (own.x > 0.0f) == (centre_crossing.x > 0.0f);
        if (agrees || !is_past_edge(near, solids, fields, behind, centre, aside, has_rim)) own = centre_crossing;
        if (own.x > 0.0f) {
            closed |= 1 << k;
            wall = own;
        }
    }
    if (closed == 0 || closed == 15) return (float2)(closed == 0, wall.y);
    float open = 0.0f;
#pragma unroll 1
    for (int k = 0; k < 4; k++) {
        float3 middle = centre + with(to_quarter(size, a, k), a, (wall.x - 1.0f) * CELL);
        float covered = solid_fraction(near, solids, fields, middle, with(size, a, 0.0f)).x;
        open += 0.25f * (1.0f - (closed >> k & 1 ? fmax(covered, 0.5f) : fmin(covered, 0.5f)));
    }
    return (float2)(CONTRACTION * open, wall.y);
}
