// The built-in environments, without their suns. Directions are in the world's frame.

#include "picture/world/noise.cl"

// How thick the cloud is along a direction, and in y how much more of it lies towards the sun.
INLINE float2 clouds(float3 d, float3 sun, float cover)
{
    float3 at = vec3(d.x, 0, d.z) * (1.5f / (d.y + 0.16f)) + vec3(4.3f, 0.5f, 9.1f);
    float here = fbm(at, 7, 0.52f, 0) + cover;
    float sunwards = fbm(at + 0.18f * sun, 4, 0.52f, 0) + cover;
    float opacity = ease(0.0f, 0.2f, here) * ease(0.01f, 0.14f, d.y);
    float shadow = saturated(0.45f + 3 * (sunwards - here) + 0.8f * here);
    return vec2(opacity, shadow);
}

// The radiance of the open sky along a direction, and the colours of the land below it.
STRUCT(Outdoors) { float3 sky, haze, woods, ground; };

// Puts three ranges in front of the sky: far hills in the haze, nearer ones, and woods. Where the land or the sea
// is drawn, only the farthest is left.
INLINE float3 with_land(Outdoors outdoors, float3 d, int surroundings)
{
    float3 light = outdoors.sky, haze = outdoors.haze, ground = outdoors.ground;
    if (d.y > 0.2f) return light;
    float3 around = direction(vec3(d.x, 0, d.z));
    bool is_open = surroundings == LAND || surroundings == SEA;
    for (int range = 0; range < (is_open ? 1 : 3); range++) {
        float mean_height = surroundings == SEA ? 0.06f * fbm(1.7f * around + 3, 2, 0.5f, 0) : 0.05f - 0.017f * range;
        float height = mean_height * (1 + 1.1f * fbm((3 + 2 * range) * around + 5.5f * range, 5, 0.5f, 0));
        float3 trees = outdoors.woods * (1 + 1.6f * fbm(70 * d, 3, 0.7f, 0));
        float3 color = mix(trees, haze, range == 0 ? 0.7f : range == 1 ? 0.33f : 0.06f);
        float above_ridge = d.y - height - 0.003f * range * fbm(60 * around, 2, 0.6f, 0);
        light = mix(color, light, ease(-0.002f, 0.002f, above_ridge));
    }
    if (surroundings == SEA) ground = 0.15f * haze;
    return mix(is_open ? mix(ground, 0.7f * haze, ease(-0.15f, 0.0f, d.y)) : ground, light, ease(-0.006f, 0.0f, d.y));
}

INLINE Outdoors day(float3 d, float3 sun, float2 cloud)
{
    float height = fmax(d.y, 0.0f), towards = dot(d, sun);
    float3 clear = mix(vec3(0.07f, 0.2f, 0.58f), vec3(0.62f, 0.82f, 1.08f), exp(-6.5f * height));
    clear += vec3(1.0f, 0.93f, 0.8f) * (0.35f * exp(5 * (towards - 1)) + 1.2f * exp(60 * (towards - 1)));
    float3 cloud_color = mix(vec3(2.3f, 2.2f, 2.05f), vec3(0.55f, 0.63f, 0.78f), cloud.y);
    float forward_scattering = 1 + 0.9f * ease(0.15f, 0.5f, d.y) * exp(1.5f * (towards - 1));
    Outdoors outdoors;
    outdoors.sky = mix(clear, cloud_color * forward_scattering, cloud.x);
    outdoors.haze = vec3(0.36f, 0.5f, 0.68f);
    outdoors.woods = vec3(0.035f, 0.06f, 0.025f);
    outdoors.ground = vec3(0.08f, 0.11f, 0.08f);
    return outdoors;
}

INLINE Outdoors sunset(float3 d, float3 sun, float2 cloud)
{
    float height = fmax(d.y, 0.0f), towards = dot(d, sun), glow = exp(2.2f * (towards - 1));
    float3 horizon = mix(vec3(0.55f, 0.42f, 0.48f), vec3(2.6f, 1.15f, 0.35f), glow);
    float3 clear = mix(vec3(0.11f, 0.19f, 0.42f), horizon, exp(-(5.5f - 2 * glow) * height));
    clear += vec3(2.5f, 1.5f, 0.6f) * exp(45 * (towards - 1));
    float3 sunlit_cloud = mix(vec3(1.0f, 0.55f, 0.45f), vec3(3.6f, 1.8f, 0.7f), glow);
    float3 lit = mix(sunlit_cloud, vec3(0.24f, 0.21f, 0.3f), cloud.y);
    Outdoors outdoors;
    outdoors.sky = mix(clear, lit, cloud.x);
    outdoors.haze = 0.3f * horizon + vec3(0.03f, 0.05f, 0.12f);
    outdoors.woods = vec3(0.014f);
    outdoors.ground = vec3(0.07f, 0.055f, 0.05f);
    return outdoors;
}

