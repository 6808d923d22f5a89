// Water between grains. Its pressure spreads from the liquid around them as in Darcy's law, up to a water table that
// is found with it (Alt 1980). It only weakens the grains: no liquid is taken from the particles.
//
// Reads `blends`, the boundary and STRESSES. Updates `pores`, and the particles' `wetness`.

#include "flip/rheology.cl"

// The time in which grains that are out of the water look dry again, in seconds.
#define DRYING_TIME 120.0f

INLINE bool is_open_water(global const Blend* blend) {
    return blend->count > 0.0f && !is_mostly_grains(blend->grains);
}

// One sweep of Jacobi's iteration.
kernel void seep_into_pores(GRID, BOUNDARY, LIQUID, STRESSES, global const Blend* restrict blends,
                            global const float* restrict pores, global float* restrict next) {
    uint i = TILE + get_global_id(0);
    if (i >= cells) return;
    float head = flow.up.w * world.dt, pore = 0.0f;
    if (is_open_water(blends + i)) {
        float pressure = shear_weights[i].w - mean_tension(normals[i].xyz, normal_weights[i].xyz);
        pore = is_wet(level_set[i]) ? fmax(pressure, head) : 0.0f;
    } else if (blends[i].count > 0.0f) {
        float inflow = 0.0f, diagonal = 1e-9f;
        FOR_AXES(a) FOR_SIDES(s) {
            uint j = neighbour(links, i, a, s);
            float area = ALONG(apertures[s < 0 ? i : j], a), rise = s * ALONG(flow.up, a);
            inflow += area * (pores[j] - pores[i] + rise * fmin(pores[rise > 0.0f ? j : i], head));
            diagonal += area * (1.0f + fmax(-rise, 0.0f));
        }
        pore = fmax(pores[i] + inflow / diagonal, 0.0f);
    }
    next[i] = pore;
}

kernel void wet_grains(const World world, const Flow flow, int4 finest, global const uint* restrict slots, uint count,
                       global const float4* restrict position, global const float* restrict pores,
                       global float* restrict wetness) {
    uint i = get_global_id(0);
    if (i >= count) return;
    float soaked = saturation(&world, &flow, pores[cell_index(&world, finest, slots, position[i].xyz)]);
    wetness[i] = fmax(wetness[i] * native_exp(-world.drift / DRYING_TIME), soaked);
}
