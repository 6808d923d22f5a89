// Reading the neighbour lists.
//
// A list holds up to LIST_LENGTH indices, ascending, in batches of LANES. Its last batch is filled
// up with the particle's own index, which adds nothing to any sum of gradients. A particle with
// more neighbours than that finds the rest by walking the cells.

// What every pass over the neighbours is given first.
#define NEIGHBOURHOOD \
    const World world, global Status* status, global const float4* restrict materials, \
    global const float4* restrict position, global const uint* restrict cell_start, \
    global const uint* restrict neighbour_count, global const lane_uints* restrict neighbour_list

#define SAME_NEIGHBOURHOOD world, status, materials, position, cell_start, neighbour_count, neighbour_list

// Runs a statement for each batch `j` of particle i's neighbours.
#define FOR_NEIGHBOURS(j, i) \
    for (Cursor cursor = { 0, neighbour_count[i], 0 }; cursor.seen < cursor.count; cursor.seen = cursor.count) \
        for (lane_uints j; next_batch(&world, position, cell_start, neighbour_list, i, &cursor, &j);)

typedef struct { uint seen, count, last; } Cursor;

// The lists of LIST_TILE particles are interleaved, so that adjacent work items read adjacent words.
INLINE size_t batch_index(uint i, uint batch) {
    return ((size_t)(i / LIST_TILE) * (LIST_LENGTH / LANES) + batch) * LIST_TILE + i % LIST_TILE;
}

// The lowest neighbour of i above `last`, or i if there is none.
INLINE uint neighbour_after(const World* world, global const float4* position, global const uint* cell_start,
                            uint i, uint last) {
    float3 here = position[i].xyz;
    int3 cell = cell_of(world, here);
#pragma unroll 1
    for (int row = 0; row < ROWS; row++) {
        uint2 range = row_range(world, cell_start, cell, row);
#pragma unroll 1
        for (uint j = max(range.x, last + 1); j < range.y; j++) {
            float3 d = position[j].xyz - here;
            if (j != i && d.x * d.x + d.y * d.y + d.z * d.z < SUPPORT * SUPPORT) return j;
        }
    }
    return i;
}

INLINE bool next_batch(const World* world, global const float4* position, global const uint* cell_start,
                       global const lane_uints* list, uint i, Cursor* cursor, lane_uints* batch) {
    if (cursor->seen >= cursor->count) return false;
    if (__builtin_expect(cursor->seen < LIST_LENGTH, 1)) {
        *batch = list[batch_index(i, cursor->seen / LANES)];
        cursor->last = LAST_LANE(*batch);
        cursor->seen += LANES;
        return true;
    }
    cursor->last = neighbour_after(world, position, cell_start, i, cursor->last);
    cursor->seen++;
    *batch = (lane_uints)(i);
    (*batch).s0 = cursor->last;
    return cursor->last != i;
}

// A material is (mass, viscosity, surface tension, wall friction).
#define MASS(material) (material).x
#define VISCOSITY(material) (material).y
#define TENSION(material) (material).z
#define FRICTION(material) (material).w

INLINE float4 material_of(global const float4* materials, float4 position) {
    return materials[(int)position.w];
}
