// Reading the picture's own grid over the tank: the flow in its cells.
// Every sum is of integers, so the order of the work items does not matter.

#define UNIT 4096.0f        // the weight of one particle
#define MAX_SPEED 50.0f     // m/s: more could overflow a sum

// The index of a cell, clamped to the grid.
size_t cell_index(Grid grid, int3 cell)
{
    cell = clamp(cell, (int3)(0), grid.cells.xyz - 1);
    return cell.x + grid.cells.x * (cell.y + grid.cells.y * cell.z);
}

// One of the eight cells around a point, and its trilinear weight. Clamping mirrors at the walls.
size_t corner_cell(Grid grid, float3 position, int corner, float* weight)
{
    float3 at = position * grid.scale.xyz - 0.5f, low = floor(at);
    int3 high = (int3)(corner & 1, (corner >> 1) & 1, corner >> 2);
    float3 shares = fabs(convert_float3(1 - high) - (at - low));
    *weight = shares.x * shares.y * shares.z;
    return cell_index(grid, convert_int3_sat(low) + high);
}

// xyz: the fluid's velocity, w: the share of space that it fills.
float4 flow_at(Grid grid, global const float4* flow, float3 position)
{
    float4 sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        float weight;
        float4 here = flow[corner_cell(grid, position, corner, &weight)];
        sum += weight * here.w * (float4)(here.xyz, 1);
    }
    return (float4)(sum.xyz / fmax(sum.w, 1e-6f), sum.w);
}

float4 color_at(Grid grid, global const float4* flow, global const float4* colors, float3 position)
{
    float4 sum = 0;
    float total = 1e-9f;
    for (int corner = 0; corner < 8; corner++) {
        float weight;
        size_t cell = corner_cell(grid, position, corner, &weight);
        weight *= flow[cell].w;
        sum += weight * colors[cell];
        total += weight;
    }
    return sum / total;
}

float wetness_at(Grid grid, global const float* wetness, float3 position)
{
    float sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        float weight, here = wetness[corner_cell(grid, position, corner, &weight)];
        sum += weight * here;
    }
    return sum;
}
