// Velocity arrows on a plane. Reads the grid's flow, and writes the arrows to OpenGL's own buffer.

#include "picture/prepare/grid.cl"

// Each arrow is the distance covered in `seconds` at the liquid's mean velocity between `span.x` and `span.y` along
// an axis. Where there is no liquid it has no length.
kernel void make_arrows(
    Grid grid, int4 counts, int axis, float4 span, float seconds, global const float4* flow, global Arrow* gl_arrows)
{
    int i = get_global_id(0);
    if (i >= counts.w) return;
    float3 along = (float3)(axis == 0, axis == 1, axis == 2);
    float3 size = convert_float3(grid.cells.xyz) / grid.scale.xyz;
    float3 node = (float3)(i % counts.x, i / counts.x % counts.y, i / counts.x / counts.y);
    float3 foot = (1 - along) * size * (node + 0.5f) / convert_float3(counts.xyz);
    int steps = 1 + (int)((span.y - span.x) * dot(along, grid.scale.xyz));
    float4 sum = 0;
    for (int step = 0; step < steps; step++) {
        float4 here = flow_at(grid, flow, foot + along * mix(span.x, span.y, (step + 0.5f) / steps));
        if (here.w > 0.4f) sum += here.w * (float4)(here.xyz, 1);
    }
    float3 middle = foot + along * 0.5f * (span.x + span.y);
    float3 half_arrow = 0.5f * seconds * (1 - along) * sum.xyz / fmax(sum.w, 1e-6f);
    gl_arrows[i] = (Arrow){(float4)(middle - half_arrow, 0), (float4)(middle + half_arrow, 0)};
}
