// From the particles to the grid, with trilinear weights. Each cell gathers from the 27 around it, so
// sums have one order and need no atomics.

#include "flip/boundary.cl"
#include "flip/liquid.cl"

#define PARTICLES_IN_CELL (CELL * CELL * CELL)
// The variance of a tent that is sampled at the quarters, and that within one sample.
#define TENT_VARIANCE 0.1875f
#define SAMPLE_VARIANCE 0.02f

// How far a cell's centre sees each way, in cells: liquid beyond a thin wall is not its own. Towards
// a neighbour that is walled off its tent doesn't fall. A particle's weights then always add up to
// one, and the volume doesn't depend on how near to walls the particles keep.
typedef struct {
    float3 low, high, low_slope, high_slope;
} View;

INLINE View view_from(const World* world, global const uint* links, global const float4* apertures, global const Cut* cuts,
                      uint i, int3 cell) {
    float3 centre = centre_of(cell);
    View view = { fmax((world->low_wall.xyz - centre) / CELL, -1.0f), fmin((world->high_wall.xyz - centre) / CELL, 1.0f) };
    view.low_slope = view.low > -1.0f ? (float3)(0.0f) : (float3)(1.0f);
    view.high_slope = tank_shares(world, cell + 1) == 0.0f ? (float3)(0.0f) : (float3)(1.0f);
    if (!is_cut(apertures[i])) return view;
    view.low = fmax(view.low, cuts[i].crossings.xyz - 1.0f);
    view.low_slope = view.low > -1.0f ? (float3)(0.0f) : (float3)(1.0f);
    FOR_AXES(a) {
        uint j = beside(links, i, a, 1);
        float crossing = is_cut(apertures[j]) ? ALONG(cuts[j].crossings, a) : 0.0f;
        if (crossing == 0.0f) continue;
        view.high = with(view.high, a, fmin(ALONG(view.high, a), crossing));
        view.high_slope = with(view.high_slope, a, 0.0f);
    }
    return view;
}

// One axis of the tent around a centre, as four samples: their weights, and where they are.
INLINE float4 sample_tent(const View* view, int a, float4* places) {
    float4 starts = (float4)(-1.0f, -0.5f, 0.0f, 0.5f);
    float4 from = fmax(starts, ALONG(view->low, a)), to = fmin(starts + 0.5f, ALONG(view->high, a));
    *places = 0.5f * (from + to);
    return fmax(to - from, 0.0f) * (1.0f - fmax(*places * ALONG(view->high_slope, a), -*places * ALONG(view->low_slope, a)));
}

// How much of a cell's tent is open to liquid, the mean height of that part in cells, and its spread
// against the whole tent's.
INLINE float3 open_part(global const uint* links, global const float4* apertures, global const Cut* cuts, uint i, View view,
                        float3 up) {
    bool is_near_solid = SOLIDS && apertures[i].w < 2.0f * CELL;
    if (!is_near_solid && all(view.low == -1.0f) && all(view.high == 1.0f)) return (float3)(1.0f, 0.0f, 1.0f);
    float4 x, y, z, along_x = sample_tent(&view, 0, &x), sum = 0.0f, first = 0.0f, second = 0.0f;
    float along_y[4], along_z[4], heights_y[4], heights_z[4];
    vstore4(sample_tent(&view, 1, &y), 0, along_y);
    vstore4(sample_tent(&view, 2, &z), 0, along_z);
    vstore4(y * up.y, 0, heights_y);
    vstore4(z * up.z, 0, heights_z);
    for (int k = 0; k < 16; k++) {
        float4 weight = along_x * along_y[k & 3] * along_z[k >> 2], height = x * up.x + heights_y[k & 3] + heights_z[k >> 2];
        if (is_near_solid) {
            float taken[4];
            for (int n = 0; n < 4; n++) {
                int3 eighth = (int3)(n, k & 3, k >> 2) - 1;
                uint j = offset_cell(links, i, eighth >> 1);
                taken[n] = is_cut(apertures[j]) ? solid_share(cuts + j, eighth & 1) : 0.0f;
            }
            weight *= 1.0f - vload4(0, taken);
        }
        sum += weight, first += weight * height, second += weight * height * height;
    }
    float open = dot(sum, 1.0f), mean = dot(first, 1.0f) / fmax(open, 1e-6f);
    float variance = fmax(dot(second, 1.0f) / fmax(open, 1e-6f) - mean * mean, 0.0f);
    float spread = native_sqrt((variance + SAMPLE_VARIANCE) / (TENT_VARIANCE + SAMPLE_VARIANCE));
    return (float3)(open, mean, dot(up, up) > 0.0f ? spread : 1.0f);
}

