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

// The share of an eddy that dies in the step.
INLINE float decay_of_eddy(const World* world, float3 velocity) {
    return 1.0f - decayed(world->smoothing * (EDDY_DECAY / CELL) * world->dt * norm(velocity));
}

// The first of the particles that share with this one. Particles are sorted by cell, and a cell that straddles two
// runs counts as two. `start` is the cell's entry in `cell_start`.
INLINE uint first_in_pool(global const uint* start) {
    return max(start[0], (uint)get_global_id(0) / EDDY_RUN * EDDY_RUN);
}

// Each particle has put the momentum that dies in its place of `momenta`, and the mass in w. The first of a pool
// replaces its own by their mean velocity.
INLINE void pool_momenta(global const uint* start, local float4* momenta) {
    uint first = get_global_id(0);
    if (first != first_in_pool(start)) return;
    float4 sum = 0.0f;
    for (uint j = first; j < min(start[1], (first / EDDY_RUN + 1) * EDDY_RUN); j++) sum += momenta[j % GROUP];
    momenta[first % GROUP] = sum / larger(sum.w, 1e-20f);
}

INLINE float3 pooled_velocity(global const uint* start, local const float4* momenta) {
    return momenta[first_in_pool(start) % GROUP].xyz;
}
