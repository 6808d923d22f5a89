// Building the neighbour lists on a CPU, once a step. A mispredicted branch costs as much as testing
// 32 particles, so the loops are of fixed length, and what they do in excess is dropped.
//
// Reads `position`, `planes` and `cell_start`. Writes `neighbour_count` and `neighbour_list`.

#include "sph/neighbours.cl"

#if LANES == 8

// One bit for each of 32 particles from `first` on: whether it is within the support. This reads
// past the last particle, which the buffer leaves room for.
INLINE uint near_bits(global const float* planes, size_t plane_length, float3 here, uint first) {
    uint8 bits = 0;
#pragma unroll
    for (uint k = 0; k < 32; k += LANES) {
        global const float* x = planes + first + k;
        lanes3 there = { vload8(0, x), vload8(0, x + plane_length), vload8(0, x + 2 * plane_length) };
        lanes3 offset = minus(there, here);
        bits |= as_uint8(dots(offset, offset) < SUPPORT * SUPPORT) & (uint8)(1, 2, 4, 8, 16, 32, 64, 128) << k;
    }
    uint4 four = bits.lo | bits.hi;
    four |= four.zwxy;
    return (four | four.yxwz).x;
}

// Writes `first` plus the place of each set bit, and rubbish after them, up to 32 words in all.
INLINE void write_indices(uint* to, uint first, uint bits) {
#pragma unroll
    for (uint k = 0; k < 32; k += 8) {
        uint byte = bits >> k & 0xff;
        vstore8(first + k + convert_uint8(SET_BITS[byte]), 0, to);
        to += popcount(byte);
    }
}

kernel void find_neighbours(SEARCH) {
    uint i = get_global_id(0);
    uint count = status->count;
    if (i >= count) return;
    float3 here = position[i].xyz;
    global const float* coordinates = (global const float*)planes;
    int3 cell = cell_of(&world, here);
    // Testing every row before listing any lets the rows overlap in the pipeline.
    uint2 ranges[ROWS];
    uint first_bits[ROWS];
#pragma unroll
    for (int row = 0; row < ROWS; row++) ranges[row] = row_range(&world, cell_start, cell, row);
    for (int row = 0; row < ROWS; row++) first_bits[row] = near_bits(coordinates, count, here, ranges[row].x);

    uint found = 0;
    uint list[LIST_LENGTH + 32];
    for (int row = 0; row < ROWS; row++) {
        uint2 range = ranges[row];
        for (uint first = range.x; first < range.y; first += 32) {
            uint bits = first == range.x ? first_bits[row] : near_bits(coordinates, count, here, first);
            bits = others_in_range(bits, i, first, range.y);
            write_indices(list + min(found, (uint)LIST_LENGTH), first, bits);
            found += popcount(bits);
        }
    }
    neighbour_count[i] = found;
    vstore8((uint8)(i), 0, list + min(found, (uint)LIST_LENGTH));
    for (uint batch = 0; batch < LIST_LENGTH / LANES; batch++) {
        vstore8(vload8(batch, list), 0, (global uint*)(neighbour_list + batch_index(i, batch)));
    }
}

#endif
