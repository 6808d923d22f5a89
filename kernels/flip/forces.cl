// The forces that act on each particle by itself. They come before the transfer, so that spray, which
// the grid hardly sees, gets them exactly.

#include "common/forces.cl"
#include "common/materials.cl"
#include "flip/walls.cl"

// τ = ρ C u², by the law of the wall some 200 wall units out, which is where the first layer of particles
// is in a bore on a laboratory's scale.
#define TURBULENT_FRICTION 0.003f

// The velocity that a wall takes from a particle in a step. A thick liquid has its shear on the grid.
INLINE float3 lost_to_friction(const World* world, const Flow* flow, global const Solid* solids, const Wall* wall,
                               float4 material, float3 velocity) {
    float3 slip = slip_along(wall, velocity);
    float laminar = flow->is_thick ? 0.0f : VISCOSITY(material) / MASS(material) / (0.5f * WALL_LAYER);
    float rate = FRICTION(material) * (TURBULENT_FRICTION * norm(slip) + laminar) / WALL_LAYER;
    float share = rate * world->dt / (1.0f + rate * world->dt);
    return share * share_bearable(solids, wall->solid, share * MASS(material)) * slip;
}

kernel void accelerate(const World world, const Flow flow, uint count, OBSTACLES, global const float4* restrict materials,
                       global const ForceField* restrict force_fields, global const float4* restrict position,
                       global const float4* restrict old_velocity, global float4* restrict velocity, global Sum* ledger) {
    uint i = get_global_id(0);
    if (i >= count) return;
    float4 here = position[i], motion = old_velocity[i];
    float3 v = motion.xyz;
    Wall wall = nearest_wall(&world, solids, fields, here.xyz, WALL_LAYER);
    if (wall.gap < 0.0f) {
        // A solid was put down on it, and carries it until it has been eased out.
        v = wall.velocity;
    } else if (wall.gap < WALL_LAYER) {
        float4 material = material_of(materials, here);
        float3 lost = lost_to_friction(&world, &flow, solids, &wall, material, v);
        push_solid(solids, TO_BODIES, impulses, wall.solid, here.xyz, MASS(material) * lost);
        enter_friction(&world, ledger, &wall, here.xyz, MASS(material) * lost);
        v -= lost;
    }
    velocity[i] = (float4)(v + world.dt * external_acceleration(&world, force_fields, here.xyz, v), motion.w);
}
