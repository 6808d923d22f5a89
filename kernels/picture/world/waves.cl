// Waves that are painted on the liquid's normals, and the grid of the open water around the tank.

#include "picture/world/math.cl"

#define DETAIL 200.0f       // the frequency of ripples and foam patterns, in units along the tank's diagonal

// Waves too short for the particles. `p` and the ray's footprint `width` are in units of DETAIL.
INLINE float3 ripple_slope(float3 p, float offset, float width, int waves)
{
    float3 slope = vec3(0), along = vec3(0.8f, 0.28f, 0.53f);
    float wavenumber = 0.36f, warp = 0, steepness = 0.045f;
#pragma unroll 1
    for (int wave = 0; wave < waves; wave++) {
        // Each wave bends the next, so that no pattern repeats.
        float phase = wavenumber * dot(along, p) + 1.5f * warp + offset;
        phase -= 2 * M_PI_F * floor(phase / (2 * M_PI_F));
        slope += steepness * saturated(1.5f - wavenumber * width) * native_cos(phase) * along;
        warp = 0.6f * warp + native_sin(phase);
        along = vec3(-0.737f * along.x - 0.676f * along.z, -1.02f * along.y, 0.676f * along.x - 0.737f * along.z);
        wavenumber *= 1.29f;
        steepness *= 0.9f;
    }
    return slope;
}

// The wind's waves on open water, which travel as deep-water waves do. The first is `longest` metres long.
INLINE float3 wind_slope(float2 at, float time, float longest, float width, int waves)
{
    float2 slope = vec2(0);
    float wavenumber = 2 * M_PI_F / longest, warp = 0;
#pragma unroll 1
    for (int wave = 0; wave < waves && wavenumber * width < 2; wave++) {
        float turn = 0.618f * wave + 0.55f, bearing = 2.4f * (turn - floor(turn) - 0.5f);
        float2 along = vec2(native_cos(bearing), native_sin(bearing));
        float phase = wavenumber * dot(along, at) - native_sqrt(9.81f * wavenumber) * time + 1.3f * warp;
        phase -= 2 * M_PI_F * floor(phase / (2 * M_PI_F));
        slope += 0.05f * saturated(2 - wavenumber * width) * native_cos(phase) * along;
        warp = 0.7f * warp + native_sin(phase);
        wavenumber *= 1.27f;
    }
    return vec3(slope.x, 0, slope.y);
}

INLINE bool has_open_water(WaterGrid grid) { return grid.growth.x > 0; }

// How far a place lies within the simulated water. It is negative on the open water.
INLINE float inset_in(WaterGrid grid, float2 at)
{
    float2 gaps = fmin(at - grid.bounds.xy, grid.bounds.zw - at);
    return fmin(gaps.x, gaps.y);
}

// A place in the grid's nodes. They are even over the tank, and spread out exponentially beyond it.
INLINE float2 water_node(WaterGrid grid, float2 at)
{
    float2 cell = (grid.bounds.zw - grid.bounds.xy) / WATER_CELLS, within = clamp(at, grid.bounds.xy, grid.bounds.zw);
    float2 beyond = (at - within) / cell;
    return (within - grid.bounds.xy) / cell + sign(beyond) * native_log(1 + fabs(beyond)) / grid.growth + WATER_MARGIN;
}

// How much the open water's normal takes over from the particles', so that no seam shows.
// `water` is the grid's height and wetness there, and then its slopes.
INLINE float openness(WaterGrid grid, float4 water, float3 p, float spacing)
{
    float inset = inset_in(grid, p.xz);
    if (inset < 0) return 1.0f;
    return ease(5.0f, 0.5f, inset / spacing) * ease(4.0f, 2.0f, fabs(p.y - water.x) / spacing) * water.y;
}
