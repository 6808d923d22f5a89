// Reading the picture's own grid over the tank: the flow in its cells, and its neighbour lists.
// Every sum is of integers, so the order of the work items does not matter.

#define UNIT 4096.0f        // the weight of one particle
#define MAX_SPEED 50.0f     // m/s: more could overflow a sum
#define END_OF_LIST 0xffffffffu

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

int3 bucket_of(Grid grid, float3 position)
{
    return convert_int3_sat(clamp(position / (2 * grid.scale.w), 0.0f, 1e6f));
}

size_t bucket_index(Grid grid, int3 bucket)
{
    int3 b = bucket & (grid.buckets.xyz - 1);
    return b.x + grid.buckets.x * (b.y + (size_t)grid.buckets.y * b.z);
}

// Runs the statement after it for each particle `j` in the buckets within `radius` of `centre`.
// Links count from one, so that a cleared table is empty.
#define FOR_EACH_NEARBY(j, grid, heads, links, centre, radius)                                  \
    for (int3 low = bucket_of(grid, (centre) - (radius)), high = bucket_of(grid, (centre) + (radius)), b = low; \
         b.z <= high.z; b = b.x < high.x ? b + (int3)(1, 0, 0)                                  \
                          : b.y < high.y ? (int3)(low.x, b.y + 1, b.z) : (int3)(low.xy, b.z + 1)) \
        for (uint j = heads[bucket_index(grid, b)] - 1; j != END_OF_LIST; j = links[j] - 1)
