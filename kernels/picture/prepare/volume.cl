// Transfers the particles to the picture's grid. Writes each cell's fill, flow, optics and wetness, and
// sorts the particles into buckets.

#include "picture/prepare/neighbours.cl"

// Each sum has its own plane of the buffer, so that unused sums cost no memory traffic. Optics and ink take four.
enum { WEIGHT, MEMBERS, FLOW_X, FLOW_Y, FLOW_Z, INDEX, OPTICS, INK = OPTICS + 4 };

void add_four(global int* sums, size_t plane, float4 values)
{
    int4 terms = convert_int4(values + 0.5f);
    atomic_add(sums, terms.x);
    atomic_add(sums + plane, terms.y);
    atomic_add(sums + 2 * plane, terms.z);
    atomic_add(sums + 3 * plane, terms.w);
}

// The sums of a cell that is far too full wrap round. Read without a sign, they are then only too small.
float4 read_four(global const int* sums, size_t plane)
{
    return convert_float4(as_uint4((int4)(sums[0], sums[plane], sums[2 * plane], sums[3 * plane])));
}

// `planes` is how many sums are wanted. `dyes` holds each particle's colour times its amount, and in w the amount.
// Milk scatters thousands of times as much as water absorbs, so the optics are summed in the finer `unit`.
kernel void particles_to_grid(
    uint count, Grid grid, uint with_flow, uint planes, float unit, global const float4* positions,
    global const float4* velocities, global const float4* dyes, global const Tint* tints, global int* sums,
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
    Tint tint = tints[(uint)position.w];
    float4 ink = 0;
    if (planes > INK && dyes[i].w > 0) {
        ink = dyes[i].w * (float4)(clamp(-log(dyes[i].xyz / dyes[i].w) / MAX_OPTICAL_DEPTH, 0.0f, 1.0f), 1);
    }
    for (int corner = 0; corner < 8; corner++) {
        float weight;
        global int* cell = sums + corner_cell(grid, position.xyz, corner, &weight);
        // Every sum has the same rounded weight, so that one liquid alone gets its own values back.
        weight = floor(UNIT * weight + 0.5f);
        atomic_add(cell, (int)weight);
        weight *= unit / UNIT;
        if (planes > INDEX) {
            atomic_add(cell + INDEX * plane, (int)(weight * tint.index / MAX_INDEX));
            add_four(cell + OPTICS * plane, plane, weight * tint.optics);
        }
        if (ink.w > 0) add_four(cell + INK * plane, plane, weight * ink);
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
    Grid grid, uint with_flow, float drying, float wetting, global const int* sums, global float* last_wetness,
    global float4* flow, global float* wetness)
{
    size_t i = get_global_id(0);
    if (i >= grid.cells.w) return;
    float3 particles = grid.scale.xyz * grid.scale.w;
    float weight = sums[i], fill = fmin(weight / UNIT * particles.x * particles.y * particles.z, 1.0f);
    wetness[i] = last_wetness[i] = fmax(last_wetness[i] - drying, fmin(3 * fill, wetting));
    flow[i] = (float4)(with_flow && weight > 0 ? mean_flow(grid, sums, i) : (float3)(0), fill);
}

// The same for a mixture. `optics` gets four half floats a cell, for a length of one spacing: a tint of one stands for
// `largest`. An empty cell takes its neighbours' values, since the surface lies partly in it, or else the first
// liquid's.
kernel void resolve_mixture(
    Grid grid, uint planes, float unit, float largest, global const Tint* tints, global const int* sums,
    global float2* optics, global float* indices, global float2* inks)
{
    size_t i = get_global_id(0), plane = grid.cells.w;
    if (i >= plane) return;
    int3 own = (int3)(i % grid.cells.x, i / grid.cells.x % grid.cells.y, i / grid.cells.x / grid.cells.y);
    float4 tint = 0, ink = 0;
    float weight = 0, index = 0;
    for (int k = 0; k < (sums[i] > 0 ? 1 : 27); k++) {
        global const int* cell = sums + (sums[i] > 0 ? i : cell_index(grid, own + (int3)(k % 3, k / 3 % 3, k / 9) - 1));
        if (*cell == 0) continue;
        weight += *cell * (unit / UNIT);
        index += as_uint(cell[INDEX * plane]);
        tint += read_four(cell + OPTICS * plane, plane);
        if (planes > INK) ink += read_four(cell + INK * plane, plane);
    }
    vstore_half4(largest * (weight > 0 ? tint / weight : tints[0].optics), i, (global half*)optics);
    indices[i] = weight > 0 ? MAX_INDEX * index / weight : tints[0].index;
    if (planes > INK) vstore_half4(weight > 0 ? ink / weight : 0, i, (global half*)inks);
}
