// Measures the liquid around the tank's edge, for the open water that goes on from there. Reads the grid's fill.

#include "picture/prepare/grid.cl"

// The height of the liquid at EDGE_SAMPLES places along each side of a rectangle, or −1 where it is dry.
// The sides are in the order −x, +x, −z, +z.
kernel void edge_heights(Grid grid, float4 bounds, global const float4* flow, global float* heights)
{
    int i = get_global_id(0), side = i / EDGE_SAMPLES;
    if (side >= 4) return;
    float along = (float)(i % EDGE_SAMPLES) / (EDGE_SAMPLES - 1), cell = 1 / grid.scale.y;
    float2 at = mix(bounds.xy, bounds.zw, side < 2 ? (float2)(side, along) : (float2)(along, side - 2));
    float fullest = 0, above = 0;
    for (int y = 0; y < grid.cells.y; y++) {
        fullest = fmax(fullest, flow_at(grid, flow, (float3)(at.x, (y + 0.5f) * cell, at.y)).w);
    }
    heights[i] = -1;
    for (int y = grid.cells.y - 1; y >= 0 && fullest > 0.25f; y--) {
        float fill = flow_at(grid, flow, (float3)(at.x, (y + 0.5f) * cell, at.y)).w;
        if (fill >= 0.5f * fullest) {
            heights[i] = (y + 0.5f + (fill - 0.5f * fullest) / (fill - above)) * cell;
            break;
        }
        above = fill;
    }
}
