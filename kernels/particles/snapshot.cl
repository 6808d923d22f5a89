// The state at a moment of the last step, in SI units, for those who draw it.
//
// Reads the old and new positions and velocities. Writes `positions`, `velocities` and `quantities`.

#include "common/materials.cl"
#include "common/periodic.cl"
#include "particles/moment.cl"

#define SNAPSHOT \
    uint count, Moment moment, global const float4* old_position, global const float4* new_position, \
    global const float4* old_velocity, global const float4* velocity, global const uint* id, \
    global float4* restrict positions, global float4* restrict velocities, global float4* restrict quantities

#define SAME_SNAPSHOT \
    count, moment, old_position, new_position, old_velocity, velocity, id, positions, velocities, quantities

// The solver supplies the density, over that at rest, and the exposure and vorticity.
INLINE void store_snapshot(SNAPSHOT, uint i, const World* world, global const float4* materials, float density,
                           float exposure, float vorticity) {
    float spacing = world->spacing;
    float4 here = old_position[i], motion = velocity[i];
    here.w = fmax(here.w, 0.0f);
    float3 there = image_near(world->period, new_position[i].xyz, here.xyz);
    positions[i] = (float4)(wrapped(world->period, mix(here.xyz, there, moment.blend)) * spacing, here.w);
    velocities[i] = (float4)(velocity_at_moment(moment, old_velocity[i].xyz, motion.xyz) * spacing, exposure);
    quantities[i] = (float4)(motion.w * WATER_DENSITY * spacing * spacing,
                             density * MASS(material_of(materials, here)) * WATER_DENSITY, vorticity, as_float(id[i]));
}
