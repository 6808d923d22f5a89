// Counts the particles in a slab, which gives the level at an inlet.
//
// Reads `position`, and adds to `found`.

#include "common/materials.cl"

// The slab begins where dot(position, plane.xyz) + plane.w is zero.
kernel void count_in_slab(uint count, global const float4* position, float4 plane, float thickness,
                          global uint* found) {
    uint i = get_global_id(0);
    if (i >= count || is_gone(position[i])) return;
    float depth = dot(position[i].xyz, plane.xyz) + plane.w;
    if (depth >= 0.0f && depth < thickness) atomic_inc(found);
}
