// Reads `neighbour_count` and `neighbour_list`, for the passes that sum over neighbours.
//
// A list holds up to LIST_LENGTH indices, ascending, in batches of LANES. Its last batch is filled
// up with the particle's own index, which adds nothing to any sum of gradients. A particle with
// more neighbours than that finds the rest by walking the cells.

#include "common/materials.cl"
#include "sph/cells.cl"

// What `find_neighbours` is given.
#define SEARCH \
    const World world, global const Status* status, global const float4* restrict position, \
    global const float4* restrict planes, global const uint* restrict cell_start, \
    global uint* restrict neighbour_count, global Batch* restrict neighbour_list

// The search has a bit for each of 32 particles from `first` on. This drops i's own, and any from `end` on.
INLINE uint others_in_range(uint bits, uint i, uint first, uint end) {
    bits &= 0xffffffffu >> (32 - min(end - first, 32u));
    return i - first < 32 ? bits & ~(1u << (i - first)) : bits;
}

// What every pass over the neighbours is given first.
#define NEIGHBOURHOOD \
    const World world, global Status* status, global const float4* restrict materials, \
    global const float4* restrict position, global const uint* restrict cell_start, \
    global const uint* restrict neighbour_count, global const Batch* restrict neighbour_list

#define SAME_NEIGHBOURHOOD world, status, materials, position, cell_start, neighbour_count, neighbour_list

// Runs a statement for each batch `j` of particle i's neighbours. Unrolling makes two copies of it:
// a rare one that walks the cells, and then the list's, which has the registers to itself. The middle
// loop runs once, to declare the cursor.
#define FOR_NEIGHBOURS(j, i) \
    _Pragma("unroll") for (int is_walking = 1; is_walking >= 0; is_walking--) \
        for (Cursor cursor = { is_walking ? LIST_LENGTH : 0, neighbour_count[i], 0 }; \
             cursor.count > 0; cursor.count = 0) \
            for (Batch j; is_walking ? next_walked(&world, position, cell_start, neighbour_list, i, &cursor, &j) \
                                     : next_listed(neighbour_list, i, &cursor, &j);)

typedef struct { uint seen, count, last; } Cursor;

// The lists of LIST_TILE particles are interleaved, so that adjacent work items read adjacent words.
INLINE size_t batch_index(uint i, uint batch) {
    return (size_t)(i / LIST_TILE) * (LIST_LENGTH / LANES * LIST_TILE) + i % LIST_TILE + (size_t)batch * LIST_TILE;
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

// The lists are too big for a GPU's cache, and each pass reads them once. NVIDIA's assembly language
// can say so, and can fetch ahead, where OpenCL's own `prefetch` does nothing.
#if PTX
INLINE void fetch_ahead(global const Batch* batch) {
    asm("prefetch.global.L2 [%0];" : : "l"(batch));
}

INLINE Batch read_once(global const Batch* batch) {
    uint x, y, z, w;
    asm("ld.global.cs.v4.u32 {%0, %1, %2, %3}, [%4];" : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "l"(batch));
    return (Batch)(x, y, z, w);
}
#else
#define fetch_ahead(batch) (void)0
#define read_once(batch) (*(batch))
#endif

INLINE bool next_listed(global const Batch* list, uint i, Cursor* cursor, Batch* batch) {
    uint listed = min(cursor->count, (uint)LIST_LENGTH);
    if (cursor->seen >= listed) return false;
    global const Batch* next = list + batch_index(i, cursor->seen / LANES);
    if (cursor->seen == 0) fetch_ahead(next + LIST_TILE);
    *batch = read_once(next);
    if (cursor->seen + 2 * LANES < listed) fetch_ahead(next + 2 * LIST_TILE);
    cursor->seen += LANES;
    return true;
}

INLINE bool next_walked(const World* world, global const float4* position, global const uint* cell_start,
                        global const Batch* list, uint i, Cursor* cursor, Batch* batch) {
    if (__builtin_expect(cursor->seen >= cursor->count, 1)) return false;
    if (cursor->seen == LIST_LENGTH) cursor->last = LAST_LANE(list[batch_index(i, LIST_LENGTH / LANES - 1)]);
    cursor->last = neighbour_after(world, position, cell_start, i, cursor->last);
    cursor->seen++;
    *batch = to_batch(i);
    (*batch).s0 = cursor->last;
    return cursor->last != i;
}

// The values of a batch, with zero in the lanes that are padded with the particle's own index.
INLINE lanes without_own(lanes values, Batch j, uint i) {
    return (lane_uints)(EACH_LANE(j)) != i ? values : (lanes)(0.0f);
}
