// The environment map, without the sun. The kernels write `sky`: an equirectangular panorama, its mipmap levels, and
// after them its irradiance map. The tracer reads it through the functions here. Directions are in the world's frame.

#include "picture/traced/noise.cl"

INLINE int level_start(int level)
{
    int width = SKY_WIDTH >> level;
    return (SKY_WIDTH * SKY_WIDTH - width * width) / 3 * 2;
}

INLINE float3 texel_direction(int index, int width)
{
    float azimuth = 2 * M_PI_F * ((index % width + 0.5f) / width - 0.5f);
    float polar = 2 * M_PI_F * (index / width + 0.5f) / width;
    return (float3)(sin(azimuth) * sin(polar), cos(polar), -cos(azimuth) * sin(polar));
}

// `atan2` to within 0.0001, which is far quicker.
INLINE float fast_atan2(float y, float x)
{
    float a = fmin(fabs(x), fabs(y)) / fmax(fmax(fabs(x), fabs(y)), 1e-20f), s = a * a;
    float angle = a * (0.9992138f + s * (-0.3211750f + s * (0.1462645f - 0.0389865f * s)));
    if (fabs(y) > fabs(x)) angle = M_PI_2_F - angle;
    return copysign(x < 0 ? M_PI_F - angle : angle, y);
}

