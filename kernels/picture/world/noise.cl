// Hashes and value noise.

#include "picture/world/math.cl"

INLINE uint cell_key(int3 cell)
{
    uint3 terms = as_uint3(cell) * uvec3(0x9E3779B1u, 0x85EBCA77u, 0xC2B2AE3Du);
    return terms.x + terms.y + terms.z;
}

INLINE uint hash_of(int3 cell) { return hash_bits(cell_key(cell)); }
INLINE float random_at(int3 cell) { return unit_float(hash_of(cell)); }

// Three numbers from 0 to 1, from the low three bytes of a hash.
INLINE float3 unit_float3(uint bits) { return convert_float3((uvec3(bits) >> uvec3(0u, 8u, 16u)) & 255u) / 255; }

// Value noise: its gradient, and in w its value from -1 to 1.
INLINE float4 value_noise(float3 p)
{
    float3 t = p - floor(p), rate = 6 * t * (1 - t);
    t = t * t * (3 - 2 * t);
    uint4 h = cell_key(convert_int3(floor(p))) + uvec4(0u, 0x9E3779B1u, 0x85EBCA77u, 0x9E3779B1u + 0x85EBCA77u);
    uint4 g = h + 0xC2B2AE3Du;
    h = (h ^ (h >> 15u)) * 0x2C1B3C6Du;
    g = (g ^ (g >> 15u)) * 0x2C1B3C6Du;
    float4 front = convert_float4((h ^ (h >> 13u)) * 0x297A2D39u >> 8u);
    float4 back = convert_float4((g ^ (g >> 13u)) * 0x297A2D39u >> 8u);
    // Interpolates along z, y and x in turn. The differences along each axis give the gradient.
    float4 along_z = back - front;
    float4 square = front + t.z * along_z;
    float2 along_y = square.zw - square.xy;
    float2 line = square.xy + t.y * along_y;
    float2 line_along_z = mix(along_z.xy, along_z.zw, t.y);
    float3 slopes = vec3(line.y - line.x, mix(along_y.x, along_y.y, t.x), mix(line_along_z.x, line_along_z.y, t.x));
    float3 gradient = rate * slopes;
    return vec4(gradient, mix(line.x, line.y, t.x) - 8388608) / 8388608;
}

// Scales and rotates a point. The rotation keeps the octaves' lattices from lining up.
INLINE float3 to_next_octave(float3 p)
{
    return vec3(1.6f * p.y + 1.5f * p.z, 1.32f * p.z - 1.76f * p.x, 1.2f * p.x - 1.3f * p.y + 1.3f * p.z);
}

// Fractional Brownian motion: its gradient, and in w its value. Each octave is `gain` times as strong as the last,
// and those finer than `blur` are left out. Folding takes absolute values, which gives humps with creases between.
INLINE float4 fbm_gradient(float3 p, int octaves, float gain, float blur, bool is_folded)
{
    float4 sum = vec4(0);
    float3 x = vec3(1, 0, 0), y = x.yxy, z = x.yyx;
    float amplitude = 0.5f;
#pragma unroll 1
    for (int octave = 0; octave < octaves && blur < 1; octave++) {
        float4 layer = value_noise(p);
        if (is_folded) layer = (layer.w < 0 ? -layer : layer) - vec4(0, 0, 0, 0.3f);
        float weight = amplitude * fmin(2 - 2 * blur, 1.0f);
        sum += weight * vec4(dot(layer.xyz, x), dot(layer.xyz, y), dot(layer.xyz, z), layer.w);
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
