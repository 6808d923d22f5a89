// An exclusive prefix sum. A work item takes a run of sixteen values, and a group a block of such runs.
//
// Reads `values`. `sum_blocks` writes `block_totals`, from which `sum_prefixes` writes `sums`.

#include "common/math.cl"

// These are macros, since a CPU without AVX-512 warns of every function that takes or gives a uint16.
#define OWN_RUN (get_global_id(0) < runs ? ((global const uint16*)values)[get_global_id(0)] : (uint16)(0))
#define RUN_TOTAL(run) run_total((run).lo + (run).hi)

INLINE uint run_total(uint8 eight) {
    uint4 four = eight.lo + eight.hi;
    return four.x + four.y + four.z + four.w;
}

kernel void sum_blocks(uint runs, global const uint* values, global uint* block_totals) {
    local uint totals[GROUP];
    uint16 run = OWN_RUN;
    totals[get_local_id(0)] = RUN_TOTAL(run);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) != 0) return;
    uint sum = 0;
    for (uint k = 0; k < GROUP; k++) sum += totals[k];
    block_totals[get_group_id(0)] = sum;
}

kernel void sum_prefixes(uint runs, global const uint* values, global const uint* block_totals, global uint* sums) {
    local uint earlier_blocks[GROUP], totals[GROUP];
    uint item = get_local_id(0);
    uint partial_sum = 0;
    for (uint block = item; block < get_group_id(0); block += GROUP) partial_sum += block_totals[block];
    uint16 run = OWN_RUN;
    earlier_blocks[item] = partial_sum;
    totals[item] = RUN_TOTAL(run);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_global_id(0) >= runs) return;

    uint start = 0;
    for (uint k = 0; k < GROUP; k++) start += earlier_blocks[k] + (k < item ? totals[k] : 0);
    uint16 within = run;
    within += (uint16)(0, within.s01234567, within.s89ab, within.scde);
    within += (uint16)((uint2)(0), within.s01234567, within.s89ab, within.scd);
    within += (uint16)((uint4)(0), within.s01234567, within.s89ab);
    within += (uint16)((uint8)(0), within.s01234567);
    ((global uint16*)sums)[get_global_id(0)] = start + within - run;
}
