// The environment map, without the sun. The kernels write `sky`: an equirectangular panorama, its mipmap levels, and
// after them its irradiance map. The tracer reads it through the functions here. Directions are in the world's frame.

#include "picture/world/sky.cl"

INLINE int level_start(int level)
{
    int width = SKY_WIDTH >> level;
    return (SKY_WIDTH * SKY_WIDTH - width * width) / 3 * 2;
}

INLINE float3 texel_direction(int index, int width)
{
    return panorama_direction(((float2)(index % width, index / width) + 0.5f) / width);
}

INLINE float3 read_panorama(global const float4* texels, int width, float2 place)
{
    float2 at = place * width - 0.5f, t = at - floor(at);
    int2 low = convert_int2_sat(floor(at));
    int left = low.x & (width - 1), right = (low.x + 1) & (width - 1);
    global const float4* top = texels + width * clamp(low.y, 0, width / 2 - 1);
    global const float4* bottom = texels + width * clamp(low.y + 1, 0, width / 2 - 1);
    return mix(mix(top[left], top[right], t.x), mix(bottom[left], bottom[right], t.x), t.y).xyz;
}

// The radiance from a direction, blurred over an angle.
INLINE float3 sky_radiance(global const float4* sky, float3 d, float blur)
{
    float level = clamp(native_log2(blur * SKY_WIDTH / (2 * M_PI_F) + 1e-6f), 0.0f, SKY_LEVELS - 1.001f);
    int fine = (int)level;
    float2 place = panorama_uv(d);
    float3 light = read_panorama(sky + level_start(fine), SKY_WIDTH >> fine, place);
    if (level == fine) return light;
    return mix(light, read_panorama(sky + level_start(fine + 1), SKY_WIDTH >> (fine + 1), place), level - fine);
}

// The irradiance over π, which is the radiance of a white diffuse surface with this normal.
INLINE float3 sky_irradiance(global const float4* sky, float3 normal)
{
    return read_panorama(sky + level_start(SKY_LEVELS), IRRADIANCE_WIDTH, panorama_uv(normal));
}

kernel void paint_sky(int environment, int surroundings, float4 sun, float strength, global float4* sky)
{
    int i = get_global_id(0);
    if (i >= level_start(1)) return;
    sky[i] =
        (float4)(strength * environment_radiance(environment, surroundings, texel_direction(i, SKY_WIDTH), sun.xyz), 0);
}

// Makes a mipmap level from the one before, with a tent filter, so that the coarsest levels show no blocks.
kernel void downsample_sky(int level, global float4* sky)
{
    int i = get_global_id(0), width = SKY_WIDTH >> level;
    if (i >= width * width / 2) return;
    float3 sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        float2 at = (float2)(i % width, i / width) + (float2)(corner & 1, corner >> 1) * 0.75f + 0.125f;
        sum += read_panorama(sky + level_start(level - 1), 2 * width, at / width);
    }
    sky[level_start(level) + i] = (float4)(sum / 4, 0);
}

// Makes the irradiance map, by convolving a coarse level with the cosine lobe.
kernel void convolve_irradiance(global float4* sky)
{
    int i = get_global_id(0), level = SKY_LEVELS - 3, width = SKY_WIDTH >> level;
    if (i >= IRRADIANCE_WIDTH * IRRADIANCE_WIDTH / 2) return;
    float3 normal = texel_direction(i, IRRADIANCE_WIDTH);
    float4 sum = 0;
    for (int j = 0; j < width * width / 2; j++) {
        float3 d = texel_direction(j, width);
        sum += (float4)(sky[level_start(level) + j].xyz, 1) * fmax(dot(d, normal), 0.0f) * length(d.xz);
    }
    sky[level_start(SKY_LEVELS) + i] = sum / sum.w;
}
