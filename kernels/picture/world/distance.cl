// How the ground and the land fade into the distance. Places are x and z in the world's frame.

#include "picture/world/reflectance.cl"

// Out of doors the tank stands on a terrace in a meadow, or on a jetty in a lake.
INLINE bool is_beyond_terrace(Stage stage, float2 at)
{
    float2 beyond = fabs(at - 0.5f * stage.tank_size.xz) - 0.5f * stage.tank_size.xz;
    return fmax(beyond.x, beyond.y) > 0.55f * stage.tank_size.w;
}

// At a slant one sees only the sunlit tips of grass. `cosine` is that of the view, to the vertical.
INLINE float grass_sheen(float cosine) { return 1 + 0.9f * pown(1 - cosine, 12); }

// The radiance of still water far off. Its reflection is dimmed, so that a splash stands out against it.
INLINE float3 lake_radiance(float3 ray, float3 normal, float3 mirrored_sky, float3 skylight)
{
    return 0.3f * refraction(ray, normal, 1 / WATER_INDEX).w * mirrored_sky + vec3(0.012f, 0.025f, 0.028f) * skylight;
}

// How much of the ground shows. The rest is the environment's own ground, or on land the haze of the horizon.
INLINE float ground_presence(Stage stage, float2 at)
{
    float away = length(at - 0.5f * stage.tank_size.xz) / stage.tank_size.w;
    if (stage.surroundings == LAND) return native_exp(-0.045f * fmax(away - 0.6f, 0.0f));
    if (stage.environment == STUDIO) return native_exp(-0.75f * away * away);
    if (stage.environment == ROOM) return ease(1.7f, 1.3f, away);
    return stage.environment == PANORAMA ? ease(2.2f, 1.0f, away) : native_exp(-0.01f * away);
}

// The haze has the blurred colour of the environment in this direction.
INLINE float3 haze_direction(float3 ray) { return direction(vec3(ray.x, 0.07f, ray.z)); }
