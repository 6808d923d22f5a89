// Culls hidden particles. Reads the particles and the grid's fill, and writes the indices of the visible ones.

#include "picture/prepare/grid.cl"

// Marks the particles that lie in the box and within `depth` of its faces, or near the free surface.
kernel void mark_visible(
    uint count, Grid grid, float4 box_max, float depth, global const float4* positions,
    global const float4* velocities, global const float4* flow, global uint* marks)
{
    size_t i = get_global_id(0);
    if (i > count) return;
    bool visible = false;
    if (i < count) {
        float3 position = positions[i].xyz, gaps = fmin(position, box_max.xyz - position);
        float gap = fmin(gaps.x, fmin(gaps.y, gaps.z));
        visible = gap > -0.25f * grid.scale.w
            && (gap < depth || velocities[i].w > 0.1f || flow_at(grid, flow, position).w < 0.88f);
    }
    marks[i] = visible;
}

kernel void list_visible(uint count, global const uint* offsets, global uint* visible)
{
    size_t i = get_global_id(0);
    if (i < count && offsets[i + 1] > offsets[i]) visible[offsets[i]] = i;
}
