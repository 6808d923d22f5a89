// The force of pressure and friction on one solid or on the tank, for a probe.
//
// Reads `position` and `velocity`, and adds the force and its moment to six `sums`.

#include "probes/probes.cl"
#include "solids/bodies.cl"
#include "sph/walls.cl"

kernel void sum_force(FLUID, global const float4* materials, OBSTACLES, int solid, float scale) {
    uint i = get_global_id(0);
    if (!IS_PARTICLE(i)) return;
    Walls walls = walls_among(&world, solids, fields, position[i].xyz, solid);
    if (walls.density == 0.0f) return;
    // Beside another wall the solver scales this one's term down.
    float others = walls_at(&world, solids, fields, position[i].xyz).density - walls.density;
    float share = solid == TANK ? 1.0f
                                : fmax(1.0f - EDGE_OVERLAP * others / (1.0f - EDGE_OVERLAP * walls.density), 0.0f);
    float4 motion = velocity[i];
    float4 material = material_of(materials, position[i]);
    float drag = wall_drag(&walls, material, motion.xyz);
    float3 push = scale * (share * motion.w * walls.gradient + drag * (motion.xyz - walls.velocity)
                           - peeling_force(&walls, MASS(material), motion));
    add_load(sums, position[i].xyz, push);
}
