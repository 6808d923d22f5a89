// Small functions that both renderers use.

#include "picture/world/dialect.cl"

INLINE float saturated(float x) { return clamp(x, 0.0f, 1.0f); }
INLINE float largest(float3 v) { return fmax(v.x, fmax(v.y, v.z)); }
INLINE float smallest(float3 v) { return fmin(v.x, fmin(v.y, v.z)); }

// Unlike `smoothstep`, it may fall as well as rise.
INLINE float ease(float from, float to, float x)
{
    float t = saturated((x - from) / (to - from));
    return t * t * (3 - 2 * t);
}

INLINE uint hash_bits(uint h)
{
    h = (h ^ (h >> 16u)) * 0x7FEB352Du;
    h = (h ^ (h >> 15u)) * 0x846CA68Bu;
    return h ^ (h >> 16u);
}

INLINE float unit_float(uint bits) { return convert_float(bits >> 8u) / 16777216.0f; }

INLINE float3 reflection(float3 ray, float3 normal) { return ray - 2 * dot(ray, normal) * normal; }

// Leans a shading normal until the ray meets its front.
INLINE float3 face_forward(float3 normal, float3 ray)
{
    return direction(normal - ray * fmax(dot(normal, ray) + 0.03f, 0.0f));
}

// `atan2` to within 0.0001, which is far quicker.
INLINE float fast_atan2(float y, float x)
{
    float a = fmin(fabs(x), fabs(y)) / fmax(fmax(fabs(x), fabs(y)), 1e-20f), s = a * a;
    float angle = a * (0.9992138f + s * (-0.3211750f + s * (0.1462645f - 0.0389865f * s)));
    if (fabs(y) > fabs(x)) angle = 0.5f * M_PI_F - angle;
    if (x < 0) angle = M_PI_F - angle;
    return y < 0 ? -angle : angle;
}

// Where a direction is in an equirectangular panorama, from 0 to 1 across, and from 0 at the zenith to ½.
INLINE float2 panorama_uv(float3 d)
{
    float azimuth = fast_atan2(d.x, -d.z) + M_PI_F;
    float polar = fast_atan2(native_sqrt(dot(d.xz, d.xz)), d.y);
    return vec2(azimuth, polar) * (0.5f / M_PI_F);
}

INLINE float3 panorama_direction(float2 uv)
{
    float azimuth = 2 * M_PI_F * (uv.x - 0.5f), polar = 2 * M_PI_F * uv.y;
    return vec3(sin(azimuth) * sin(polar), cos(polar), -cos(azimuth) * sin(polar));
}
