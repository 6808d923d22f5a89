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

// A particle travels at `transport`, which is the same memory as `velocity` or as `new_position`.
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
    float3 there = here.xyz + world.drift * transport[i].xyz;
    // The clearance varies a little, since two particles pressed into one point of a corner would never part again.
    float clearance = CLEARANCE + 0.001f * (i % 8);
    float mass = MASS(material_of(materials, here));
    collide_with_tank(&world, ledger, mass, clearance, &there, &v);
    bool is_removed = false;
#if SOLIDS
    // Sliding along one solid can lead into another, so they and the tank take turns until none changes the
    // path. A particle that finds no way stays put, unless it is being crushed.
    uint obstacles = world.solids + 1;
    uint satisfied = 1;
    uint s = 0;
#pragma unroll 1
    for (uint turn = 0; satisfied < obstacles && turn < MOST_ROUNDS * obstacles; turn++) {
        float3 before = v;
        bool changed = s == world.solids
            ? collide_with_tank(&world, ledger, mass, clearance, &there, &v)
            : collide_with_solid(SAME_OBSTACLES, s, mass, here.xyz, &there, &v);
        if (world.keeps_ledger && changed && s < world.solids) {
            enter_push(ledger, FIRST_SOLID + s, BY_COLLISION, image_at(solids + s, there), mass * (before - v));
        }
        satisfied = changed ? 1 : satisfied + 1;
        s = s < world.solids ? s + 1 : 0;
    }
    if (satisfied < obstacles) {
        there = squeezed_out(&world, solids, fields, here.xyz);
        collide_with_tank(&world, ledger, mass, clearance, &there, &v);
    }
    is_removed = drain_at(&world, solids, fields, there) >= 0;
#endif
    there = wrapped(world.period, there);
    is_removed |= any(there < 0.0f) || any(there > world.tank_size.xyz);
    new_position[i] = (float4)(there, is_removed ? GONE : here.w);
    velocity[i] = (float4)(v, motion.w);
}