// `pressures` gets a first guess from the particles' own, so that no state but theirs outlives a step.
kernel void to_grid(GRID, BOUNDARY, LIQUID, global const float4* restrict materials, global const float* restrict wetting,
                    global const uint* restrict cell_start, global const float4* restrict position,
                    global const float4* restrict velocity, global float4* restrict transferred,
                    global float2* restrict pressures) {
    uint i = TILE + get_global_id(0);
    if (i >= cells) return;
    int3 cell = coordinates(corners, i);
    View view = view_from(&world, links, apertures, cuts, i, cell);
    bool is_screened = is_cut(apertures[i]);
    float3 corner = convert_float3(cell);
    // Each has the three faces, and in w the centre.
    float4 weight = 0.0f, mass = 0.0f, momentum = 0.0f, material = 0.0f;
    float cosine = 0.0f;
    // A row of three cells is one range of particles, unless it leaves the tile.
    int last_in_tile = (cell.x & 3) == 3 ? 0 : 1, first_in_tile = (cell.x & 3) == 0 ? 0 : -1;
    for (int row = 0; row < 9; row++) {
        int3 offset = (int3)(0, row % 3 - 1, row / 3 - 1);
        uint middle = offset_cell(links, i, offset), first = cell_start[middle + first_in_tile];
        uint inside = cell_start[middle + last_in_tile + 1] - first, outside = 0, jump = 0;
        if (first_in_tile + last_in_tile != 0) {
            uint other = offset_cell(links, i, (int3)(-first_in_tile - last_in_tile, offset.yz));
            jump = cell_start[other] - inside;
            outside = cell_start[other + 1] - cell_start[other];
        }
        for (uint k = 0; k < inside + outside; k++) {
            uint j = k + (k < inside ? first : jump);
            float4 there = position[j];
            float3 d = there.xyz * (1.0f / CELL) - corner, from_centre = d - 0.5f;
            float3 to_face = fmax(1.0f - fabs(d), 0.0f);
            float3 to_centre = fmax(1.0f - fmax(from_centre * view.high_slope, -from_centre * view.low_slope), 0.0f);
            float4 w = (float4)(to_face, to_centre.x) * to_centre.yzxy * to_centre.zxyz;
            if (is_screened && (any(from_centre < view.low) || any(from_centre > view.high))) w.w = 0.0f;
            weight += w;
#if MIXTURE
            float4 own = material_of(materials, there);
            material += w.w * own;
            cosine += w.w * wetting[(int)there.w];
            w.xyz *= MASS(own);
            mass += w;
#endif
            momentum += w * velocity[j];
        }
    }
    float4 mean = momentum / fmax(MIXTURE ? mass : weight, 1e-20f);
    transferred[i] = (float4)(mean.xyz, 0.0f);
    pressures[i] = (float2)(clamp(mean.w * world.dt / CELL, -flow.most_pressure, flow.most_pressure), 0.0f);
#if MIXTURE
    material = weight.w > 0.0f ? material / weight.w : flow.material;
    mixtures[i] = material;
    densities[i] = (float4)(weight.xyz > 0.0f ? mass.xyz / weight.xyz : (float3)(MASS(material)), cosine / fmax(weight.w, 1e-20f));
#endif
    weights[i] = weight /= PARTICLES_IN_CELL;

    // Beside a wall, this is where a level surface would give the open part its fill.
    float3 open = open_part(links, apertures, cuts, i, view, flow.up.xyz);
    fills[i] = (float2)(1.0f - open.x, 1.0f + open.y + open.z * depth_of(weight.w / fmax(open.x, 1e-3f)));
}