INLINE float2 panorama_uv(float3 d)
{
    float azimuth = fast_atan2(d.x, -d.z) + M_PI_F;
    float polar = fast_atan2(native_sqrt(dot(d.xz, d.xz)), d.y);
    return (float2)(azimuth, polar) * (0.5f * M_1_PI_F);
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

// The same from the sun, on a surface that faces it. The atmosphere reddens a low sun.
INLINE float3 sun_irradiance(int environment, float height, float3 of_panorama)
{
    float3 air = native_exp(-(float3)(0.035f, 0.075f, 0.16f) / (fmax(height, 0.0f) + 0.03f));
    return environment == DAY ? (float3)(1.9f, 1.85f, 1.8f) * air
        : environment == SUNSET ? (float3)(3.3f, 2.35f, 1.6f) * air
        : environment == STUDIO ? (float3)(1.3f, 1.27f, 1.22f)
        : environment == WHITE ? (float3)(0.35f)
        : of_panorama;
}

// How thick the cloud is along a direction, and in y how much more of it lies towards the sun.
INLINE float2 clouds(float3 d, float3 sun, float cover)
{
    float3 at = (float3)(d.x, 0, d.z) * (1.5f / (d.y + 0.16f)) + (float3)(4.3f, 0.5f, 9.1f);
    float here = fbm(at, 7, 0.52f, 0) + cover;
    float sunwards = fbm(at + 0.18f * sun, 4, 0.52f, 0) + cover;
    float opacity = ease(0.0f, 0.2f, here) * ease(0.01f, 0.14f, d.y);
    float shadow = saturated(0.45f + 3 * (sunwards - here) + 0.8f * here);
    return (float2)(opacity, shadow);
}

// Puts three ranges in front of the sky: far hills in the haze, nearer ones, and woods.
INLINE float3 with_land(float3 light, float3 d, float3 haze, float3 woods, float3 ground)
{
    if (d.y > 0.2f) return light;
    float3 around = direction((float3)(d.x, 0, d.z));
    for (int range = 0; range < 3; range++) {
        float mean_height = 0.05f - 0.017f * range;
        float height = mean_height * (1 + 1.1f * fbm((3 + 2 * range) * around + 5.5f * range, 5, 0.5f, 0));
        float3 trees = woods * (1 + 1.6f * fbm(70 * d, 3, 0.7f, 0));
        float3 color = mix(trees, haze, range == 0 ? 0.7f : range == 1 ? 0.33f : 0.06f);
        float above_ridge = d.y - height - 0.003f * range * fbm(60 * around, 2, 0.6f, 0);
        light = mix(color, light, ease(-0.002f, 0.002f, above_ridge));
    }
    return mix(ground, light, ease(-0.006f, 0.0f, d.y));
}

INLINE float3 day_sky(float3 d, float3 sun)
{
    float height = fmax(d.y, 0.0f), towards = dot(d, sun);
    float3 clear = mix((float3)(0.07f, 0.2f, 0.58f), (float3)(0.62f, 0.82f, 1.08f), exp(-6.5f * height));
    clear += (float3)(1.0f, 0.93f, 0.8f) * (0.35f * exp(5 * (towards - 1)) + 1.2f * exp(60 * (towards - 1)));
    float2 cloud = clouds(d, sun, -0.08f);
    float3 cloud_color = mix((float3)(2.3f, 2.2f, 2.05f), (float3)(0.55f, 0.63f, 0.78f), cloud.y);
    float forward_scattering = 1 + 0.9f * ease(0.15f, 0.5f, d.y) * exp(1.5f * (towards - 1));
    float3 lit = cloud_color * forward_scattering;
    float3 haze = (float3)(0.36f, 0.5f, 0.68f);
    float3 woods = (float3)(0.035f, 0.06f, 0.025f);
    float3 ground = (float3)(0.08f, 0.11f, 0.08f);
    return with_land(mix(clear, lit, cloud.x), d, haze, woods, ground);
}

INLINE float3 sunset_sky(float3 d, float3 sun)
{
    float height = fmax(d.y, 0.0f), towards = dot(d, sun), glow = exp(2.2f * (towards - 1));
    float3 horizon = mix((float3)(0.55f, 0.42f, 0.48f), (float3)(2.6f, 1.15f, 0.35f), glow);
    float3 clear = mix((float3)(0.11f, 0.19f, 0.42f), horizon, exp(-(5.5f - 2 * glow) * height));
    clear += (float3)(2.5f, 1.5f, 0.6f) * exp(45 * (towards - 1));
    float2 cloud = clouds(d, sun, -0.02f);
    float3 sunlit_cloud = mix((float3)(1.0f, 0.55f, 0.45f), (float3)(3.6f, 1.8f, 0.7f), glow);
    float3 lit = mix(sunlit_cloud, (float3)(0.24f, 0.21f, 0.3f), cloud.y);
    float3 sky = mix(clear, lit, cloud.x);
    float3 haze = 0.3f * horizon + (float3)(0.03f, 0.05f, 0.12f);
    float3 woods = (float3)(0.014f);
    float3 ground = (float3)(0.07f, 0.055f, 0.05f);
    return with_land(sky, d, haze, woods, ground);
}

// How bright a rectangular lamp is in a direction, up to 1. `size` holds the tangents of half its width and height.
INLINE float softbox(float3 d, float azimuth, float elevation, float2 size)
{
    float3 ahead = (float3)(sin(azimuth) * cos(elevation), sin(elevation), cos(azimuth) * cos(elevation));
    float3 level = (float3)(cos(azimuth), 0, -sin(azimuth));
    float2 at = fabs((float2)(dot(d, level), dot(d, cross(ahead, level)))) / (fmax(dot(d, ahead), 1e-3f) * size);
    return ease(1.0f, 0.9f, at.x) * ease(1.0f, 0.9f, at.y) * (1 - 0.25f * dot(at, at));
}

INLINE float3 studio_sky(float3 d, float3 sun)
{
    float key = atan2(sun.x, sun.z);
    float3 room = (float3)(0.02f, 0.026f, 0.036f) * (1 + 2.5f * ease(0.05f, 0.9f, fabs(d.y)));
    return room + (float3)(6.0f) * softbox(d, key - 0.2f, 0.7f, (float2)(0.36f, 0.13f))
        + (float3)(4.2f, 4.8f, 5.6f) * softbox(d, key + 2.0f, 0.5f, (float2)(0.12f, 0.42f))
        + (float3)(2.6f, 2.45f, 2.25f) * softbox(d, key - 2.6f, 0.6f, (float2)(0.4f, 0.3f))
        + (float3)(1.3f) * softbox(d, key, 1.5f, (float2)(0.45f, 0.3f));
}

kernel void paint_sky(int environment, float4 sun, global float4* sky)
{
    int i = get_global_id(0);
    if (i >= level_start(1)) return;
    float3 d = texel_direction(i, SKY_WIDTH);
    float3 light = environment == DAY ? day_sky(d, sun.xyz)
        : environment == SUNSET ? sunset_sky(d, sun.xyz)
        : environment == STUDIO ? studio_sky(d, sun.xyz)
        : (float3)(0.8f);
    sky[i] = (float4)(light, 0);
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