// How bright a rectangular lamp is in a direction, up to 1. `size` holds the tangents of half its width and height.
INLINE float softbox(float3 d, float azimuth, float elevation, float2 size)
{
    float3 ahead = vec3(sin(azimuth) * cos(elevation), sin(elevation), cos(azimuth) * cos(elevation));
    float3 level = vec3(cos(azimuth), 0, -sin(azimuth));
    float2 at = fabs(vec2(dot(d, level), dot(d, cross(ahead, level)))) / (fmax(dot(d, ahead), 1e-3f) * size);
    return ease(1.0f, 0.9f, at.x) * ease(1.0f, 0.9f, at.y) * (1 - 0.25f * dot(at, at));
}

INLINE float3 studio_sky(float3 d, float3 sun)
{
    float key = fast_atan2(sun.x, sun.z);
    float3 room = vec3(0.02f, 0.026f, 0.036f) * (1 + 2.5f * ease(0.05f, 0.9f, fabs(d.y)));
    return room + vec3(6.0f) * softbox(d, key - 0.2f, 0.7f, vec2(0.36f, 0.13f))
        + vec3(4.2f, 4.8f, 5.6f) * softbox(d, key + 2.0f, 0.5f, vec2(0.12f, 0.42f))
        + vec3(2.6f, 2.45f, 2.25f) * softbox(d, key - 2.6f, 0.6f, vec2(0.4f, 0.3f))
        + vec3(1.3f) * softbox(d, key, 1.5f, vec2(0.45f, 0.3f));
}

// A window with four panes, and the garden and the sky beyond it.
INLINE float3 window(float3 d, float azimuth, float elevation, float2 size)
{
    float across = fabs(d.x * cos(azimuth) - d.z * sin(azimuth));
    float bars = ease(0.008f, 0.03f, across) * ease(0.006f, 0.025f, fabs(d.y - sin(elevation)));
    float leaves = ease(0.3f, -0.1f, d.y - 0.05f + 0.5f * fbm(7 * d, 2, 0.6f, 0));
    float3 outside = mix(vec3(0.92f, 1, 1.12f), vec3(0.22f, 0.33f, 0.12f), leaves);
    return outside * softbox(d, azimuth, elevation, size) * (0.1f + 0.9f * bars);
}

// A bright room. Its furniture is far out of focus, as it is behind any small subject.
INLINE float3 room_sky(float3 d, float3 sun)
{
    float key = fast_atan2(sun.x, sun.z);
    float3 around = vec3(3.2f * d.x, 2.2f * d.y, 3.2f * d.z);
    float3 plaster = vec3(0.5f, 0.47f, 0.42f) * (1 + 0.5f * dot(d, sun) + 0.5f * fbm(around + 7, 2, 0.5f, 0));
    float furniture = ease(0.1f, -0.12f, d.y + 0.12f + 0.55f * fbm(1.6f * around, 2, 0.45f, 0));
    float3 wood =
        mix(vec3(0.07f, 0.085f, 0.09f), vec3(0.24f, 0.16f, 0.09f), ease(-0.2f, 0.2f, fbm(around + 3, 2, 0.5f, 0)));
    return mix(plaster, wood, 0.85f * furniture) + 5 * window(d, key, 0.45f, vec2(0.42f, 0.36f))
        + 3 * window(d, key + 2.6f, 0.35f, vec2(0.25f, 0.3f));
}

// The radiance from a direction, under a sun.
INLINE float3 environment_radiance(int environment, int surroundings, float3 d, float3 sun)
{
    if (environment == DAY || environment == SUNSET) {
        // They share the calls with noise in them, each of which is slow to compile.
        float2 cloud = clouds(d, sun, environment == DAY ? -0.08f : -0.02f);
        return with_land(environment == DAY ? day(d, sun, cloud) : sunset(d, sun, cloud), d, surroundings);
    }
    if (environment == STUDIO) return studio_sky(d, sun);
    return environment == ROOM ? room_sky(d, sun) : vec3(0.8f);
}
