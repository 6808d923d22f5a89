// The geometry of a nozzle, which every solver shares. These functions touch no buffer.

#include "common/math.cl"

// The offsets of a layer's particles from the nozzle's centre, and a count of those that had no room.
#define SITES global const float4* sites, global uint* refused

// How far outside the nozzle's pipe an offset from its centre is.
INLINE float distance_past_rim(const Nozzle* nozzle, float3 offset) {
    float2 across = fabs((float2)(dot(offset, nozzle->width.xyz), dot(offset, nozzle->height.xyz)));
    return nozzle->is_round ? length(across) - nozzle->width.w
                            : fmax(across.x - nozzle->width.w, across.y - nozzle->height.w);
}

// A point in the unit cube. The points of any run of ids are evenly spread.
INLINE float3 jitter(uint id) {
    return 0x1p-32f * convert_float3(r3_sequence(id));
}
