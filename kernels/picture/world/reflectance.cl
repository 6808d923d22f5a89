// How surfaces reflect. Light is measured as the radiance of a white diffuse surface that faces it.

#include "picture/world/math.cl"

STRUCT(Material) {
    float3 color;
    float roughness;
    float metal;
    float3 tilt;        // added to the normal
};

// `color` has the roughness in w.
INLINE Material plain_material(float4 color, float metal)
{
    Material material;
    material.color = color.xyz;
    material.roughness = color.w;
    material.metal = metal;
    material.tilt = vec3(0);
    return material;
}

// A film of water darkens what is rough, and polishes it.
INLINE Material wetted(Material material, float wet, bool is_submerged)
{
    wet *= 1 - material.metal;
    material.color *= mix(vec3(1), 0.45f + 0.45f * material.color, wet * saturated(0.3f + material.roughness));
    if (!is_submerged) material.roughness = mix(material.roughness, 0.09f, wet);
    material.roughness = clamp(material.roughness, 0.02f, 1.0f);
    return material;
}

INLINE float3 tilted(float3 normal, float3 tilt) { return direction(normal + tilt - normal * dot(tilt, normal)); }

STRUCT(Reflectance) {
    float3 diffuse;
    float3 specular;    // towards the viewer
    float3 head_on;
};

// Schlick's approximation (1994), which roughness limits at grazing angles.
INLINE Reflectance reflectance_of(Material material, float cosine, bool is_submerged)
{
    Reflectance reflectance;
    reflectance.head_on = mix(vec3(is_submerged ? 0.005f : 0.04f), material.color, material.metal);
    float gloss = (1 - material.roughness) * (1 - material.roughness) * (is_submerged ? 0.2f : 1.0f);
    reflectance.specular = mix(reflectance.head_on, fmax(reflectance.head_on, gloss), pown(1 - saturated(cosine), 5));
    reflectance.diffuse = material.color * (1 - material.metal) * (1 - reflectance.specular);
    return reflectance;
}

// The GGX lobe (Walter et al. 2007), times pi and the cosine, without Fresnel's factor.
INLINE float ggx_specular(float3 normal, float3 ray, float3 to_light, float alpha)
{
    float3 halfway = direction(to_light - ray);
    float cosine = saturated(dot(normal, halfway)), across = fmax(dot(to_light, halfway), 0.3f);
    float lobe = cosine * cosine * (alpha * alpha - 1) + 1;
    return alpha * alpha / (4 * lobe * lobe * across * across) * saturated(dot(normal, to_light));
}

// The share of a light that a surface sends back along a ray.
INLINE float3 reflected_share(Reflectance reflectance, float3 normal, float3 ray, float3 to_light, float alpha)
{
    return reflectance.diffuse * saturated(dot(normal, to_light))
        + reflectance.head_on * ggx_specular(normal, ray, to_light, alpha);
}

// The refracted direction, by Snell's law, and in w the reflectance, by Fresnel's equations.
// `ratio` is the refractive index on the ray's side over that on the other.
INLINE float4 refraction(float3 ray, float3 normal, float ratio)
{
    float cos_in = saturated(-dot(ray, normal));
    float square = 1 - ratio * ratio * (1 - cos_in * cos_in);
    if (square <= 0) return vec4(ray, 1);
    float cos_out = native_sqrt(square);
    float s = (ratio * cos_in - cos_out) / (ratio * cos_in + cos_out);
    float p = (cos_in - ratio * cos_out) / (cos_in + ratio * cos_out);
    return vec4(direction(ratio * ray + (ratio * cos_in - cos_out) * normal), 0.5f * (s * s + p * p));
}

// The built-in skies are painted with less range than a real one has, so their reflections are boosted to match.
INLINE float sky_reflectance(Stage stage, float reflectance)
{
    return stage.environment == PANORAMA ? reflectance : reflectance * (1 + 0.8f * (1 - reflectance));
}

// The light that the sunlit ground throws onto a surface. `upness` is the upward part of its normal.
INLINE float3 bounced_light(Stage stage, float upness)
{
    if (stage.surroundings == NO_GROUND) return vec3(0);
    return stage.sunlight.xyz * 0.1f * (1 - upness) * saturated(stage.sunlight.w);
}

// The edge of a pane glows green, as that of real glass does.
INLINE float3 glass_edge_glow(Stage stage, float3 skylight)
{
    return vec3(0.07f, 0.15f, 0.14f) * (skylight + 0.4f * stage.sunlight.xyz);
}

// What a selected solid adds to its colour, most of all at its outline.
INLINE float3 selection_glow(float cosine) { return vec3(1.0f, 0.5f, 0.1f) * (0.12f + pown(1 - fabs(cosine), 2)); }
