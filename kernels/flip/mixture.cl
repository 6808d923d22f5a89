// The grid moves all the particles in a cell alike, so liquids that are mixed more finely than that
// would never part. A particle is a drop, though, and rises or sinks at about √(g d Δρ/ρ) through
// another liquid. Only pairs that are the wrong way up count, so layers that have parted lie still.
//
// This function reads `mixtures` and the particles nearby, and returns the drop's velocity through the mixture.

#include "common/materials.cl"
#include "flip/grid.cl"

INLINE float3 drift_velocity(const World* world, const Flow* flow, global const uint* links, int4 finest,
                             global const uint* slots, global const float4* materials, global const float4* mixtures,
                             global const uint* cell_start, global const float4* position, float4 here) {
    int3 cell = cell_at(world, here.xyz);
    uint own_cell = slots[tile_number(finest, cell >> 2)] * TILE + index_in_tile(cell);
    float4 own = material_of(materials, here), around = mixtures[own_cell];
    if (fabs(MASS(around) - MASS(own)) < 1e-4f * MASS(own)) return 0.0f;

    int3 towards = here.xyz < centre_of(cell) ? (int3)(-1) : (int3)(1);
    float sinking = 0.0f;
    for (int k = 0; k < 8; k++) {
        uint near = offset_cell(links, own_cell, towards * octant(k));
        for (uint j = cell_start[near]; j < cell_start[near + 1]; j++) {
            float3 offset = here.xyz - image_near(world->period, position[j].xyz, here.xyz);
            float other = MASS(material_of(materials, position[j]));
            float contrast = (MASS(own) - other) / fmax(MASS(own), other);
            // How far the heavier one is on top. Two that are side by side have not yet separated, and count a little.
            float inversion = clamp(sign(contrast) * dot(offset, flow->up.xyz) + 0.3f, 0.0f, 1.0f);
            float signed_root = contrast * native_rsqrt(fabs(contrast) + 1e-9f);
            float nearness = fmax(1.0f - dot(offset, offset) / 3.0f, 0.0f);
            sinking += signed_root * inversion * nearness;
        }
    }
    // Stokes's law holds a drop back in a thick liquid.
    float drop_speed = native_sqrt(flow->up.w);
    float kinematic = VISCOSITY(around) / MASS(around);
    float speed = clamp(sinking, -1.0f, 1.0f) * drop_speed * drop_speed / (drop_speed + 12.0f * kinematic + 1e-9f);
    return -clamp(speed, -0.5f / world->dt, 0.5f / world->dt) * flow->up.xyz;
}
