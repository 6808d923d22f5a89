// The grid for the neighbour search. The tank is divided into cubic cells one support wide, numbered with x running
// fastest. `row_range` reads the sort's `cell_start`.

#include "sph/smoothing_kernel.cl"

// `fmax` takes NaN to 0. A saturating conversion would too, but is slow on a CPU.
INLINE int3 cell_of(const World* world, float3 position) {
    return min(convert_int3(fmin(fmax(position * (1.0f / SUPPORT), 0.0f), 0x1p30f)), world->cells.xyz - 1);
}

INLINE uint cell_number(const World* world, int3 cell) {
    return (cell.z * world->cells.y + cell.y) * world->cells.x + cell.x;
}

// Three cells along x hold one range of sorted particles, so nine ranges hold all neighbours.
#define ROWS 9

// The first index of a row around `cell`, and the one after its last. Rows ascend.
INLINE uint2 row_range(const World* world, global const uint* cell_start, int3 cell, int row) {
    int y = cell.y + row % 3 - 1, z = cell.z + row / 3 - 1;
    if (y < 0 || y >= world->cells.y || z < 0 || z >= world->cells.z) return (uint2)(0);
    uint first = cell_number(world, (int3)(0, y, z));
    return (uint2)(cell_start[first + max(cell.x - 1, 0)], cell_start[first + min(cell.x + 2, world->cells.x)]);
}
