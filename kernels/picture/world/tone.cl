// From light to the picture's colours.

#include "picture/world/math.cl"

#define CATCHER_ALBEDO 0.25f    // caustics are as bright on a shadow catcher as on ground of this albedo

// The light that a ray of a weight gets from the background, and in w the share of it that is left transparent.
// One alpha can't tint what is put behind it, so the rest of a tinted ray keeps the scene's own background.
INLINE float4 over_background(float3 weight, float3 light, bool is_transparent)
{
    float passed = is_transparent ? smallest(weight) : 0.0f;
    return vec4((weight - passed) * light, passed);
}

// The share of the light that the lens lets into a place, which runs from 0 to 1 across the picture.
INLINE float vignette(Film film, float2 place) { return 1 - film.vignette * dot(place - 0.5f, place - 0.5f); }

// The tone curve and sRGB encoding. With LINEAR_CURVE the result stays linear.
INLINE float3 tone_map(Film film, float3 light)
{
    light = clamp(film.exposure * light, 0.0f, 6e4f);
    if (film.curve == LINEAR_CURVE) return light;
    if (film.curve == FILMIC_CURVE) {
        // Some of each channel spills into the others, so that bright colours desaturate as they near white.
        light = mix(light, vec3(dot(light, vec3(0.3f, 0.55f, 0.15f))), 0.07f);
        float3 raised = light * native_sqrt(light);
        light = 1.015f * raised / (raised + 0.36f);
    }
    light = fmin(light, 1.0f);
    return mix(12.92f * light, 1.055f * native_powr(light, vec3(1 / 2.4f)) - 0.055f, step(0.0031308f, light));
}

// The same for premultiplied light and its alpha. A glint on clear water is brighter than its alpha can hold in
// a display's range, so the alpha grows to hold it.
INLINE float4 tone_map_with_alpha(Film film, float3 light, float alpha)
{
    if (film.curve == LINEAR_CURVE) return vec4(tone_map(film, light), alpha);
    alpha = fmax(alpha, saturated(film.exposure * largest(light)));
    return vec4(tone_map(film, light / fmax(alpha, 1e-6f)) * alpha, alpha);
}
