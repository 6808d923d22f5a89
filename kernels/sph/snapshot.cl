// What a snapshot needs from the neighbours: each particle's density, exposure to the air and vorticity.
//
// Reads the particles, `densities` and the neighbour lists, and writes through particles/snapshot.cl.

#include "particles/snapshot.cl"
#include "sph/neighbours.cl"

kernel void take_snapshot(NEIGHBOURHOOD, SNAPSHOT, global const Density* restrict densities) {
    uint i = get_global_id(0);
    if (i >= count) return;
    float4 here = position[i], motion = velocity[i];
    lanes3 gradients = ZERO_LANES3, curls = ZERO_LANES3;
    FOR_NEIGHBOURS(j, i) {
        Pairs pairs = evaluate_kernel(here.xyz, gather(position, j).xyz);
        gradients = plus_scaled(gradients, pairs.weight, pairs.offset);
        curls = plus_cross(curls, pairs.weight, pairs.offset, minus(gather(velocity, j).xyz, motion.xyz));
    }
    float density = densities[i].value;
    // A flat surface has a gradient of a half. A lone drop has none, but it has no neighbours either.
    float isolation = fmax((1.0f - density) / (1.0f - OWN_DENSITY), 1.0f - neighbour_count[i] / 8.0f);
    float exposure = clamp(fmax(norm(total3(gradients)), isolation), 0.0f, 1.0f);
    store_snapshot(SAME_SNAPSHOT, i, &world, materials, density, exposure, norm(total3(curls)));
}
