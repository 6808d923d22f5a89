// How the stress solve's result bears on a particle. These functions read a cell's `firmness`: the pressure that the
// solve has added, the diffusion number, the grip, and the plastic strain of the step. The grip is 0 with no yield
// stress, and runs from 1 for loose grains to 2 for what holds together under its own weight.

#include "common/substances.cl"
#include "flip/liquid.cl"
#include "flip/walls.cl"

// From this plastic strain in a step on, a cell counts as flowing.
#define FLOWING_STRAIN 0.01f

typedef struct {
    float diffusion;
    float on_grid;  // how far it follows the grid, even where there is too little liquid for a pressure
    float fluidity; // 0 where nothing yields, so that there are no eddies and no drops sink
    float pressure;
    bool varies, is_grain, has_strength;
} Firmness;

INLINE float fluidity_of(float4 firmness) {
    return firmness.z > 0.0f ? smoothstep(0.0f, FLOWING_STRAIN, firmness.w) : 1.0f;
}

INLINE Firmness firmness_at(const World* world, const Flow* flow, global const Solid* solids,
                            global const float* fields, global const Substance* substance, float4 material,
                            global const float4* cell, float3 point) {
    Firmness it = { diffusion_number(world, material), 0.0f, 1.0f, 0.0f, false, false, false };
    if (!flow->is_thick) return it;
    it.varies = !substance->is_simple;
    it.is_grain = substance->friction > 0.0f;
    it.has_strength = cell->z > 0.0f;
    it.pressure = cell->x;
    it.fluidity = fluidity_of(*cell);
    if (it.varies) it.diffusion = cell->y;
    it.on_grid = it.varies && cell->z > 0.0f ? 1.0f : fmin(10.0f * it.diffusion, 1.0f);
    if (it.is_grain) {
        // Loose grains fly like spray, but for those that lie on a wall.
        bool is_on_wall = nearest_wall(world, solids, fields, point, WALL_LAYER).gap < WALL_LAYER;
        it.on_grid = is_on_wall ? 1.0f : fmax(cell->z - 1.0f, 0.0f);
    }
    return it;
}

// From 0 for a material that is at rest to 1 for one that moves.
INLINE float unrest(const World* world, float3 velocity) {
    return smoothstep(0.0f, 5.0f * FLOWING_STRAIN * CELL, norm(velocity) * world->dt);
}

// The share of its difference from the grid's `velocity` that a particle keeps. In a solid at rest it keeps none. In
// one that moves, that would slow the spin.
INLINE float kept_noise(const World* world, const Firmness* it, float3 velocity) {
    return fmax(it->fluidity, unrest(world, velocity));
}
