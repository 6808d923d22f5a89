// Hashes, value noise and low-discrepancy sampling. These are pure functions, which read and write no buffer.

#include "picture/surface/lattice.cl"

INLINE uint hash_of(int3 cell)
{
    return hash_bits(cell.x * 0x9E3779B1u + cell.y * 0x85EBCA77u + cell.z * 0xC2B2AE3Du);
}

INLINE float random_at(int3 cell) { return unit_float(hash_of(cell)); }

// Three numbers from 0 to 1, from the low three bytes of a hash.
INLINE float3 unit_float3(uint bits) { return convert_float3(((uint3)(bits) >> (uint3)(0, 8, 16)) & 255) / 255; }

INLINE float3 fraction(float3 p) { return p - floor(p); }

// Value noise: its gradient, and in w its value from −1 to 1.
INLINE float4 value_noise(float3 p)
{
    int3 cell = convert_int3(floor(p));
    float3 t = fraction(p), rate = 6 * t * (1 - t);
    t = t * t * (3 - 2 * t);
    uint4 h = (uint)(cell.x * 0x9E3779B1u + cell.y * 0x85EBCA77u + cell.z * 0xC2B2AE3Du)
        + (uint4)(0, 0x9E3779B1u, 0x85EBCA77u, 0x9E3779B1u + 0x85EBCA77u);
    uint4 g = h + 0xC2B2AE3Du;
    h = (h ^ (h >> 15)) * 0x2C1B3C6Du;
    g = (g ^ (g >> 15)) * 0x2C1B3C6Du;
    float4 front = convert_float4((h ^ (h >> 13)) * 0x297A2D39u >> 8);
    float4 back = convert_float4((g ^ (g >> 13)) * 0x297A2D39u >> 8);
    // Interpolates along z, y and x in turn. The differences along each axis give the gradient.
    float4 along_z = back - front;
    float4 square = front + t.z * along_z;
    float2 along_y = square.zw - square.xy;
    float2 line = square.xy + t.y * along_y;
    float2 line_along_z = mix(along_z.xy, along_z.zw, t.y);
    float3 slopes = (float3)(line.y - line.x, mix(along_y.x, along_y.y, t.x), mix(line_along_z.x, line_along_z.y, t.x));
    float3 gradient = rate * slopes;
    return (float4)(gradient, mix(line.x, line.y, t.x) - 8388608) / 8388608;
}

// Scales and rotates a point. The rotation keeps the octaves' lattices from lining up.
INLINE float3 to_next_octave(float3 p)
{
    return (float3)(1.6f * p.y + 1.5f * p.z, 1.32f * p.z - 1.76f * p.x, 1.2f * p.x - 1.3f * p.y + 1.3f * p.z);
}

// Fractional Brownian motion: its gradient, and in w its value. Each octave is `gain` times as strong as the last,
// and those finer than `blur` are left out. Folding takes absolute values, which gives humps with creases between.
INLINE float4 fbm_gradient(float3 p, int octaves, float gain, float blur, bool is_folded)
{
    float4 sum = 0;
    float3 x = (float3)(1, 0, 0), y = x.yxy, z = x.yyx;
    float amplitude = 0.5f;
#pragma unroll 1
    for (int octave = 0; octave < octaves && blur < 1; octave++) {
        float4 layer = value_noise(p);
        if (is_folded) layer = copysign(1.0f, layer.w) * layer - (float4)(0, 0, 0, 0.3f);
        float weight = amplitude * fmin(2 - 2 * blur, 1.0f);
        sum += weight * (float4)(dot(layer.xyz, x), dot(layer.xyz, y), dot(layer.xyz, z), layer.w);
        p = to_next_octave(p) + 17.3f;
        x = to_next_octave(x);
        y = to_next_octave(y);
        z = to_next_octave(z);
        amplitude *= gain;
        blur *= 2.2f;
    }
    return sum;
}

INLINE float fbm(float3 p, int octaves, float gain, float blur)
{
    return fbm_gradient(p, octaves, gain, blur, false).w;
}

// Points that cover the unit square evenly, both among a pixel's samples (Roberts 2018) and among
// neighbouring pixels (Jimenez 2014). Each `dimension` gets a different sequence.
INLINE float2 sample_square(int2 pixel, uint sample, uint dimension)
{
    float2 at = convert_float2((pixel + (int2)(37, 59) * (int)dimension) & 1023);
    float gradient = 0.06711056f * at.x + 0.00583715f * at.y;
    uint2 steps = (uint2)(0xC13FA9A9u, 0x91E10DA5u) * (dimension & 1 ? sample : 3 * sample);
    float2 start = (float2)(52.9829189f * (gradient - floor(gradient)), 0.75487767f * at.x + 0.56984029f * at.y);
    float2 sum = start + convert_float2(steps >> 8) / 16777216;
    return sum - floor(sum);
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
