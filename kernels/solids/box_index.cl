// Finds the boxes near a point, among up to a thousand. src/sim/solids/box_index.rs has the method and the layout.
//
// These functions read an index, and write nothing.

#include "common/math.cl"

// It is quicker to find all of so few.
#define FEW_BOXES 2

// It is small, since a GPU holds it in registers throughout the kernels that are shortest of them.
typedef struct {
    global const float* index;
    uint low, high; // the slabs that the search begins and ends in, in a byte for each axis
    uint next;      // the first box of the next word of 64
    ulong left;     // those of the present word that are still to be found
    uint item;      // the one that `find_next` has found
} Search;

INLINE uint count_of_boxes(global const float* index) {
    return ((global const uint*)index)[3];
}

// `fmax` takes NaN to 0.
INLINE uint slabs_at(global const float* index, float3 point) {
    int4 slabs = convert_int4(fmin(fmax(point.xyzz * (float4)(vload3(0, index), 0.0f), 0.0f), SLABS - 1.0f));
    return slabs.x | slabs.y << 8 | slabs.z << 16;
}

// Begins a search for the boxes that are within `margin` of a point. It may find some others too.
INLINE Search search_near(global const float* index, float3 point, float margin) {
    uint count = count_of_boxes(index);
    if (count <= FEW_BOXES) return (Search){ index, .next = 64, .left = (1 << count) - 1 };
    return (Search){ index, slabs_at(index, point - margin), slabs_at(index, point + margin) };
}

// Goes on to the next box, in the order of their items. Returns whether there is one.
INLINE bool find_next(Search* it) {
    global const uint* items = (global const uint*)it->index + 4;
#pragma unroll 1
    for (; it->left == 0; it->next += 64) {
        uint count = count_of_boxes(it->index);
        if (it->next >= count) return false;
        global const ulong* sets = (global const ulong*)(items + count + count % 2) + it->next / 64 * 6 * SLABS;
        it->left = ULONG_MAX;
        for (int a = 0; a < 3; a++) {
            it->left &= sets[a * SLABS + (it->high >> 8 * a & 255)] & sets[(3 + a) * SLABS + (it->low >> 8 * a & 255)];
        }
    }
    it->item = items[it->next - 1 - clz(it->left & -it->left)];
    it->left &= it->left - 1;
    return true;
}
