// Ink in finer detail than the particles have. It lives on cells that are `ratio` times finer than the grid's, as four
// half floats: its absorption in each channel, and its amount. The flow carries it, eddies that are too small for the
// particles curl it, and it is then drawn back towards the particles' own dye, which is the `target`.
// Reads the grid's flow, target and optics, and writes the fine ink and the fine optics.

#include "picture/prepare/grid.cl"
#include "picture/world/noise.cl"

#define TRACE 2e-4f         // less ink than this doesn't show
#define TURBULENCE 1.0f     // the small eddies' speed, as a share of the flow's difference across a cell
#define SHEETS 0.32f        // how many lie in each factor of e in the amount

enum { IS_NEAR_INK = 1, OPTICS_VARY = 2 };

#define LOAD(buffer, index) vload_half4(index, (global const half*)(buffer))
#define STORE(value, index, buffer) vstore_half4(value, index, (global half*)(buffer))

int3 cell_of(int4 cells, uint i) { return (int3)(i % cells.x, i / cells.x % cells.y, i / cells.x / cells.y); }

int coarse_index(Grid grid, int3 cell, int ratio)
{
    cell /= ratio;
    return cell.x + grid.cells.x * (cell.y + grid.cells.y * cell.z);
}

// The middle of a fine cell, as a place among the grid's cells.
float3 coarse_place(int3 cell, int ratio) { return (convert_float3(cell) + 0.5f) / ratio - 0.5f; }

// Two parabolas, which are near enough to a sine and a cosine, and much quicker on a CPU.
INLINE float2 wave_at(float turns)
{
    float2 t = turns + (float2)(0, 0.25f);
    t -= rint(t);
    return 16 * t * (0.5f - fabs(t));
}

// Kinematic turbulence (Kraichnan 1970): shear waves in evenly spread directions, with Kolmogorov's spectrum.
float3 small_eddies(float3 place, float time)
{
    float3 sum = 0;
    float wavenumber = 0.6f, amplitude = 0.5f;
#pragma unroll
    for (int mode = 0; mode < 12; mode++) {
        float3 along = direction(unit_float3(hash_bits(mode + 1)) - 0.5f);
        float3 across = direction(cross(along, unit_float3(hash_bits(mode + 99)) - 0.5f));
        float2 wave = wave_at((wavenumber * (dot(along, place) + 0.5f * time) + mode) * (0.5f / M_PI_F));
        // A helical wave curls the ink, where a plane one would only shear it.
        sum += amplitude * (wave.y * across + wave.x * cross(along, across));
        wavenumber *= 1.17f;
        amplitude *= 0.949f;
    }
    return sum;
}

// What the fine cells need of the grid's. `drifts` gets how far the flow carries ink in a step, in cells, and in w how
// far the small eddies do. The marks let most fine cells skip their work.
kernel void plan_ink(
    Grid grid, float dt, global const float4* flow, global const float2* target, global const float2* means,
    global const float2* coarse_optics, global float2* drifts, global uchar* marks)
{
    uint i = get_global_id(0);
    if (i >= grid.cells.w) return;
    int3 cell = cell_of(grid.cells, i);
    float3 p = (convert_float3(cell) + 0.5f) / grid.scale.xyz, here = flow[i].xyz;
    float3 beside = flow_at(grid, flow, p + (float3)(0.6f, 0.5f, 0.6f) / grid.scale.xyz).xyz;
    float turbulence = TURBULENCE * (norm(beside - here) + 0.15f * norm(here));
    STORE(dt * (float4)(flow_at(grid, flow, p - 0.5f * dt * here).xyz, turbulence) * grid.scale.xyzx, i, drifts);

    int mark = 0;
    for (int k = 0; k < 27; k++) {
        int3 at = clamp(cell + (int3)(k % 3, k / 3 % 3, k / 9) - 1, (int3)(0), grid.cells.xyz - 1);
        int j = at.x + grid.cells.x * (at.y + grid.cells.y * at.z);
        float4 own = LOAD(coarse_optics, i);
        if (fmax(LOAD(target, j).w, LOAD(means, j).w) > TRACE) mark |= IS_NEAR_INK;
        if (any(fabs(LOAD(coarse_optics, j) - own) > 0.01f * own)) mark |= OPTICS_VARY;
    }
    marks[i] = mark;
}

// The first half of a MacCormack step (Selle et al. 2008). `moves` gets how far each cell's ink has come, in cells.
kernel void advect_ink(
    Grid grid, int4 cells, int ratio, float time, global const float2* drifts, global const uchar* marks,
    global const float2* ink, global float2* moves, global float2* advected)
{
    uint i = get_global_id(0);
    if (i >= cells.w) return;
    int3 cell = cell_of(cells, i);
    float3 place = coarse_place(cell, ratio), move = 0;
    if (marks[coarse_index(grid, cell, ratio)] & IS_NEAR_INK) {
        float4 drift = half_cells_at(grid.cells, drifts, place);
        move = ratio * (drift.xyz + drift.w * small_eddies(place, time));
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
    int3 first = ratio * cell_of(grid.cells, i);
    for (int z = first.z; z < first.z + ratio; z++) {
        for (int y = first.y; y < first.y + ratio; y++) {
            for (int x = first.x; x < first.x + ratio; x++) sum += LOAD(ink, x + cells.x * (y + cells.y * z));
        }
    }
    STORE(sum / (ratio * ratio * ratio), i, means);
}

// Scales the ink towards the target by the share `rate`, which keeps its pattern, and adds what is new. Then it joins
// the liquids' optics, as `strength` for each unit of it.
kernel void guide_ink(
    Grid grid, int4 cells, int ratio, float rate, float4 strength, global const float2* target,
    global const float2* means, global const float2* corrected, global const float2* coarse_optics,
    global const uchar* marks, global float2* ink, global float2* optics)
{
    uint i = get_global_id(0);
    if (i >= cells.w) return;
    int coarse = coarse_index(grid, cell_of(cells, i), ratio);
    float3 place = coarse_place(cell_of(cells, i), ratio);
    float4 value = 0, liquid = LOAD(coarse_optics, coarse);
    if (marks[coarse] & OPTICS_VARY) liquid = half_cells_at(grid.cells, coarse_optics, place);
    if (marks[coarse] & IS_NEAR_INK) {
        float4 wanted = half_cells_at(grid.cells, target, place), mean = half_cells_at(grid.cells, means, place);
        // Fresh ink is strong, and has an edge where the target is half full.
        float fresh = ease(0.3f, 0.6f, wanted.w) * saturated(1 - 1.3f * mean.w / (wanted.w + TRACE));
        value = mix(LOAD(corrected, i), wanted / fmax(wanted.w, 0.6f), fresh);
        float4 factor = clamp((wanted + TRACE) / (mean + TRACE), 0.0f, 3.0f);
        value = mix(value, value * factor + 0.1f * fmax(wanted - 4 * mean, 0.0f), rate);
        value = rate >= 1 ? wanted : value / fmax(value.w, 1.0f);
        // Real ink lies in sheets far thinner than a cell. Contours of the amount move like those, so some
        // gathers there.
        float sheet = 0.5f + 0.5f * wave_at(SHEETS * native_log(value.w + TRACE)).y;
        liquid += strength * value * (rate >= 1 ? 1 : 0.55f + 1.65f * sheet * sheet * sheet * sheet);
    }
    STORE(value, i, ink);
    STORE(liquid, i, optics);
}
