// The surface of grains, and of a liquid that is hot or has set.
//
// A coat has how matt it is, the shade that wetness leaves, its temperature over the room's in thousands of kelvin,
// and a noise of unit spread that moves with the particles. Grains are fully matt, and what has set is SET_MATT.

#include "picture/world/noise.cl"

STRUCT(Finish) {
    float3 normal;
    float3 glow;
    float shade;    // a factor on the light that comes back from within
    float gloss;    // and on that which the surface mirrors
};

// Planck's law at three wavelengths, with its range compressed as a camera's exposure would. Below about 800 K nothing
// is seen to glow (Draper 1847).
INLINE float3 incandescence(float kelvin)
{
    float over = fmax(kelvin - 780, 0.0f) / 650;
    float3 hue = native_exp(vec3(0, -2450, -6600) / fmax(kelvin - 200, 300.0f));
    return 2.6f * over * over * over / (1 + 0.25f * over * over * over) * hue;
}

// `width` is that of the ray at `p`. `shift` moves the grains' pattern.
INLINE Finish finish_of(float4 coat, float3 p, float3 normal, float width, Liquids liquids, float spacing, float3 shift)
{
    Finish finish;
    finish.gloss = 1 - saturated(1.1f * coat.x);
    finish.shade = coat.y;
    finish.glow = vec3(0);
    float3 slope = vec3(0);
    float grains = ease(SET_MATT + 0.05f, 0.95f, coat.x), kelvin = 293 + 1000 * coat.z;
    if (grains > 0) {
        // Grains that are under a pixel would blur away, so their clumps are shown in two sizes that never are.
        float level = log2(fmax(1.4f * width / liquids.grain, 1.0f)), blend = level - floor(level);
        float3 place = to_next_octave(p - shift) / (liquids.grain * exp2(floor(level)));
        float4 speckle = mix(value_noise(place / 2.2f), value_noise(place / 4.4f), blend);
        float4 lumps = fbm_gradient(to_next_octave(p) / (3 * spacing), 2, 0.7f, width / spacing, false);
        finish.shade *= 1 + grains * (0.42f * speckle.w / (1 + 0.2f * level) + 0.1f * lumps.w);
        slope += grains * (0.3f * speckle.xyz + 0.1f * lumps.xyz);
    }
    if (kelvin > 600 || (liquids.is_rocky != 0 && coat.x > 0.1f && grains == 0)) {
        // The skin is far colder than the mean of a particle. It breaks into plates, between which the melt shows.
        float4 rough = fbm_gradient(p / (1.2f * spacing), 4, 0.6f, width / spacing, true);
        float crust = ease(0.0f, 0.8f * SET_MATT, coat.x);
        float seam = fabs(coat.w + 0.45f * rough.w) / mix(1.1f, 0.22f, native_sqrt(crust));
        float open = native_exp(-seam * seam) * (1 - 0.25f * crust);
        finish.glow = incandescence(mix(mix(0.76f, 0.58f, crust), 1.0f, open) * kelvin * (1 + 0.05f * rough.w));
        finish.gloss *= 0.15f;
        finish.shade *= 1 + 0.8f * rough.w;
        slope += (0.08f + 0.25f * crust) * rough.xyz;
    }
    finish.normal = direction(normal - slope + dot(slope, normal) * normal);
    return finish;
}
