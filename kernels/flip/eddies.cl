// Eddies that are smaller than a cell. A particle's difference from the grid's velocity is such an eddy, and dies in
// about the time that it takes to cross a cell. The momentum is not lost, but shared among the cell's particles (as in
// multi-particle collision dynamics: Malevanets and Kapral 1999). A rate of each particle's own would otherwise not
// conserve it.
//
// These functions read `cell_start`, and a work group's local memory.

#include "flip/grid.cl"

// The rate at full smoothing, against that at which the eddy's speed would carry a particle through a cell.
#define EDDY_DECAY 2.0f
// Only the particles of one work group can share. They do so in runs, so that the group's size doesn't show.
#define EDDY_RUN (GROUP % 32 == 0 ? 32 : GROUP)

typedef struct {
    float3 velocity;
    float decay; // the share of it that dies in the step
    uint cell;
} Eddy;

// `wetness` is 0 for spray, which has nothing to share with.
INLINE Eddy eddy_of(const World* world, float3 velocity, float wetness, uint cell) {
    float rate = world->smoothing * EDDY_DECAY * norm(velocity) / CELL;
    return (Eddy){ velocity, wetness * (1.0f - native_exp(-rate * world->dt)), cell };
}

// What a particle puts in its place of `momenta`.
INLINE float4 shared_momentum(const Eddy* eddy, float mass) {
    return mass * eddy->decay * (float4)(eddy->velocity, 1.0f);
}

// A particle's change of velocity, once the whole group has filled `momenta`. Particles are sorted by cell, and a
// cell that straddles two runs counts as two.
INLINE float3 eddy_damping(const Eddy* eddy, global const uint* cell_start, local const float4* momenta) {
    uint first = get_global_id(0) / EDDY_RUN * EDDY_RUN;
    uint end = min(cell_start[eddy->cell + 1], first + EDDY_RUN);
    float4 sum = 0.0f;
    for (uint j = max(cell_start[eddy->cell], first); j < end; j++) sum += momenta[j % GROUP];
    return eddy->decay * (sum.xyz / fmax(sum.w, 1e-20f) - eddy->velocity);
}
