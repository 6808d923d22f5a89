// The maximum speed and pressure, which limit the next step (the CFL condition).
//
// Reads `velocity` and `neighbour_count`, and writes `status`.

#include "common/math.cl"

// A drop with fewer neighbours than this may go faster before it shortens the step.
#define STRAY_NEIGHBOURS 12
#define STRAY_SHARE 0.4f

// The bits of non-negative floats order as the floats do, and those of NaN come last of all.
kernel void measure_speed(global Status* status, global const uint* neighbour_count, global const float4* velocity) {
    local uint2 extremes[GROUP];
    uint i = get_global_id(0);
    uint2 most = 0;
    if (i < status->count) {
        float4 motion = velocity[i];
        float speed = norm(motion.xyz) * (neighbour_count[i] < STRAY_NEIGHBOURS ? STRAY_SHARE : 1.0f);
        most = as_uint2(fabs((float2)(speed, motion.w)));
    }
    extremes[get_local_id(0)] = most;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) != 0) return;
    for (uint k = 1; k < GROUP; k++) most = max(most, extremes[k]);
    atomic_max(&status->max_speed_bits, most.x);
    atomic_max(&status->max_pressure_bits, most.y);
}
