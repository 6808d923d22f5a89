// Light in a liquid. Its `optics` are the absorption in each channel and in w the scattering, in 1/m. Times a length,
// they are optical depths.

#include "picture/world/math.cl"

// The colour of a thick layer: van de Hulst's (1974) reflectance of a half space, of which the surface keeps a share
// inside (Saunderson 1942). src/picture/world/liquid.rs inverts it.
INLINE float3 diffuse_albedo(float4 optics)
{
    float3 s = native_sqrt((optics.xyz + 1e-9f) / (optics.xyz + optics.w + 1e-9f));
    float3 inner = (1 - s) * (1 - 0.139f * s) / (1 + 1.17f * s);
    return (1 - INNER_REFLECTANCE) * inner / (1 - INNER_REFLECTANCE * inner);
}

// The light that gets through a layer, scattered or not, by the diffusion approximation.
INLINE float3 diffuse_transmittance(float4 depth)
{
    return native_exp(-native_sqrt(depth.xyz * (depth.xyz + 3 * depth.w))) / (1 + 0.5f * depth.w);
}

// What becomes of a ray on its way through the liquid.
STRUCT(Attenuation) {
    float3 transmitted;
    float3 by_haze;     // the shares that come back: by every liquid's faint haze, and by a cloudy one's scattering
    float3 by_cloud;
    float3 moments;     // how much is scattered, and that times the distance and times the scattering there
};

INLINE Attenuation unattenuated()
{
    Attenuation none;
    none.transmitted = vec3(1);
    none.by_haze = none.by_cloud = none.moments = vec3(0);
    return none;
}

// Adds the stretch of a ray that starts at the distance `from`.
INLINE Attenuation attenuated(Attenuation sum, float4 optics, float haze, float from, float stretch)
{
    float3 extinction = optics.xyz + (optics.w + haze + 1e-9f);
    float3 lost = sum.transmitted * (1 - native_exp(-extinction * stretch));
    sum.transmitted -= lost;
    sum.by_haze += lost * haze / extinction;
    sum.by_cloud += lost * diffuse_albedo(optics);
    float distance = from + fmin(0.5f * stretch, 1 / smallest(extinction));
    sum.moments += largest(lost * (optics.w + haze) / extinction) * vec3(1, distance, optics.w);
    return sum;
}

// From 0, where light scatters back at the surface as from a solid, to 1, where it spreads over many spacings.
INLINE float translucency(float scattering, float spacing) { return 1 / (1 + 2 * spacing * scattering); }

// The share of a light that a cloudy liquid takes in, behind a surface with this normal.
INLINE float cloud_cosine(float3 normal, float3 to_light, float translucency)
{
    return mix(saturated(0.9f * dot(normal, to_light) + 0.1f), 0.7f, translucency);
}

// The index of the scene's liquid that is nearest to a blended one. Liquids don't mix, so it is one of theirs.
INLINE float nearest_index(float4 indices, float blended)
{
    float3 passed = step(0.5f * (indices.xyz + indices.yzw), vec3(blended));
    return indices.x + dot(passed, indices.yzw - indices.xyz);
}
