// The particles as vertices, for a program that draws them itself. Reads both ends of the last step, and
// writes each particle's position in metres and its speed in m/s.

#include "common/materials.cl"
#include "particles/moment.cl"

kernel void write_vertices(uint count, Moment moment, float spacing, global const float4* old_position,
                           global const float4* position, global const float4* old_velocity,
                           global const float4* velocity, global float4* restrict vertices) {
    uint i = get_global_id(0);
    if (i >= count) return;
    float3 place = mix(old_position[i].xyz, position[i].xyz, moment.blend);
    float speed = norm(velocity_at_moment(moment, old_velocity[i].xyz, velocity[i].xyz));
    vertices[i] = (float4)(place * spacing, is_gone(position[i]) ? -1.0f : speed * spacing);
}
