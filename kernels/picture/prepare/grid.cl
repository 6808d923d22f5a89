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

// Interpolates cells of four half floats. `place` counts from the middle of the first.
float4 half_cells_at(int4 cells, global const float2* values, float3 place)
{
    float3 at = clamp(place, (float3)(0), convert_float3(cells.xyz - 1)), t = at - floor(at);
    int3 low = convert_int3(at), next = (min(low + 1, cells.xyz - 1) - low) * (int3)(1, cells.x, cells.x * cells.y);
    global const half* first = (global const half*)(values + low.x + cells.x * (low.y + cells.y * low.z));
#define ALONG_X(offset) mix(vload_half4(offset, first), vload_half4(offset + next.x, first), t.x)
    return mix(mix(ALONG_X(0), ALONG_X(next.y), t.y), mix(ALONG_X(next.z), ALONG_X(next.y + next.z), t.y), t.z);
#undef ALONG_X
}

float scalar_at(Grid grid, global const float* values, float3 position)
{
    float sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        float weight, here = values[corner_cell(grid, position, corner, &weight)];
        sum += weight * here;
    }
    return sum;
}
