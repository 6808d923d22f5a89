// An exclusive prefix sum, as a tree in which each work item owns RUN values.

kernel void sum_runs(uint count, global const uint* values, global uint* sums)
{
    size_t run = get_global_id(0), first = run * RUN;
    if (first >= count) return;
    uint sum = 0;
    for (size_t i = first; i < min(first + RUN, (size_t)count); i++) sum += values[i];
    sums[run] = sum;
}

// Replaces each value by the sum of all before it. The top of the tree has no `starts`.
kernel void offset_runs(uint count, global uint* values, global const uint* starts)
{
    size_t run = get_global_id(0), first = run * RUN;
    if (first >= count) return;
    uint sum = count > RUN ? starts[run] : 0;
    for (size_t i = first; i < min(first + RUN, (size_t)count); i++) {
        uint value = values[i];
        values[i] = sum;
        sum += value;
    }
}
