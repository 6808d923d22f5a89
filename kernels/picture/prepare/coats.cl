// What grains and hot or set liquids look like from outside. Reads the particles, and writes each cell's coat, which
// picture/world/coat.cl describes.

#include "picture/prepare/grid.cl"

#define COAT_UNIT 256.0f
// How much of its light a soaked grain still gives back.
#define WET_SHADE 0.5f

// `sums` has five planes: the weight, and then the coat's four parts. `grains` has a bit for each granular material.
kernel void scatter_coats(
    uint count, Grid grid, uint grains, uint has_heat, uint has_wetness, global const float4* positions,
    global const float4* quantities, global const float4* heats, global const float* wetness, global int* sums)
{
    size_t i = get_global_id(0), plane = grid.cells.w;
    if (i >= count) return;
    float4 position = positions[i], heat = has_heat ? heats[i] : (float4)(0);
    bool is_grain = grains >> (uint)position.w & 1;
    uint hash = as_uint(quantities[i].w) * 0x9E3779B1u;
    hash = (hash ^ hash >> 15) * 0x2C1B3C6Du;
    hash = (hash ^ hash >> 13) * 0x297A2D39u;
    float shade = is_grain && has_wetness ? 1 - (1 - WET_SHADE) * wetness[i] : 1;
    float4 coat = (float4)(is_grain ? 1 : SET_MATT * heat.z, shade, 1e-3f * heat.x, hash >> 31 ? 1 : -1);
    for (int corner = 0; corner < 8; corner++) {
        float weight;
        global int* cell = sums + corner_cell(grid, position.xyz, corner, &weight);
        weight = floor(COAT_UNIT * weight + 0.5f);
        int4 terms = convert_int4_rte(COAT_UNIT * weight * coat);
        atomic_add(cell, (int)weight);
        atomic_add(cell + plane, terms.x);
        atomic_add(cell + 2 * plane, terms.y);
        if (!has_heat) continue;
        atomic_add(cell + 3 * plane, terms.z);
        atomic_add(cell + 4 * plane, terms.w);
    }
}

// An empty cell takes its neighbours' values, since the surface lies partly in it.
kernel void resolve_coats(Grid grid, global const int* sums, global float2* coats)
{
    size_t i = get_global_id(0), plane = grid.cells.w;
    if (i >= plane) return;
    int3 own = (int3)(i % grid.cells.x, i / grid.cells.x % grid.cells.y, i / grid.cells.x / grid.cells.y);
    float4 coat = 0;
    float weight = 0;
    for (int k = 0; k < (sums[i] > 0 ? 1 : 27); k++) {
        global const int* cell = sums + (sums[i] > 0 ? i : cell_index(grid, own + (int3)(k % 3, k / 3 % 3, k / 9) - 1));
        if (*cell == 0) continue;
        weight += *cell / COAT_UNIT;
        coat += (float4)(cell[plane], cell[2 * plane], cell[3 * plane], cell[4 * plane]) / (COAT_UNIT * COAT_UNIT);
    }
    // A sum of random signs grows with the root of their number.
    coat /= (float4)((float3)(weight), 0.55f * native_sqrt(weight));
    // A few grains among water are all that is seen there, so the shade is theirs.
    coat.y = 1 - (1 - coat.y) / fmax(coat.x, 0.05f);
    vstore_half4(weight > 0 ? coat : (float4)(0, 1, 0, 0), i, (global half*)coats);
}

// Puts the temperature or the salinity where the false colours look for the vorticity.
kernel void show_heat(uint count, uint has_heat, float4 scale, global const float4* heats, global float4* quantities)
{
    size_t i = get_global_id(0);
    if (i < count) quantities[i].z = scale.w + (has_heat ? dot(scale.xy, heats[i].xy) : 0);
}
