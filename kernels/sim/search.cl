// Building the neighbour lists, once a step.

// One bit for each of up to 32 particles from `first` on: whether it is within the support.
// Testing without branches and storing afterwards is much faster than storing as one goes.
INLINE uint near_bits(global const float4* position, float3 here, uint first, uint count) {
    lane_uints bits = 0, lane_bits = (lane_uints)(1) << LANE_NUMBERS;
    for (uint k = 0; k < count; k += LANES) {
        // This reads past the range, which the buffer leaves room for.
        lanes3 offset = minus(gather(position + first + k, LANE_NUMBERS).xyz, here);
        bits |= as_lane_uints(dots(offset, offset) < SUPPORT * SUPPORT) & lane_bits;
        lane_bits <<= LANES;
    }
    return FOLD(bits, |) & (0xffffffffu >> (32 - count));
}

// A GPU's scattered stores cost the same whatever their size, so it collects a batch first.
INLINE void append(global lane_uints* list, uint i, uint slot, lane_uints* batch, uint j) {
    if (slot >= LIST_LENGTH) return;
#if LANES == 4
    *batch = (uint4)((*batch).yzw, j);
    if (slot % LANES == LANES - 1) list[batch_index(i, slot / LANES)] = *batch;
#else
    ((global uint*)(list + batch_index(i, slot / LANES)))[slot % LANES] = j;
#endif
}

kernel void find_neighbours(const World world, global const Status* status, global const float4* restrict position,
                            global const uint* restrict cell_start, global uint* restrict neighbour_count,
                            global lane_uints* restrict neighbour_list) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    float3 here = position[i].xyz;
    int3 cell = cell_of(&world, here);
    uint found = 0;
    lane_uints batch = 0;
    for (int row = 0; row < ROWS; row++) {
        uint2 range = row_range(&world, cell_start, cell, row);
        for (uint first = range.x; first < range.y; first += 32) {
            uint bits = near_bits(position, here, first, min(range.y - first, 32u));
            if (i - first < 32) bits &= ~(1u << (i - first));
            for (; bits != 0; bits &= bits - 1, found++) {
                append(neighbour_list, i, found, &batch, first + 31 - clz(bits & -bits));
            }
        }
    }
    neighbour_count[i] = found;
    for (; found % LANES != 0; found++) append(neighbour_list, i, found, &batch, i);
}
