// The end of a step: moves the particles without letting them pass through anything.
//
// Reads `position` and `transport`. Writes `new_position`, corrects `velocity`, and adds the collisions' impulses to
// `impulses` and `ledger`.

#include "common/materials.cl"
#include "solids/collision.cl"
#include "solids/crush.cl"
#include "solids/drains.cl"
#include "solids/ledger.cl"

// As `stay_in_tank`, and enters the impulse on each wall in the ledger.
INLINE bool collide_with_tank(const World* world, global Sum* ledger, float mass, float clearance, float3* point,
                              float3* velocity) {
    float3 before = *velocity;
    bool is_moved = stay_in_tank(world, clearance, point, velocity);
    if (world->keeps_ledger && is_moved) {
        float3 lost = mass * (before - *velocity);
#pragma unroll 1
        for (int a = 0; a < 3; a++) {
            float3 part = lost * (float3)(a == 0, a == 1, a == 2);
            enter_push(ledger, wall_facing(part), BY_COLLISION, *point, part);
        }
    }
    return is_moved;
}

// A particle travels at `transport`, which is the same memory as `velocity` or as `new_position`. With a grid, no
// solid was nearer to it than the w of that.
kernel void advect(const World world, uint count, OBSTACLES, global const float4* restrict materials,
                   global const float4* restrict position, global const float4* transport, global float4* velocity,
                   global float4* new_position, global Sum* ledger) {
    uint i = get_global_id(0);
    if (i >= count) return;
    float4 here = position[i], motion = velocity[i];
    if (is_gone(here)) {
        new_position[i] = here;
        return;
    }
    float3 v = motion.xyz;
    float4 travel = transport[i];
    float3 there = here.xyz + world.drift * travel.xyz;
    // The clearance varies a little, since two particles pressed into one point of a corner would never part again.
    float clearance = CLEARANCE + 0.001f * (i % 8);
    float mass = MASS(material_of(materials, here));
    collide_with_tank(&world, ledger, mass, clearance, &there, &v);
    bool is_removed = false;
#if SOLIDS
    // Sliding along one solid can lead into another, so they and the tank take turns until none changes the
    // path. A particle that finds no way stays put, unless it is being crushed.
    int last_to_change = TANK, last_wall = TANK;
    bool is_settled = false;
#pragma unroll 1
    for (int round = 0; round < MOST_ROUNDS && !is_settled; round++) {
        float reach = 2.0f * CLEARANCE + norm(there - here.xyz);
        Search near = search_near(fields, here.xyz, reach);
#pragma unroll 1
        while (find_next(&near) && !(is_settled = near.item == last_to_change)) {
            if (HAS_GRID && travel.w > reach && is_still(solids + near.item)) continue;
            float3 before = v;
            if (!collide_with_solid(SAME_OBSTACLES, near.item, mass, here.xyz, &there, &v)) continue;
            last_to_change = near.item;
            if (!solids[near.item].is_body) last_wall = near.item;
            if (!world.keeps_ledger) continue;
            float3 point = image_at(solids + near.item, there);
            enter_push(ledger, FIRST_SOLID + near.item, BY_COLLISION, point, mass * (before - v));
        }
        is_settled |= last_to_change == TANK;
        if (!is_settled && collide_with_tank(&world, ledger, mass, clearance, &there, &v)) last_to_change = TANK;
    }
    if (!is_settled) {
        there = squeezed_out(&world, solids, fields, here.xyz);
        // Jammed in a wedge, it would otherwise gather speed from every step's pressure, and never move.
        if (HAS_GRID && last_wall != TANK && all(there == here.xyz)) {
            float3 lost = v - velocity_at(solids + last_wall, there);
            float3 point = image_at(solids + last_wall, there);
            if (world.keeps_ledger) enter_push(ledger, FIRST_SOLID + last_wall, BY_COLLISION, point, mass * lost);
            v -= lost;
        }
        collide_with_tank(&world, ledger, mass, clearance, &there, &v);
    }
    is_removed = drain_at(&world, solids, fields, there) >= 0;
#endif
    there = wrapped(world.period, there);
    is_removed |= any(there < 0.0f) || any(there > world.tank_size.xyz);
    new_position[i] = (float4)(there, is_removed ? GONE : here.w);
    velocity[i] = (float4)(v, motion.w);
}
