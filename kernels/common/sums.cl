// Sums over many work items that come out the same on every run. Integer addition doesn't depend
// on its order, so terms are rounded to fixed point and added atomically.
//
// A `Sum` is 64 bits of fixed point, which `add_to_sum` adds to and `value_of` reads.

#include "common/math.cl"

// OpenCL 1.2 has no 64-bit atomics, so the carry is a second 32-bit one.
INLINE void add_to_sum(global Sum* sum, float term) {
    long fixed = convert_long_sat(term * SUM_UNITS);
    uint low = (uint)fixed;
    if (fixed == 0) return;
    uint high = (uint)(fixed >> 32) + (atomic_add(&sum->low, low) > ~low);
    if (high != 0) atomic_add(&sum->high, high);
}

INLINE float value_of(Sum sum) {
    return (float)upsample((int)sum.high, sum.low) / SUM_UNITS;
}

// Adds the whole group's terms with one atomic. Every work item of the group must call it.
INLINE void add_group_to_sum(global Sum* sum, local float* terms, float term) {
    terms[get_local_id(0)] = term;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) != 0) return;
    float4 partial = 0.0f;
    for (uint k = 0; k < GROUP / 4; k++) partial += vload4(k, terms);
    for (uint k = GROUP / 4 * 4; k < GROUP; k++) partial.x += terms[k];
    add_to_sum(sum, partial.x + partial.y + partial.z + partial.w);
}
