// Ink in finer detail than the particles have. It lives on cells that are `ratio` times finer than the grid's, as four
// half floats: its absorption in each channel, and its amount. The flow carries it, eddies that are too small for the
// particles curl it, and it is then drawn back towards the particles' own dye, which is the `target`.
// Reads the grid's flow, target and optics, and writes the fine ink and the fine optics.

#include "picture/prepare/grid.cl"
#include "picture/world/noise.cl"

#define TRACE 2e-4f         // less ink than this doesn't show
#define TURBULENCE 1.0f     // the small eddies' speed, as a share of the flow's difference across a cell
#define SHEETS 2.0f         // how close they lie: radians for each factor of e in the amount

#define LOAD(buffer, index) vload_half4(index, (global const half*)(buffer))
#define STORE(value, index, buffer) vstore_half4(value, index, (global half*)(buffer))

int3 cell_of(int4 cells, uint i) { return (int3)(i % cells.x, i / cells.x % cells.y, i / cells.x / cells.y); }

// The middle of a fine cell, as a place among the grid's cells.
float3 coarse_place(int3 cell, int ratio) { return (convert_float3(cell) + 0.5f) / ratio - 0.5f; }

// Kinematic turbulence (Kraichnan 1970): shear waves in evenly spread directions, with Kolmogorov's spectrum.
float3 small_eddies(float3 place, float time)
{
    float3 sum = 0;
    float wavenumber = 0.6f, amplitude = 0.5f;
#pragma unroll
    for (int mode = 0; mode < 12; mode++) {
        float3 along = direction(unit_float3(hash_bits(mode + 1)) - 0.5f);
        float3 across = direction(cross(along, unit_float3(hash_bits(mode + 99)) - 0.5f));
        float phase = wavenumber * (dot(along, place) + 0.5f * time) + mode;
        phase -= 2 * M_PI_F * floor(phase / (2 * M_PI_F));
        // A helical wave curls the ink, where a plane one would only shear it.
        sum += amplitude * (native_cos(phase) * across + native_sin(phase) * cross(along, across));
        wavenumber *= 1.17f;
        amplitude *= 0.949f;
    }
    return sum;
}

// The first half of a MacCormack step (Selle et al. 2008). `moves` gets how far each cell's ink has come, in cells.
kernel void advect_ink(
    Grid grid, int4 cells, int ratio, float dt, float time, global const float4* flow, global const float2* target,
    global const float2* ink, global float2* moves, global float2* advected)
{
    uint i = get_global_id(0);
    if (i >= cells.w) return;
    int3 cell = cell_of(cells, i);
    float3 place = coarse_place(cell, ratio), p = (place + 0.5f) / grid.scale.xyz, move = 0;
    if (fmax(half_cells_at(grid.cells, target, place).w, LOAD(ink, i).w) > 0.1f * TRACE) {
        float3 here = flow_at(grid, flow, p).xyz, velocity = flow_at(grid, flow, p - 0.5f * dt * here).xyz;
        float3 beside = flow_at(grid, flow, p + (float3)(0.6f, 0.5f, 0.6f) / grid.scale.xyz).xyz;
        velocity += TURBULENCE * (norm(beside - here) + 0.15f * norm(here)) * small_eddies(place, time);
        move = dt * velocity * grid.scale.xyz * ratio;
    }
    STORE((float4)(move, 0), i, moves);
    STORE(any(move != 0) ? half_cells_at(cells, ink, convert_float3(cell) - move) : LOAD(ink, i), i, advected);
}

// The second half, which takes out half of the error of going there and back, within the bounds of what it came from.
kernel void correct_ink(
    int4 cells, global const float2* ink, global const float2* moves, global const float2* advected,
    global float2* corrected)
{
    uint i = get_global_id(0);
    if (i >= cells.w) return;
    float3 place = convert_float3(cell_of(cells, i)), move = LOAD(moves, i).xyz;
    float4 value = LOAD(advected, i);
    if (any(move != 0)) {
        float4 low = INFINITY, high = 0;
        int3 first = convert_int3_sat_rtn(place - move);
        for (int corner = 0; corner < 8; corner++) {
            int3 at = clamp(first + (int3)(corner & 1, corner >> 1 & 1, corner >> 2), (int3)(0), cells.xyz - 1);
            float4 source = LOAD(ink, at.x + cells.x * (at.y + cells.y * at.z));
            low = fmin(low, source);
            high = fmax(high, source);
        }
        value = clamp(value + 0.5f * (LOAD(ink, i) - half_cells_at(cells, advected, place + move)), low, high);
    }
    STORE(value, i, corrected);
}

// The mean of the fine ink in each of the grid's cells.
kernel void average_ink(Grid grid, int4 cells, int ratio, global const float2* ink, global float2* means)
{
    uint i = get_global_id(0);
    if (i >= grid.cells.w) return;
    float4 sum = 0;
    for (int k = 0; k < ratio * ratio * ratio; k++) {
        int3 at = ratio * cell_of(grid.cells, i) + (int3)(k % ratio, k / ratio % ratio, k / ratio / ratio);
        sum += LOAD(ink, at.x + cells.x * (at.y + cells.y * at.z));
    }
    STORE(sum / (ratio * ratio * ratio), i, means);
}

// Scales the ink towards the target by the share `rate`, which keeps its pattern, and adds what is new. Then it joins
// the liquids' optics, as `strength` for each unit of it.
kernel void guide_ink(
    Grid grid, int4 cells, int ratio, float rate, float4 strength, global const float2* target,
    global const float2* means, global const float2* corrected, global const float2* coarse_optics,
    global float2* ink, global float2* optics)
{
    uint i = get_global_id(0);
    if (i >= cells.w) return;
    float3 place = coarse_place(cell_of(cells, i), ratio);
    float4 value = LOAD(corrected, i), wanted = half_cells_at(grid.cells, target, place);
    if (fmax(wanted.w, value.w) > 0.1f * TRACE) {
        float4 mean = half_cells_at(grid.cells, means, place);
        // Fresh ink is strong, and has an edge where the target is half full.
        float fresh = ease(0.3f, 0.6f, wanted.w) * saturated(1 - 1.3f * mean.w / (wanted.w + TRACE));
        value = mix(value, wanted / fmax(wanted.w, 0.6f), fresh);
        float4 factor = clamp((wanted + TRACE) / (mean + TRACE), 0.0f, 3.0f);
        value = mix(value, value * factor + 0.1f * fmax(wanted - 4 * mean, 0.0f), rate);
        value = rate >= 1 ? wanted : value / fmax(value.w, 1.0f);
    }
    STORE(value, i, ink);
    // Real ink lies in sheets far thinner than a cell. Contours of the amount move as those do, so some gathers on them.
    value *= 0.55f + 1.65f * pown(0.5f + 0.5f * native_cos(SHEETS * native_log(value.w + TRACE)), 4);
    STORE(half_cells_at(grid.cells, coarse_optics, place) + strength * value, i, optics);
}
