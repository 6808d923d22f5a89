// The picture's own grid over the tank: how full each cell is, its colour and flow, and which
// particles are in it. Every sum is of integers, so the order of the work items does not matter.

// The same layout as `Layout` in src/present/grid.rs.
typedef struct {
    int4 cells;     // w: their number
    float4 scale;   // cells a metre; w: the particles' spacing
    int4 buckets;   // of the neighbour lists, which are two spacings wide and wrap around; w: their number
} Grid;

#define UNIT 4096.0f        // the weight of one particle
#define FASTEST 50.0f       // m/s: more could overflow a sum
#define NOBODY 0xffffffffu

// A cell's sums lie in planes, so that one that is not needed is not touched.
enum { WEIGHT, FLOW_X, FLOW_Y, FLOW_Z, RED, GREEN, BLUE };

// One of the eight cells around a point, and its trilinear weight. Clamping mirrors at the walls.
size_t corner_cell(Grid grid, float3 position, int corner, float* weight)
{
    float3 at = position * grid.scale.xyz - 0.5f, low = floor(at);
    int3 high = (int3)(corner & 1, (corner >> 1) & 1, corner >> 2);
    float3 shares = fabs(convert_float3(1 - high) - (at - low));
    *weight = shares.x * shares.y * shares.z;
    int3 cell = clamp(convert_int3_sat(low) + high, (int3)(0), grid.cells.xyz - 1);
    return cell.x + grid.cells.x * (cell.y + (size_t)grid.cells.y * cell.z);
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
        for (uint j = heads[bucket_index(grid, b)] - 1; j != NOBODY; j = links[j] - 1)

// `tints` holds each material's extinction, and in w how readily it foams.
kernel void deposit(
    uint count, Grid grid, uint with_flow, uint with_tints, global const float4* places,
    global const float4* motions, global const float4* tints, global int* sums,
    global uint* heads, global uint* links)
{
    size_t i = get_global_id(0), plane = grid.cells.w;
    if (i >= count) return;
    float4 place = places[i];
    links[i] = atomic_xchg(&heads[bucket_index(grid, bucket_of(grid, place.xyz))], (uint)i + 1);

    float3 velocity = clamp(motions[i].xyz, -FASTEST, FASTEST), tint = tints[(uint)place.w].xyz;
    for (int corner = 0; corner < 8; corner++) {
        float weight;
        global int* cell = sums + corner_cell(grid, place.xyz, corner, &weight);
        weight *= UNIT;
        atomic_add(cell, (int)(weight + 0.5f));
        if (with_flow) {
            atomic_add(cell + FLOW_X * plane, (int)(weight * velocity.x));
            atomic_add(cell + FLOW_Y * plane, (int)(weight * velocity.y));
            atomic_add(cell + FLOW_Z * plane, (int)(weight * velocity.z));
        }
        if (with_tints) {
            atomic_add(cell + RED * plane, (int)(weight * tint.x));
            atomic_add(cell + GREEN * plane, (int)(weight * tint.y));
            atomic_add(cell + BLUE * plane, (int)(weight * tint.z));
        }
    }
}

// Turns the sums into the texels that the shaders march through, and leaves them zero again.
kernel void settle(
    Grid grid, uint with_tints, float4 only_tint, global int* sums, global float4* flow, global uchar4* texels)
{
    size_t i = get_global_id(0), plane = grid.cells.w;
    if (i >= plane) return;
    global int* cell = sums + i;
    float weight = *cell;
    if (weight == 0) {
        flow[i] = 0;
        texels[i] = 0;
        return;
    }
    float3 particles = grid.scale.xyz * grid.scale.w;
    float fill = fmin(weight / UNIT * particles.x * particles.y * particles.z, 1.0f);
    flow[i] = (float4)((float3)(cell[FLOW_X * plane], cell[FLOW_Y * plane], cell[FLOW_Z * plane]) / weight, fill);
    float3 tints = (float3)(cell[RED * plane], cell[GREEN * plane], cell[BLUE * plane]);
    float3 tint = with_tints ? tints / weight : only_tint.xyz;
    texels[i] = convert_uchar4_sat_rte(255 * fill * (float4)(tint, 1));
    for (int sum = WEIGHT; sum <= BLUE; sum++) cell[sum * plane] = 0;
}
