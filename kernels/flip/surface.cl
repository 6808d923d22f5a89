// Which cells are wet, and how deep. The fill alone would misjudge slivers between walls, holes that
// particles leave by chance, and water that should let go of a ceiling.

#include "flip/boundary.cl"
#include "flip/liquid.cl"

// With this much liquid in and beside it, a cell is under water whatever its own fill.
#define SURELY_WET 0.6f
// Suction counts from the head of this many cells, and from what would stop this share of the speed.
#define SUCTION_DEPTH 0.5f
#define SUCTION_NOISE 0.025f
// How far air creeps along a ceiling in a step, in cells.
#define VENT_REACH 8
// The widest hole, in cells, and how far from a solid one counts as a part of its wake.
#define HOLE_REACH 16
#define WAKE_REACH (3.5f * CELL)
// A cell is in a gap if less than this of its tent is open.
#define NARROW 0.7f

// Whether air can get here along a level line, against a flow that is not too fast. A siphon's crest
// has no such line, and so keeps its suction.
INLINE bool is_near_air(global const uint* links, global const float4* apertures, global const float4* weights,
                        global const float2* fills, uint i, float4 up, float3 velocity, float viscosity) {
    // In a thick liquid it creeps at a film's speed, g h² / 3ν, and not at √(g h).
    int most = VENT_REACH * fmin(native_sqrt(up.w * CELL) * CELL / (3.0f * viscosity + 1e-9f), 1.0f);
    FOR_AXES(a) FOR_SIDES(s) {
        if (fabs(ALONG(up, a)) > 0.75f) continue;
        int reach = s * ALONG(velocity, a) > native_sqrt(up.w * CELL) ? min(most, 1) : most;
        for (uint j = i; reach > 0; reach--) {
            uint next = beside(links, j, a, s);
            if (ALONG(apertures[s < 0 ? j : next], a) == 0.0f) break;
            j = next;
            if (weights[j].w < 0.25f * (1.0f - fills[j].x)) return true;
        }
    }
    return false;
}

// Whether liquid or a wall is in the way on every side. Above, a wall counts only if `may_be_roofed`.
INLINE bool is_enclosed(global const uint* links, global const float4* apertures, global const float4* weights,
                        global const float2* fills, uint i, float3 up, bool may_be_roofed) {
#pragma unroll 1
    for (int side = 0; side < 6; side++) {
        int a = (side / 2 + 1) % 3, s = 1 - side % 2 * 2;
        for (uint j = i, gone = 0;; gone++) {
            uint next = beside(links, j, a, s);
            if (ALONG(apertures[s < 0 ? j : next], a) == 0.0f && (s < 0 || next >= TILE)) {
                if (!may_be_roofed && s * ALONG(up, a) > 0.5f) return false;
                break;
            }
            if (weights[next].w > 0.5f * (1.0f - fills[next].x)) break;
            if (gone == HOLE_REACH || next < TILE) return false;
            j = next;
        }
    }
    return true;
}

// Whether a cell is between a body and a side of the tank, where a gap opens faster than particles fill it.
INLINE bool is_behind_body(const World* world, global const int4* corners, global const uint* links, BOUNDARY, uint i) {
    if (!BODIES || !is_cut(apertures[i]) || !solids[CUT(i).solids.w].is_body) return false;
    FOR_AXES(a) FOR_SIDES(s) {
        if (s * ALONG(CUT(i).nearest, a) > 0.7f && tank_aperture(world, coordinates(corners, i), a, s) == 0.0f) return true;
    }
    return false;
}

kernel void find_surface(GRID, BOUNDARY, LIQUID, global const float4* restrict transferred,
                         global const float2* restrict pressures) {
    uint i = TILE + get_global_id(0);
    if (i >= cells) return;
    float4 weight = weights[i], aperture = apertures[i];
    float2 own = fills[i];
    float open = 1.0f - own.x, area = 0.0f;
    // The liquid and the room for it, and the levels that the neighbours imply, with their weight.
    float2 pooled = (float2)(weight.w, open), implied = 0.0f;
    float3 walls = 0.0f;
    float pooled_pressure = weight.w * pressures[i].x;
    FOR_AXES(a) FOR_SIDES(s) {
        uint j = beside(links, i, a, s);
        float share = s < 0 ? ALONG(aperture, a) : ALONG(apertures[j], a);
        walls -= s * share * axis(a);
        if (share == 0.0f) continue;
        float2 other = fills[j];
        float room = 1.0f - other.x;
        area += share;
        pooled += (float2)(weights[j].w, room);
        pooled_pressure += weights[j].w * pressures[j].x;
        implied += room * room * (float2)(other.y + s * ALONG(flow.up, a), 1.0f);
    }
    float level = mix(implied.x / fmax(implied.y, 1e-9f), own.y, smoothstep(0.15f, 0.45f, open));
    // A wall can put the centre under the level of a surface that isn't there.
    float pooled_fill = pooled.x / fmax(pooled.y, 1e-3f);
    level = fmin(level, 16.0f * fmax(weight.w / fmax(open, 1e-3f), pooled_fill));
    if (pooled_fill > SURELY_WET) level = fmax(level, 1.0f + depth_of(pooled_fill));
    // Air doesn't come from nowhere: a hole is no surface under suction, behind a body, or submerged beside a solid.
    float suction = -pooled_pressure / fmax(pooled.x, 1e-3f) / MASS(MATERIAL_IN(i));
    float usual = SUCTION_DEPTH * flow.acceleration * world.dt + SUCTION_NOISE * norm(transferred[i].xyz);
    bool is_in_wake = aperture.w < WAKE_REACH && flow.up.w > 0.0f;
    bool is_sucked = suction > usual && pooled_fill > 0.02f;
    bool is_roofed = is_sucked || (open < NARROW && is_behind_body(&world, corners, links, SAME_BOUNDARY, i));
    if (level < 2.0f && area > 0.0f && (is_roofed || is_in_wake)) {
        if (is_enclosed(links, apertures, weights, fills, i, flow.up.xyz, is_roofed)) level = 2.0f;
    }

    // Water that hangs from a ceiling with no pressure, and is pulled away, is let go as if it were air.
    float3 up = flow.up.xyz;
    float fall = flow.up.w * world.dt;
    if (is_wet(level) && dot(walls, up) > 0.3f && pressures[i].x < 0.05f * MASS(MATERIAL_IN(i)) * fall) {
        int3 cell = coordinates(corners, i);
        float3 velocity = transferred[i].xyz, lid = 0.0f;
        FOR_AXES(a) FOR_SIDES(s) lid -= s * tank_aperture(&world, cell, a, s) * axis(a);
        bool is_lid = dot(lid, up) > 0.3f;
        if (!is_lid && is_cut(aperture)) velocity -= solid_velocity(solids, impulses, CUT(i).solids.w, centre_of(cell));
        bool is_leaving = -dot(velocity, up) > 0.5f * fall;
        float viscosity = VISCOSITY(MATERIAL_IN(i)) / MASS(MATERIAL_IN(i));
        if (is_leaving && (is_lid || is_near_air(links, apertures, weights, fills, i, flow.up, velocity, viscosity))) level = 1.0f;
    }
    levels[i] = area > 0.0f ? clamp(level, 0.0f, 2.0f) : 0.0f;
}
