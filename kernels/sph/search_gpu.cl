// Building the neighbour lists on a GPU, once a step.
//
// Reads `position` and `cell_start`. Writes `neighbour_count` and `neighbour_list`.

#include "sph/neighbours.cl"

#if LANES == 4

// One bit for each of at least `count` particles from `first` on: whether it is within the support.
// Testing without branches and storing afterwards is much faster than storing as one goes.
INLINE uint near_bits(global const float4* position, float3 here, uint first, uint count) {
    uint4 bits = 0, lane_bits = (uint4)(1, 2, 4, 8);
    for (uint k = 0; k < count; k += LANES) {
        // This reads past the range, which the buffer leaves room for.
        lanes3 offset = minus(gather(position + first + k, (Batch)(0, 1, 2, 3)).xyz, here);
        bits |= as_uint4(dots(offset, offset) < SUPPORT * SUPPORT) & lane_bits;
        lane_bits <<= LANES;
    }
    return bits.x | bits.y | bits.z | bits.w;
}

// Scattered stores cost the same whatever their size, so a whole batch is collected first.
INLINE void append(global Batch* list, uint i, uint slot, Batch* batch, uint j) {
    if (slot >= LIST_LENGTH) return;
    *batch = (Batch)((*batch).yzw, j);
    if (slot % LANES == LANES - 1) list[batch_index(i, slot / LANES)] = *batch;
}

kernel void find_neighbours(SEARCH) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    float3 here = position[i].xyz;
    int3 cell = cell_of(&world, here);
    uint found = 0;
    Batch batch = 0;
    for (int row = 0; row < ROWS; row++) {
        uint2 range = row_range(&world, cell_start, cell, row);
        for (uint first = range.x; first < range.y; first += 32) {
            uint bits = near_bits(position, here, first, min(range.y - first, 32u));
            bits = others_in_range(bits, i, first, range.y);
            for (; bits != 0; bits &= bits - 1, found++) {
                append(neighbour_list, i, found, &batch, first + 31 - clz(bits & -bits));
            }
        }
    }
    neighbour_count[i] = found;
    for (; found % LANES != 0; found++) append(neighbour_list, i, found, &batch, i);
}

#endif
