// The first kernels of a step: sorting by cell, and then one of the two searches.
//
// Reads `position`. Writes `cell` and `cell_count` for the sort, and after it `status` and `planes`.

#include "particles/sort.cl"
#include "sph/search_cpu.cl"
#include "sph/search_gpu.cl"

kernel void count_cells(const World world, BINS, global const float4* position) {
    uint i = get_global_id(0);
    if (i >= count) return;
    uint number = is_gone(position[i]) ? NO_CELL : cell_number(&world, cell_of(&world, position[i].xyz));
    enter_cell(cell, cell_count, i, number);
}

// Resets the status to the number of particles that the sort has left.
kernel void begin_search(const World world, global const uint* cell_start, global const float4* position,
                         global float4* planes, global Status* status) {
    uint i = get_global_id(0);
    uint count = cell_start[world.cells.w];
    if (i == 0) *status = (Status){ .count = count };
#if LANES == 8
    // For search_cpu.cl: every x, then every y, then every z.
    if (i >= count) return;
    global float* x = (global float*)planes + i;
    x[0] = position[i].x;
    x[count] = position[i].y;
    x[2 * (size_t)count] = position[i].z;
#endif
}
