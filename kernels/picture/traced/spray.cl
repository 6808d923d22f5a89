// Lights the drops that are too fine for the voxels: the spray among the diffuse particles, and after them the liquid's
// own particles that the surface has left out. Reads those, and writes OpenGL's vertices.

#include "picture/traced/lens.cl"
#include "picture/traced/lighting.cl"
#include "picture/world/tone.cl"

#define DROPS \
    uint slots, uint strays, global const uint* alive, global const float4* diffuse_positions, \
    global const float4* diffuse_velocities, global const uint* visible, global const float4* positions, \
    global const float4* velocities

// Marks those that are in the air. There is one extra mark, which the prefix sum turns into the total.
kernel void mark_spray(WORLD, DROPS, global uint* marks)
{
    World whole = GATHER_WORLD;
    uint i = get_global_id(0);
    if (i > slots + strays) return;
    marks[i] = 0;
    if (i == slots + strays || (i < slots && i >= *alive)) return;
    float3 p = i < slots ? diffuse_positions[i].xyz : positions[visible[i - slots]].xyz;
    marks[i] = all(p <= params.box_max.xyz) && airborne(&whole, p) > 0;
}

// `size` is the radius of a diffuse particle of size one. Slots beyond the spray get a radius of zero, for a GL that
// can't draw indirectly.
kernel void make_spray(
    WORLD, SUNLIGHT, DROPS, Film film, Lens lens, float size, global const float4* first_hits,
    global const uint* offsets, global Droplet* gl_droplets, global uint* gl_command)
{
    World whole = GATHER_WORLD;
    uint i = get_global_id(0), total = offsets[slots + strays];
    if (i < COMMAND_WORDS) gl_command[i] = i == 0 ? total : i == 1;
    if (i >= slots + strays) return;
    if (i >= total) gl_droplets[i].position = 0;
    if (offsets[i + 1] == offsets[i]) return;
    bool is_stray = i >= slots;
    float4 position = is_stray ? positions[visible[i - slots]] : diffuse_positions[i];
    float4 velocity = is_stray ? velocities[visible[i - slots]] : diffuse_velocities[i];
    position.w = is_stray ? 0.5f * params.spacing : size * position.w * position.w;

    // A drop of a cloudy liquid has its colour.
    float4 own = optics_at(&whole, position.xyz);
    float3 albedo = mix(diffuse_albedo(own), (float3)(1.25f), native_exp(-own.w * params.spacing));
    float3 color = tone_map(film, albedo * foam_light(&whole, shadow_depths, caustics, position.xyz));
    // Drops are not refracted, so they fade out behind the liquid. A thin sheet only dims them.
    float3 at = projected(lens, position.xyz);
    int pixel = pixel_under(lens, at);
    float seen = pixel < 0 ? 1 : ease(3 * params.spacing, 0.0f, at.z - first_hits[pixel].w);
    // A particle that is larger than any real drop stands for a mist.
    if (is_stray) seen *= clamp(0.005f / params.spacing, 0.12f, 0.6f);
    gl_droplets[offsets[i]] = (Droplet){position, velocity, (float4)(color, seen * airborne(&whole, position.xyz))};
}
