// Transfers the particles to the picture's grid. Writes each cell's fill, flow, colour and wetness, and
// sorts the particles into buckets.

#include "picture/prepare/neighbours.cl"

// Each sum has its own plane of the buffer, so that unused sums cost no memory traffic.
enum { WEIGHT, MEMBERS, FLOW_X, FLOW_Y, FLOW_Z, RED, GREEN, BLUE, STRENGTH };

// `tints` holds each material's extinction, and in w how readily it foams. `dyes` holds each
// particle's colour times its amount, and in w the amount.
kernel void particles_to_grid(
    uint count, Grid grid, uint with_flow, uint with_tints, uint with_dyes, global const float4* positions,
    global const float4* velocities, global const float4* dyes, global const float4* tints, global int* sums,
    global uint* bucket_counts, global uint* ranks)
{
    size_t i = get_global_id(0), plane = grid.cells.w;
    if (i >= count) return;
    float4 position = positions[i];
    ranks[i] = atomic_inc(&bucket_counts[bucket_index(grid, bucket_of(grid, position.xyz))]);

    if (with_flow) {
        // The velocity goes only to the particle's own cell, since atomics dominate the cost.
        global int* cell = sums + cell_index(grid, convert_int3_sat(position.xyz * grid.scale.xyz));
        int3 velocity = convert_int3(UNIT * clamp(velocities[i].xyz, -MAX_SPEED, MAX_SPEED));
        atomic_inc(cell + MEMBERS * plane);
        atomic_add(cell + FLOW_X * plane, velocity.x);
        atomic_add(cell + FLOW_Y * plane, velocity.y);
        atomic_add(cell + FLOW_Z * plane, velocity.z);
    }
    float4 tint = tints[(uint)position.w];
    tint.w = VISCOUS_STRENGTH * (1 - tint.w) * (1 - tint.w);
    if (with_dyes && dyes[i].w > 0) {
        float3 ink = clamp(-log(dyes[i].xyz / dyes[i].w) / MAX_OPTICAL_DEPTH, 0.0f, 1.0f);
        // A little ink outweighs the water's own faint colour.
        tint = (float4)(mix(tint.xyz, ink, 8 * dyes[i].w / (1 + 7 * dyes[i].w)), mix(tint.w, 1.0f, dyes[i].w));
    }
    for (int corner = 0; corner < 8; corner++) {
        float weight;
        global int* cell = sums + corner_cell(grid, position.xyz, corner, &weight);
        weight *= UNIT;
        atomic_add(cell, (int)(weight + 0.5f));
        if (with_tints) {
            atomic_add(cell + RED * plane, (int)(weight * tint.x));
            atomic_add(cell + GREEN * plane, (int)(weight * tint.y));
            atomic_add(cell + BLUE * plane, (int)(weight * tint.z));
            atomic_add(cell + STRENGTH * plane, (int)(weight * tint.w));
        }
    }
}

// Completes the counting sort. `starts` is the prefix sum of the buckets' counts.
kernel void fill_buckets(
    uint count, Grid grid, global const float4* positions, global const float4* velocities, global const uint* ranks,
    uint plane, global const uint* starts, global float* sorted)
{
    size_t i = get_global_id(0);
    if (i >= count) return;
    float8 both = (float8)(positions[i], velocities[i]);
    global float* at = sorted + starts[bucket_index(grid, bucket_of(grid, both.s012))] + ranks[i];
    float values[] = {both.s0, both.s1, both.s2, both.s4, both.s5, both.s6};
    for (size_t k = 0; k < 6; k++) at[k * plane] = values[k];
}

// The velocities of a cell's particles, and in w their number.
int4 flow_sums(Grid grid, global const int* sums, size_t i)
{
    size_t plane = grid.cells.w;
    int3 velocity = (int3)(sums[i + FLOW_X * plane], sums[i + FLOW_Y * plane], sums[i + FLOW_Z * plane]);
    return (int4)(velocity, sums[i + MEMBERS * plane]);
}

// The mean velocity in a cell. One with no particle of its own averages over the cells around it.
float3 mean_flow(Grid grid, global const int* sums, uint i)
{
    float4 sum = convert_float4(flow_sums(grid, sums, i));
    int3 own = (int3)(i % grid.cells.x, i / grid.cells.x % grid.cells.y, i / grid.cells.x / grid.cells.y);
    for (int k = sum.w > 0 ? 27 : 0; k < 27; k++) {
        sum += convert_float4(flow_sums(grid, sums, cell_index(grid, own + (int3)(k % 3, k / 3 % 3, k / 9) - 1)));
    }
    return sum.xyz / (UNIT * fmax(sum.w, 1.0f));
}

// Turns the sums into means. `last_wetness` keeps the wetness from one frame to the next.
kernel void resolve_cells(
    Grid grid, uint with_flow, uint with_tints, float4 uniform_color, float drying, global const int* sums,
    global float* last_wetness, global float4* flow, global float4* colors, global float* wetness)
{
    size_t i = get_global_id(0), plane = grid.cells.w;
    if (i >= plane) return;
    global const int* cell = sums + i;
    float3 particles = grid.scale.xyz * grid.scale.w;
    float weight = *cell, fill = fmin(weight / UNIT * particles.x * particles.y * particles.z, 1.0f);
    wetness[i] = last_wetness[i] = fmax(last_wetness[i] - drying, fmin(3 * fill, 1.0f));
    if (weight == 0) {
        flow[i] = colors[i] = 0;
        return;
    }
    flow[i] = (float4)(with_flow ? mean_flow(grid, sums, i) : (float3)(0), fill);
    float4 tints = (float4)(cell[RED * plane], cell[GREEN * plane], cell[BLUE * plane], cell[STRENGTH * plane]);
    colors[i] = with_tints ? tints / weight : uniform_color;
}
