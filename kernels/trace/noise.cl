// Random numbers and procedural noise.

#include "surface/lattice.cl"

INLINE uint hash_of(int3 cell) { return scramble(cell.x * 0x9E3779B1u + cell.y * 0x85EBCA77u + cell.z * 0xC2B2AE3Du); }

INLINE float random_at(int3 cell) { return unit_of(hash_of(cell)); }

INLINE float3 fraction(float3 p) { return p - floor(p); }

// Value noise: its gradient, and in w its value from −1 to 1.
INLINE float4 noise(float3 p)
{
    int3 cell = convert_int3(floor(p));
    float3 t = fraction(p), rate = 6 * t * (1 - t);
    t = t * t * (3 - 2 * t);
    uint4 h = (uint)(cell.x * 0x9E3779B1u + cell.y * 0x85EBCA77u + cell.z * 0xC2B2AE3Du)
        + (uint4)(0, 0x9E3779B1u, 0x85EBCA77u, 0x9E3779B1u + 0x85EBCA77u);
    uint4 g = h + 0xC2B2AE3Du;
    h = (h ^ (h >> 15)) * 0x2C1B3C6Du;
    g = (g ^ (g >> 15)) * 0x2C1B3C6Du;
    float4 front = convert_float4((h ^ (h >> 13)) * 0x297A2D39u >> 8), along_z = convert_float4((g ^ (g >> 13)) * 0x297A2D39u >> 8) - front;
    float4 square = front + t.z * along_z;
    float2 along_y = square.zw - square.xy, line = square.xy + t.y * along_y, line_along_z = mix(along_z.xy, along_z.zw, t.y);
    float3 gradient = rate * (float3)(line.y - line.x, mix(along_y.x, along_y.y, t.x), mix(line_along_z.x, line_along_z.y, t.x));
    return (float4)(gradient, mix(line.x, line.y, t.x) - 8388608) / 8388608;
}

// A turn keeps the octaves' lattices from lining up.
INLINE float3 to_next_octave(float3 p)
{
    return (float3)(1.6f * p.y + 1.5f * p.z, 1.32f * p.z - 1.76f * p.x, 1.2f * p.x - 1.3f * p.y + 1.3f * p.z);
}

// Octaves of it, each `gain` times the last. Those finer than `blur` are left out. Folded at zero, it
// has humps with creases between them.
INLINE float4 relief(float3 p, int octaves, float gain, float blur, bool is_folded)
{
    float4 sum = 0;
    float3 x = (float3)(1, 0, 0), y = x.yxy, z = x.yyx;
    float amplitude = 0.5f;
#pragma unroll 1
    for (int octave = 0; octave < octaves && blur < 1; octave++) {
        float4 own = noise(p);
        if (is_folded) own = copysign(1.0f, own.w) * own - (float4)(0, 0, 0, 0.3f);
        sum += amplitude * fmin(2 - 2 * blur, 1.0f) * (float4)(dot(own.xyz, x), dot(own.xyz, y), dot(own.xyz, z), own.w);
        p = to_next_octave(p) + 17.3f;
        x = to_next_octave(x), y = to_next_octave(y), z = to_next_octave(z);
        amplitude *= gain;
        blur *= 2.2f;
    }
    return sum;
}

INLINE float fractal(float3 p, int octaves, float gain, float blur) { return relief(p, octaves, gain, blur, false).w; }

// Points that cover the unit square evenly, both among a pixel's samples (Roberts 2018) and among
// neighbouring pixels (Jimenez 2014). Each `use` has its own.
INLINE float2 even_pair(int2 pixel, uint sample, uint use)
{
    float2 at = convert_float2((pixel + (int2)(37, 59) * (int)use) & 1023);
    float gradient = 0.06711056f * at.x + 0.00583715f * at.y;
    uint2 steps = (uint2)(0xC13FA9A9u, 0x91E10DA5u) * (use & 1 ? sample : 3 * sample);
    float2 start = (float2)(52.9829189f * (gradient - floor(gradient)), 0.75487767f * at.x + 0.56984029f * at.y);
    float2 sum = start + convert_float2(steps >> 8) / 16777216;
    return sum - floor(sum);
}

INLINE float2 on_disc(float2 pair)
{
    float angle = 2 * M_PI_F * pair.x;
    return native_sqrt(pair.y) * (float2)(native_cos(angle), native_sin(angle));
}

// A direction within about `angle` of another.
INLINE float3 strayed(float3 ray, float angle, float2 pair)
{
    float3 u, v;
    basis(ray, &u, &v);
    float2 offset = angle * on_disc(pair);
    return direction(ray + offset.x * u + offset.y * v);
}
