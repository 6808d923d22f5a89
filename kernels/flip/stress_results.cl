// Hands the stress solve's results on: to the second pressure solve, to the particles, and to the walls.
//
// Reads STRESSES and the laws. Writes `driven` and `firmness`, and adds the walls' share to `sums`.

#include "flip/coupling.cl"
#include "flip/rheology.cl"
#include "flip/samples.cl"
#include "flip/wall_drag.cl"

// `driven` gets `undriven` plus the change that the stresses made. firmness.cl describes `firmness`.
kernel void drive_by_stresses(GRID, STRESSES, global const Blend* restrict blends,
                              global const float4* restrict cell_laws, global const float4* restrict samples,
                              global const float4* undriven, global float4* driven, global float4* restrict firmness) {
    uint i = TILE + get_global_id(0);
    if (i >= cells) return;
    float3 change = 0.0f;
    FOR_AXES(a) {
        if (ALONG(masses[i], a) == 0.0f) continue;
        change = with(change, a, ALONG(velocities[i], a) - samples[sample_index(i / TILE, a, place_in_tile(i))].x);
    }
    driven[i] = undriven[i] + (float4)(change, 0.0f);
    float4 law = cell_laws[i];
    // Grains that are mostly water must go on settling.
    bool is_firm = law.x > TOKEN_STRENGTH || is_mostly_grains(blends[i].grains);
    float grip = is_firm ? 1.0f + fmin(law.x / (world.acceleration * world.dt + 1e-9f), 1.0f) : 0.0f;
    firmness[i] = (float4)(-mean_tension(normals[i].xyz, normal_weights[i].xyz), law.w, grip,
                           normals[i].w * world.dt / CELL);
}

// Gives the walls the reaction to what they did to the liquid.
kernel void drag_solids(GRID, BOUNDARY, STRESSES, PUSHED) {
    uint i = TILE + get_global_id(0);
    if (i >= cells || masses[i].w != WALL_CELL || (apertures[i].w > 2.0f * CELL && cause == TO_BODIES)) return;
    int3 cell = coordinates(corners, i);
    float3 centre = centre_of(cell);
    global const WallStress* wall = walls + i;
#pragma unroll 1
    for (int a = 0; a < 3; a++) {
        float3 drag = CELL_VOLUME * wall->felt_drag.xyz * axis(a);
        float3 normal = CELL_VOLUME * wall->felt_normal.xyz * axis(a);
        float nearness = 0.0f;
        FOR_FACE_SIDES(a, b, s) nearness += wall_beside(&world, corners, links, SAME_BOUNDARY, i, a, b, s).nearness;
        FOR_FACE_SIDES(a, b, s) {
            WallSide beside = wall_beside(&world, corners, links, SAME_BOUNDARY, i, a, b, s);
            if (beside.nearness == 0.0f) continue;
            float3 impulse = beside.nearness / nearness * drag;
            if (beside.solid == NO_SOLID && cause != TO_BODIES) {
                enter_push(sums, wall_party(b, s), cause, centre, impulse);
            }
            push_solid(solids, cause, sums, beside.solid, centre, impulse);
        }
        for (int s = -1; s <= 1; s += 2) {
            BlockedArea part = blocked_area(&world, links, apertures, cuts, i, cell, a, s);
            push_solid(solids, cause, sums, part.solid, centre, -part.area * normal);
            if (cause == TO_BODIES || tank_aperture(&world, cell, a, s) > 0.0f) continue;
            enter_push(sums, wall_party(a, s), cause, centre, -s * tank_aperture(&world, cell, a, -s) * normal);
        }
    }
}
