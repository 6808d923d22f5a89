// Counting sort by cell. Inside a cell particles are ordered by id, so the result depends neither
// on the order they came in nor on which atomic won. Particles that are gone are dropped.

kernel void count_cells(const World world, uint count, global const float4* position, global uint* cell_count) {
    uint i = get_global_id(0);
    if (i >= count || is_gone(position[i])) return;
    atomic_inc(&cell_count[cell_number(&world, cell_of(&world, position[i].xyz))]);
}

// The prefix sum gives each work item sixteen cells, and each group a tile of GROUP such runs.
INLINE uint run_total(global const uint16* run) {
    uint8 eight = (*run).lo + (*run).hi;
    uint4 four = eight.lo + eight.hi;
    return four.x + four.y + four.z + four.w;
}

kernel void sum_tiles(global const uint16* cell_count, global uint* tile_total) {
    local uint runs[GROUP];
    runs[get_local_id(0)] = run_total(cell_count + get_global_id(0));
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) != 0) return;
    uint sum = 0;
    for (uint k = 0; k < GROUP; k++) sum += runs[k];
    tile_total[get_group_id(0)] = sum;
}

kernel void find_cell_starts(global const uint16* cell_count, global const uint* tile_total, global uint16* cell_start) {
    local uint earlier_tiles[GROUP], runs[GROUP];
    uint item = get_local_id(0), share = 0;
    for (uint tile = item; tile < get_group_id(0); tile += GROUP) share += tile_total[tile];
    uint16 run = cell_count[get_global_id(0)];
    earlier_tiles[item] = share;
    runs[item] = run_total(cell_count + get_global_id(0));
    barrier(CLK_LOCAL_MEM_FENCE);

    uint start = 0;
    for (uint k = 0; k < GROUP; k++) start += earlier_tiles[k] + (k < item ? runs[k] : 0);
    uint16 sums = run;
    sums += (uint16)(0, sums.s01234567, sums.s89ab, sums.scde);
    sums += (uint16)((uint2)(0), sums.s01234567, sums.s89ab, sums.scd);
    sums += (uint16)((uint4)(0), sums.s01234567, sums.s89ab);
    sums += (uint16)((uint8)(0), sums.s01234567);
    cell_start[get_global_id(0)] = start + sums - run;
}

// Counts each cell back down to zero, which is how the next sort needs it.
kernel void list_members(const World world, uint count, global const float4* position, global const uint* id,
                         global const uint* cell_start, global uint* cell_count, global uint* members) {
    uint i = get_global_id(0);
    if (i >= count || is_gone(position[i])) return;
    uint cell = cell_number(&world, cell_of(&world, position[i].xyz));
    members[cell_start[cell] + atomic_dec(&cell_count[cell]) - 1] = id[i];
}

kernel void reorder(const World world, uint count, global const uint* cell_start, global const uint* members,
                    global const float4* position, global const float4* velocity, global const uint* id,
                    global float4* sorted_position, global float4* sorted_velocity, global uint* sorted_id,
                    global float* planes, global Status* status) {
    uint i = get_global_id(0);
    // The sort begins a step, and knows how many particles are left for it.
    uint left = cell_start[world.cells.w];
    if (i == 0) *status = (Status){ .count = left };
    if (i >= count || is_gone(position[i])) return;
    uint cell = cell_number(&world, cell_of(&world, position[i].xyz));
    uint first = cell_start[cell], end = cell_start[cell + 1], own_id = id[i], place = first;
    for (uint k = first; k < end; k++) place += members[k] < own_id;
    sorted_position[place] = position[i];
    sorted_velocity[place] = velocity[i];
    sorted_id[place] = own_id;
#if LANES == 8
    // For search_cpu.cl: every x, then every y, then every z.
    planes[place] = position[i].x;
    planes[place + (size_t)left] = position[i].y;
    planes[place + 2 * (size_t)left] = position[i].z;
#endif
}
