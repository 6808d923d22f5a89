// Fills the grid from the particles: how full each cell is, its colour and flow, and who is in it.

#include "present/grid.cl"

// A cell's sums lie in planes, so that one that is not needed is not touched.
enum { WEIGHT, FLOW_X, FLOW_Y, FLOW_Z, RED, GREEN, BLUE };

// `tints` holds each material's extinction, and in w how readily it foams.
kernel void particles_to_grid(
    uint count, Grid grid, uint with_flow, uint with_tints, global const float4* positions,
    global const float4* velocities, global const float4* tints, global int* sums,
    global uint* heads, global uint* links)
{
    size_t i = get_global_id(0), plane = grid.cells.w;
    if (i >= count) return;
    float4 position = positions[i];
    links[i] = atomic_xchg(&heads[bucket_index(grid, bucket_of(grid, position.xyz))], (uint)i + 1);

    float3 velocity = clamp(velocities[i].xyz, -MAX_SPEED, MAX_SPEED), tint = tints[(uint)position.w].xyz;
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
        }
    }
}

// Turns the sums into the texels that the shaders march through, and leaves them zero again.
kernel void resolve_cells(
    Grid grid, uint with_tints, float4 only_tint, global int* sums, global float4* flow, global uint* texels)
{
    size_t i = get_global_id(0), plane = grid.cells.w;
    if (i >= plane) return;
    global int* cell = sums + i;
    float weight = *cell;
    if (weight == 0) {
        flow[i] = 0;
        texels[i] = 0;
        return;
    }
    float3 particles = grid.scale.xyz * grid.scale.w;
    float fill = fmin(weight / UNIT * particles.x * particles.y * particles.z, 1.0f);
    flow[i] = (float4)((float3)(cell[FLOW_X * plane], cell[FLOW_Y * plane], cell[FLOW_Z * plane]) / weight, fill);
    float3 tints = (float3)(cell[RED * plane], cell[GREEN * plane], cell[BLUE * plane]);
    float3 tint = with_tints ? tints / weight : only_tint.xyz;
    texels[i] = as_uint(convert_uchar4_sat_rte(255 * fill * (float4)(tint, 1)));
    for (int sum = 0; sum < SUMS_PER_CELL; sum++) cell[sum * plane] = 0;
}
