// Lights the spray, which is too fine for the voxels. Reads the diffuse particles, and writes OpenGL's vertices.

#include "picture/traced/resolve.cl"
#include "picture/traced/sunlight.cl"

// Marks the diffuse particles that are spray. There is one extra mark, which the prefix sum turns into the total.
kernel void mark_spray(
    WORLD, uint slots, global const uint* alive, global const float4* diffuse_positions, global uint* marks)
{
    World whole = GATHER_WORLD;
    uint i = get_global_id(0);
    if (i > slots) return;
    bool is_in_box = i < *alive && all(diffuse_positions[i].xyz <= params.box_max.xyz);
    marks[i] = is_in_box && airborne(&whole, diffuse_positions[i].xyz) > 0;
}

// Slots beyond the spray get a size of zero, for a GL that can't draw indirectly.
kernel void make_spray(
    WORLD, SUNLIGHT, ToneMapping mapping, uint slots, global const uint* offsets,
    global const float4* diffuse_positions, global const float4* diffuse_velocities, global Droplet* gl_droplets,
    global uint* gl_command)
{
    World whole = GATHER_WORLD;
    uint i = get_global_id(0), total = offsets[slots];
    if (i < COMMAND_WORDS) gl_command[i] = i == 0 ? total : i == 1;
    if (i >= slots) return;
    if (i >= total) gl_droplets[i].position = 0;
    if (offsets[i + 1] == offsets[i]) return;
    float4 position = diffuse_positions[i];
    float3 color = tone_map(mapping, 1.25f * scattered_light(&whole, shadow_depths, caustics, position.xyz));
    gl_droplets[offsets[i]] =
        (Droplet){position, diffuse_velocities[i], (float4)(color, airborne(&whole, position.xyz))};
}
