// Walls that are too thin for a face's area to show them. One closes the face between two centres that it
// parts, or as much of the face as it reaches.

#include "flip/shares.cl"

// How near to a surface a path counts as meeting it, and its shortest stride.
#define TOUCH 0.05f
// Of the cosine between the normals on the two sides of a wall.
#define OPPOSED (-0.3f)
// A flow past a sharp edge narrows to π / (π + 2) of its opening (Kirchhoff 1869), which one face can't show.
#define CONTRACTION 0.611f

// In the middle of a thin wall a distance field has no normal, and a path along the wall could cross there
// unseen. So a centre is moved out of the wall, and to the same side for each of its faces.
static float3 out_of_wall(global const Solid* solid, global const float* fields, float3 point) {
    float cell = solid->field_origin.w, best = outer_surface(solid, fields, point).w;
    if (solid->shape != SHAPE_FIELD || best > fmax(0.5f * cell, 2.0f * TOUCH)) return point;
    float3 moved = point;
#pragma unroll 1
    for (int side = 0; side < 6; side++) {
        float3 other = point + (side % 2 * 2 - 1) * fmin(1.5f * cell, 0.45f * CELL) * axis(side / 2);
        float distance = outer_surface(solid, fields, other).w;
        if (distance > best) best = distance, moved = other;
    }
    return moved + fmax(2.0f * TOUCH - best, 0.0f) * outer_surface(solid, fields, moved).xyz;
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

// Whether a path that goes in and out of a solid only clips an edge of it. Then there is a way round, by a point
// where the two tangent planes meet. There is none for one that leaves a cup through its corner.
static bool has_way_round(global const Solid* solid, global const float* fields, float3 from, float3 to, float4 entry, float4 exit) {
    float cosine = dot(entry.xyz, exit.xyz);
    if (cosine < OPPOSED || cosine > -2.0f * OPPOSED) return cosine > 0.0f;
    float3 way_in = mix(from, to, entry.w), way_out = mix(to, from, exit.w), middle = 0.5f * (way_in + way_out);
    float2 heights = (float2)(dot(entry.xyz, way_in - middle), dot(exit.xyz, way_out - middle)) + 4.0f * TOUCH;
    float2 steps = (heights - cosine * heights.yx) / (1.0f - cosine * cosine);
    float3 round = middle + steps.x * entry.xyz + steps.y * exit.xyz;
    bool is_clear = true;
#pragma unroll 1
    for (int leg = 0; leg < 2; leg++) is_clear &= first_hit(solid, fields, leg ? to : from, round).w < 0.0f;
    return is_clear;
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
    float3 start = out_of_wall(solid, fields, from), end = out_of_wall(solid, fields, from + path);
    float4 entry = first_hit(solid, fields, start, end);
    if (entry.w < 0.0f) return 0.0f;
    float4 exit = first_hit(solid, fields, end, start);
    if (exit.w < 0.0f) return 0.0f;
    if (solid->shape == SHAPE_FIELD ? has_way_round(solid, fields, start, end, entry, exit) : dot(entry.xyz, exit.xyz) > OPPOSED) return 0.0f;
    return clamp(dot(mix(start, end, 0.5f * (entry.w + 1.0f - exit.w)) - from, path) / dot(path, path), 0.01f, 0.99f);
}

// The first of some solids that a line between two points passes through, and in x where, as `crossing_of`.
static float2 first_crossing(ulong near, global const Solid* solids, global const float* fields, float3 from, float3 to) {
    FOR_SOLIDS_IN(near, s) {
        float crossing = is_within(solids + s, to, CELL) ? crossing_of(solids + s, fields, from, to) : 0.0f;
        if (crossing > 0.0f) return (float2)(crossing, s);
    }
    return (float2)(0.0f, NO_SOLID);
}

// Whether a wall ends between the line from one centre to the next and a line beside that. One that only lies
// at a slant is crossed on the way from line to line, or the other line ends in a solid.
static bool is_past_edge(ulong near, global const Solid* solids, global const float* fields, float3 from, float3 to, float3 aside) {
#pragma unroll 1
    for (int end = 0; end < 2; end++) {
        float3 centre = end ? to : from;
        if (first_crossing(near, solids, fields, centre, centre + aside).x > 0.0f) return false;
        if (solid_in(near, solids, fields, centre + aside, (float3)(2.0f * TOUCH)).x > 0.0f) return false;
    }
    return true;
}

// The middle of a quarter of a cell's low face, from the cell's centre. `size` is the cell's share of the tank.
INLINE float3 to_quarter(float3 size, int a, int k) {
    return size * (((k & 1) + 0.5f) * axis((a + 1) % 3) + ((k >> 1) + 0.5f) * axis((a + 2) % 3)) - 1.0f;
}

// The share of that face which thin walls leave open, and in y one of them. `parted` is the centres' `first_crossing`.
INLINE float2 open_past_walls(ulong near, global const Solid* solids, global const float* fields, float3 centre, float3 size,
                              int a, float2 parted) {
    float3 behind = centre - CELL * axis(a);
    float2 wall = parted;
    int closed = 0;
#pragma unroll 1
    for (int k = 0; k < 4; k++) {
        float3 aside = with(to_quarter(size, a, k), a, 0.0f);
        float2 own = first_crossing(near, solids, fields, behind + aside, centre + aside);
        if ((own.x > 0.0f) == (parted.x > 0.0f) || !is_past_edge(near, solids, fields, behind, centre, aside)) own = parted;
        if (own.x > 0.0f) closed |= 1 << k, wall = own;
    }
    if (closed == 0 || closed == 15) return (float2)(closed == 0, wall.y);
    float open = 0.0f;
#pragma unroll 1
    for (int k = 0; k < 4; k++) {
        float3 middle = centre + with(to_quarter(size, a, k), a, (wall.x - 1.0f) * CELL);
        float taken = solid_in(near, solids, fields, middle, with(size, a, 0.0f)).x;
        open += 0.25f * (1.0f - (closed >> k & 1 ? fmax(taken, 0.5f) : fmin(taken, 0.5f)));
    }
    return (float2)(CONTRACTION * open, wall.y);
}
