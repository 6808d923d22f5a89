// The state at a moment of the last step, in SI units, for those who draw it.

// Water, in kg/m³: the mass of one particle is this times a spacing cubed.
#define UNIT_DENSITY 1000.0f

// `blend` runs from 0, the start of the step, to 1, its end.
kernel void take_snapshot(NEIGHBOURHOOD, uint count, float blend, global const float4* restrict new_position,
                          global const float4* restrict old_velocity, global const float4* restrict velocity,
                          global const Crowding* restrict crowding, global const uint* restrict id,
                          global float4* restrict places, global float4* restrict motions, global float4* restrict studies) {
    uint i = get_global_id(0);
    if (i >= count) return;
    float4 here = position[i], motion = velocity[i];
    lanes3 gradients = ZERO_LANES3, curls = ZERO_LANES3;
    FOR_NEIGHBOURS(j, i) {
        Pairs pairs = pair_up(here.xyz, gather(position, j).xyz);
        gradients = plus_scaled(gradients, pairs.weight, pairs.offset);
        curls = plus_cross(curls, pairs.weight, pairs.offset, minus(gather(velocity, j).xyz, motion.xyz));
    }
    float density = crowding[i].density, spacing = world.spacing;
    // A flat surface has a gradient of a half. A lone drop has none, but it has no neighbours either.
    float loneliness = fmax((1.0f - density) / (1.0f - OWN_DENSITY), 1.0f - neighbour_count[i] / 8.0f);
    float exposure = clamp(fmax(norm(total3(gradients)), loneliness), 0.0f, 1.0f);

    here.w = fmax(here.w, 0.0f);
    places[i] = (float4)(mix(here.xyz, new_position[i].xyz, blend) * spacing, here.w);
    motions[i] = (float4)(mix(old_velocity[i].xyz, motion.xyz, blend) * spacing, exposure);
    studies[i] = (float4)(motion.w * UNIT_DENSITY * spacing * spacing,
                          density * MASS(material_of(materials, here)) * UNIT_DENSITY, norm(total3(curls)), as_float(id[i]));
}
