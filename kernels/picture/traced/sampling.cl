// Low-discrepancy sampling. These are pure functions, which read and write no buffer.

#include "picture/surface/lattice.cl"

// The R2 sequence (Roberts 2018), from a start. Each `dimension` gets different steps.
INLINE float2 r2_sequence(float2 start, uint sample, uint dimension)
{
    uint2 steps = (uint2)(0xC13FA9A9u, 0x91E10DA5u) * (dimension & 1 ? sample : 3 * sample);
    float2 sum = start + convert_float2(steps >> 8) / 16777216;
    return sum - floor(sum);
}

// Points that cover the unit square evenly, both among a pixel's samples and among neighbouring pixels (Jimenez 2014).
INLINE float2 sample_square(int2 pixel, uint sample, uint dimension)
{
    float2 at = convert_float2((pixel + (int2)(37, 59) * (int)dimension) & 1023);
    float gradient = 0.06711056f * at.x + 0.00583715f * at.y;
    float2 start = (float2)(52.9829189f * (gradient - floor(gradient)), 0.75487767f * at.x + 0.56984029f * at.y);
    return r2_sequence(start, sample, dimension);
}

// Interleaved sampling (Keller and Heidrich 2001): every 4 by 4 pixels have the same 16 points, so a filter of that
// width leaves no noise.
INLINE float2 sample_interleaved(int2 pixel, uint sample, uint dimension)
{
    int mixed = pixel.x ^ pixel.y, rank = (mixed & 1) << 3 | (pixel.y & 1) << 2 | (mixed & 2) | (pixel.y & 2) >> 1;
    return r2_sequence((float2)(0.618034f * rank, (rank + 0.5f) / 16), sample, dimension);
}

INLINE float2 sample_disc(float2 pair)
{
    float angle = 2 * M_PI_F * pair.x;
    return native_sqrt(pair.y) * (float2)(native_cos(angle), native_sin(angle));
}

// A direction within about `angle` of another.
INLINE float3 sample_cone(float3 ray, float angle, float2 pair)
{
    float3 u, v;
    tangent_basis(ray, &u, &v);
    float2 offset = angle * sample_disc(pair);
    return direction(ray + offset.x * u + offset.y * v);
}

// One of `count` stratified directions in the cosine-weighted hemisphere about a normal.
INLINE float3 sample_cosine(float3 normal, float2 pair, int index, int count)
{
    float3 u, v;
    tangent_basis(normal, &u, &v);
    pair = (float2)(pair.x + 0.382f * index, (pair.y + index) / count);
    float2 disc = sample_disc(pair);
    return disc.x * u + disc.y * v + native_sqrt(1 - pair.y) * normal;
}

// Where a sample lies in its pixel. Every pixel has the same, so that edges are even. The first is in the middle, and
// the filter is a little wider than a pixel.
INLINE float2 pixel_jitter(uint sample) { return 0.5f + 1.15f * (r2_sequence(0.5f, sample, 1) - 0.5f); }
