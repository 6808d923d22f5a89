// Vorticity confinement (Fedkiw, Stam and Jensen 2001): spins up the eddies that coarse particles lose.
//
// `measure_curl` reads `velocity` and writes `curl`, from which `confine_vorticity` updates `velocity`.

#include "sph/neighbours.cl"

#define EDDY_GAIN 2.0f

// Stores the curl in xyz and its size in w.
kernel void measure_curl(NEIGHBOURHOOD, global const float4* restrict velocity, global float4* restrict curl) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    float3 here = position[i].xyz, own = velocity[i].xyz;
    lanes3 curls = ZERO_LANES3;
    FOR_NEIGHBOURS(j, i) {
        Pairs pairs = evaluate_kernel(here, gather(position, j).xyz);
        curls = plus_cross(curls, pairs.weight, pairs.offset, minus(gather(velocity, j).xyz, own));
    }
    float3 sum = total3(curls);
    curl[i] = (float4)(sum, norm(sum));
}

// `speed` is ε times a spacing a second: the acceleration for each unit of curl.
kernel void confine_vorticity(NEIGHBOURHOOD, float speed, global const float4* restrict curl,
                              global float4* restrict velocity) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    float3 here = position[i].xyz;
    float4 own = curl[i];
    lanes3 gradients = ZERO_LANES3;
    FOR_NEIGHBOURS(j, i) {
        Pairs pairs = evaluate_kernel(here, gather(position, j).xyz);
        gradients = plus_scaled(gradients, (gather(curl, j).w - own.w) * pairs.weight, pairs.offset);
    }
    // In proportion to the eddy's own rate, so that faint noise in calm water isn't fed.
    float3 acceleration = fmin(EDDY_GAIN * own.w, speed) * cross(direction(total3(gradients)), own.xyz);
    velocity[i] += (float4)(world.dt * acceleration, 0.0f);
}
