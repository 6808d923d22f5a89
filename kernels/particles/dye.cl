// Dye passes between particles that are near each other, the faster the more they slide past each
// other. That stands for the eddies smaller than a spacing (Smagorinsky 1963), so still water stays
// unmixed. Particles are sorted, so a short run of them holds neighbours for any solver.
//
// Reads `position` and `velocity`, and updates `dye`.

#include "common/materials.cl"

#define SMAGORINSKY_MIXING 0.1f
#define MIXING_REACH 2.0f

// What one particle gives, the other gets. The runs begin elsewhere in each step.
kernel void mix_dye(uint count, uint shift, float dt, global const float4* restrict position,
                    global const float4* restrict velocity, global float4* restrict dye) {
    uint start = get_global_id(0) * DYE_RUN;
    uint first = sub_sat(start, shift), end = min(start + DYE_RUN - shift, count);
    for (uint i = first; i < end; i++) {
        for (uint j = i + 1; j < end; j++) {
            float4 here = position[i], there = position[j];
            // Dye doesn't pass between different liquids.
            if (is_gone(here) || here.w != there.w) continue;
            float nearness = fmax(1.0f - norm(there.xyz - here.xyz) / MIXING_REACH, 0.0f);
            float relative_speed = norm(velocity[j].xyz - velocity[i].xyz);
            float4 passed = fmin(SMAGORINSKY_MIXING * nearness * relative_speed * dt, 0.25f) * (dye[j] - dye[i]);
            dye[i] += passed;
            dye[j] -= passed;
        }
    }
}
