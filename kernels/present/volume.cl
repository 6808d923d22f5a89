// Fills the grid from the particles: how full each cell is, its colour and flow, and who is in it.

#include "present/grid.cl"

// A cell's sums lie in planes, so that one that is not needed is not touched.
enum { WEIGHT, FLOW_X, FLOW_Y, FLOW_Z, RED, GREEN, BLUE, STRENGTH };

// `tints` holds each material's extinction, and in w how readily it foams. `dyes` holds each
// particle's colour times its amount, and in w the amount.
kernel void particles_to_grid(
    uint count, Grid grid, uint with_flow, uint with_tints, uint with_dyes, global const float4* positions,
    global const float4* velocities, global const float4* dyes, global const float4* tints, global int* sums,
    global uint* heads, global uint* links)
{
    size_t i = get_global_id(0), plane = grid.cells.w;
    if (i >= count) return;
    float4 position = positions[i];
    links[i] = atomic_xchg(&heads[bucket_index(grid, bucket_of(grid, position.xyz))], (uint)i + 1);

    float3 velocity = clamp(velocities[i].xyz, -MAX_SPEED, MAX_SPEED);
    float4 tint = tints[(uint)position.w];
    tint.w = VISCOUS_STRENGTH * (1 - tint.w) * (1 - tint.w);
    if (with_dyes && dyes[i].w > 0) {
        float3 ink = clamp(-log(dyes[i].xyz / dyes[i].w) / DARKEST, 0.0f, 1.0f);
        // A little ink outweighs the water's own faint colour.
        tint = (float4)(mix(tint.xyz, ink, 8 * dyes[i].w / (1 + 7 * dyes[i].w)), mix(tint.w, 1.0f, dyes[i].w));
    }
    for (int corner = 0; corner < 8; corner++) {
        float weight;
        global int* cell = sums + corner_cell(grid, position.xyz, corner, &weight);
        weight *= UNIT;
        atomic_add(cell, (int)(weight + 0.5f));
        if (with_flow) {
            atomic_add(cell + FLOW_X * plane, (int)(weight * velocity.x));
            atomic_add(cell + FLOW_Y * plane, (int)(weight * velocity.y));
            atomic_add(cell + FLOW_Z * plane, (int)(weight * velocity.z));
        }
        if (with_tints) {
            atomic_add(cell + RED * plane, (int)(weight * tint.x));
            atomic_add(cell + GREEN * plane, (int)(weight * tint.y));
            atomic_add(cell + BLUE * plane, (int)(weight * tint.z));
            atomic_add(cell + STRENGTH * plane, (int)(weight * tint.w));
        }
    }
}

// Turns the sums into means, and leaves them zero again. `damp` is the wetness that lasts.
kernel void resolve_cells(
    Grid grid, uint with_tints, float4 only_color, float drying, global int* sums, global float* damp,
    global float4* flow, global float4* colors, global float* wetness)
{
    size_t i = get_global_id(0), plane = grid.cells.w;
    if (i >= plane) return;
    global int* cell = sums + i;
    float3 particles = grid.scale.xyz * grid.scale.w;
    float weight = *cell, fill = fmin(weight / UNIT * particles.x * particles.y * particles.z, 1.0f);
    wetness[i] = damp[i] = fmax(damp[i] - drying, fmin(3 * fill, 1.0f));
    if (weight == 0) {
        flow[i] = colors[i] = 0;
        return;
    }
    flow[i] = (float4)((float3)(cell[FLOW_X * plane], cell[FLOW_Y * plane], cell[FLOW_Z * plane]) / weight, fill);
    float4 tints = (float4)(cell[RED * plane], cell[GREEN * plane], cell[BLUE * plane], cell[STRENGTH * plane]);
    colors[i] = with_tints ? tints / weight : only_color;
    for (int sum = 0; sum < SUMS_PER_CELL; sum++) cell[sum * plane] = 0;
}
