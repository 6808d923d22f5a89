// What the grid knows of the liquid, once to_grid.cl and surface.cl have run.

#include "common/materials.cl"
#include "flip/grid.cl"

// weights    how much liquid is around each low face, and in w around the centre: 1 in the bulk
// fills      how much of the centre's surroundings walls take up, and in y a first `level`
// levels     1 plus the centre's depth under the surface, in cells, from 0 to 2
// densities  of a mixture: at each low face, and in w the cosine of the contact angle
// mixtures   of a mixture: the mean material
#define LIQUID \
    const Flow flow, global float4* restrict weights, global float2* restrict fills, global float* restrict levels, \
    global float4* restrict densities, global float4* restrict mixtures

#define MATERIAL_IN(i) (MIXTURE ? mixtures[i] : flow.material)
#define FACE_DENSITY(i, a) (MIXTURE ? ALONG(densities[i], a) : MASS(flow.material))

INLINE bool is_wet(float level) {
    return level > 1.0f;
}

// How far viscosity spreads momentum in a step, in cells squared.
INLINE float diffusion_in(const World* world, float4 material) {
    return VISCOSITY(material) / MASS(material) * world->dt / (CELL * CELL);
}

// The fill of a cell whose centre is this deep under a flat surface: the integral of the tent.
INLINE float fill_at(float depth) {
    float left = fmax(1.0f - fabs(depth), 0.0f);
    return depth > 0.0f ? 1.0f - 0.5f * left * left : 0.5f * left * left;
}

// Its inverse. Taking the fill itself for a distance would make small waves a fifth too slow.
INLINE float depth_of(float fill) {
    return fill > 0.5f ? 1.0f - native_sqrt(2.0f * fmax(1.0f - fill, 0.0f)) : native_sqrt(2.0f * fill) - 1.0f;
}
