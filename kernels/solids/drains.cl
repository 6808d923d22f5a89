// Where drains take liquid. These functions read `solids`, where the drains come after the solids, and `fields`.

#include "solids/shapes.cl"

// In spacings. Along one axis, no point is further than this from the centre of a cell.
#define HALF_CELL 1.0f

// How far out a drain must reach to hold the centre of a cell, wherever it lies. It is zero for all but a small one.
INLINE float drain_margin(global const Solid* drain) {
    float round_axes = drain->shape == SHAPE_BOX ? 1.0f : drain->shape == SHAPE_CYLINDER ? 2.0f : 3.0f;
    return fmax(HALF_CELL * sqrt(round_axes) - fmin(drain->size.x, fmin(drain->size.y, drain->size.z)), 0.0f);
}

// The index of the drain that keeps a cell dry, or -1.
INLINE int drain_of_cell(const World* world, global const Solid* solids, global const float* fields, float3 centre) {
    for (uint k = 0; SOLIDS && k < world->drains; k++) {
        global const Solid* drain = solids + world->solids + k;
        if (is_in_shape(drain, fields, centre, drain_margin(drain) + 1e-3f)) return k;
    }
    return -1;
}

// The index of the drain that takes a particle, or -1. On a grid, a small one takes all that is in its cells.
INLINE int drain_at(const World* world, global const Solid* solids, global const float* fields, float3 point) {
    float3 centre = 2.0f * HALF_CELL * (floor(point * (0.5f / HALF_CELL)) + 0.5f);
    for (uint k = 0; SOLIDS && k < world->drains; k++) {
        global const Solid* drain = solids + world->solids + k;
        float margin = HAS_GRID ? drain_margin(drain) : 0.0f;
        if (is_in_shape(drain, fields, point, 0.0f)) return k;
        if (margin > 0.0f && is_in_shape(drain, fields, centre, margin + 1e-3f)) return k;
    }
    return -1;
}
