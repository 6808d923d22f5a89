// Sheets, threads and drops, which are too thin for the bulk. Each of their particles is a Gaussian
// that is shaped like its neighbourhood (Yu and Turk 2013). Their sum is joined to the bulk.
// Reads the particles, the diffuse particles and the bulk's level set, and writes `voxels` and `clearances`.

#include "picture/surface/bulk.cl"

#define REACH 2.6f          // of a neighbourhood, in spacings
#define CUT_OFF 9.0f        // the square of a Gaussian's extent, in standard deviations

INLINE int3 block_of(float3 position, float spacing) { return convert_int3_sat_rtn(position / (REACH * spacing)); }

INLINE uint block_index(int3 bucket)
{
    bucket &= BUCKETS - 1;
    return bucket.x + BUCKETS * (bucket.y + BUCKETS * bucket.z);
}

// Runs `VISIT` for each particle `j` within reach of a position, `d` spacings from it, at `q` times the
// reach squared. Three lists are walked at once, so that their waits for memory overlap.
#define FOR_EACH_NEAR(j, position, spacing, VISIT)                                                     \
    for (int row_ = 0; row_ < 9; row_++) {                                                             \
        int3 block_ = block_of(position, spacing) + (int3)(0, row_ % 3 - 1, row_ / 3 - 1);             \
        uint next_[3];                                                                                 \
        _Pragma("unroll") for (int k_ = 0; k_ < 3; k_++) {                                             \
            next_[k_] = heads[block_index(block_ + (int3)(k_ - 1, 0, 0))];                             \
        }                                                                                              \
        while (next_[0] | next_[1] | next_[2]) {                                                       \
            _Pragma("unroll") for (int k_ = 0; k_ < 3; k_++) {                                         \
                uint j = max(next_[k_], 1u) - 1, link_ = links[j];                                     \
                float3 d = (positions[j].xyz - (position)) * (1 / (spacing));                          \
                float q = dot(d, d) * (1 / (REACH * REACH));                                           \
                if (next_[k_] != 0 && q < 1) VISIT                                                     \
                next_[k_] = next_[k_] != 0 ? link_ : 0;                                                \
            }                                                                                          \
        }                                                                                              \
    }

// Links count from one, so that a cleared table is empty.
kernel void link_particles(
    uint count, float spacing, global const float4* positions, global uint* heads, global uint* links)
{
    uint i = get_global_id(0);
    if (i < count) links[i] = atomic_xchg(heads + block_index(block_of(positions[i].xyz, spacing)), i + 1);
}

kernel void scatter_sheets(
    uint count, Lattice bulk, Lattice fine, float spacing, float shift, float nozzle_speed,
    global const float4* positions, global const float4* velocities, global const float4* quantities,
    global const uint* heads, global const uint* links, global const float* level_set, global int* sheets)
{
    uint i = get_global_id(0);
    if (i >= count) return;
    float3 position = positions[i].xyz, now = extrapolated(positions[i], velocities[i], shift);
    float3 place = place_of(bulk, now);
    float level = trilinear_at(bulk.nodes, level_set, place), exposure = ease(-0.75f, -0.3f, level);
    if (exposure == 0) return;
    // Most exposed particles lie on deep liquid, which the level set shows without a neighbour search.
    float4 spline;
#define READ(i) level_set[i]
    QUADRATIC(spline, READ, bulk.nodes, place)
#undef READ
    float3 below = place - 1.6f * spacing / bulk.origin.w * direction(spline.xyz);
    if (trilinear_at(bulk.nodes, level_set, below) < -1.3f) return;

    int4 moments = 0;
    int3 squares = 0, products = 0;
    FOR_EACH_NEAR(j, position, spacing, {
        float weight = SUM_UNIT * (1 - q * native_sqrt(q));
        moments += convert_int4(weight * (float4)(d, 1));
        squares += convert_int3(weight * d * d);
        products += convert_int3(weight * d.xxy * d.yzz);
    })
    float total = fmax((float)moments.w, SUM_UNIT), neighbours = total / SUM_UNIT;
    float3 mean = convert_float3(moments.xyz) / total;
    // On thick liquid a Gaussian would only add a bump. At a wall, where neighbours are few, the depth behind shows it.
    float behind = trilinear_at(bulk.nodes, level_set, place_of(bulk, now + 2 * spacing * mean));
    // Where the bulk's cells are several spacings wide, it misses even a stream that has all its neighbours.
    float missed = bulk.origin.w > 1.5f * spacing ? ease(-0.2f, 0.2f, level) : 0;
    exposure *= fmax(ease(24.0f, 17.0f, neighbours), missed) * ease(-1.15f, -0.8f, behind);
    if (exposure == 0) return;

    // The covariance, in square voxels. Lone drops come in many sizes, down to what a voxel can show.
    float scale = spacing / fine.origin.w;
    float alone = ease(3.0f, 1.0f, neighbours);
    float size = mix(1.0f, 0.55f + 0.45f * unit_float(hash_bits(as_uint(quantities[i].w))), alone);
    float least = fmax(0.3f * size * scale, 0.56f);
    // `a` is the diagonal, and `b` holds xy, xz and yz.
    float3 a = convert_float3(squares) / total - mean * mean;
    float3 b = convert_float3(products) / total - mean.xxy * mean.yzz;
    // A sheet would tear where its particles have drawn apart, so they are widened there.
    float sparse = sparseness(a, b, neighbours);
    float stretch = scale * scale * (mix(0.3f, 0.62f, ease(1.0f, 8.0f, neighbours)) + 0.8f * sparse);
    // Gaussians must overlap more than boxes do for their sum to be even.
    float3 smear = (1 - alone) * scale * smear_of(velocities[i].xyz, nozzle_speed);
    a = least * least + stretch * a + smear * smear / 5;
    b = stretch * b + smear.xxy * smear.yzz / 5;
    float3 inverse_a = a.yxx * a.zzy - b.zyx * b.zyx;
    float3 inverse_b = (float3)(b.y * b.z - a.z * b.x, b.x * b.z - a.y * b.y, b.x * b.y - a.x * b.z);
    float determinant = a.x * inverse_a.x + b.x * inverse_b.x + b.y * inverse_b.y;
    if (!(determinant > 0)) return;
    float volume = pown(size * scale, 3);
    float sheet_peak = volume * 0.075f * (1 + 2.6f * sparse) * rsqrt(determinant);
    float drop_peak = scale < FINEST_DROP ? 0 : 1.7f * alone * pown(least, 3) * rsqrt(determinant);
    float peak = SUM_UNIT * exposure * fmax(sheet_peak, drop_peak);
    inverse_a /= determinant;
    inverse_b *= 2 / determinant;

    float3 centre = place_of(fine, now + 0.8f * (1 - sparse) * spacing * mean), extent = sqrt(CUT_OFF * a);
    int3 low = max(convert_int3_sat_rtp(centre - extent), 0);
    int3 high = min(convert_int3_sat_rtn(centre + extent), fine.nodes.xyz - 1);
    for (int z = low.z; z <= high.z; z++) {
        for (int y = low.y; y <= high.y; y++) {
            for (int x = low.x; x <= high.x; x++) {
                float3 d = (float3)(x, y, z) - centre;
                float q = dot(inverse_a, d * d) + dot(inverse_b, d.xxy * d.yzz);
                if (q >= CUT_OFF) continue;
                int index = index_of(fine.nodes, (int3)(x, y, z));
                float gaussian = native_exp(-0.5f * q) - exp(-0.5f * CUT_OFF);
                atomic_add(sheets + index, (int)(peak * gaussian));
            }
        }
    }
}

// Whitewater on and in the liquid, on the bulk's lattice. `cover` is the area that a particle of size
// one hides, in square cells.
kernel void scatter_foam(
    Lattice bulk, float cover, float shift, global const uint* alive, global const float4* diffuse_positions,
    global const float4* diffuse_velocities, global const float* level_set, global int* foam)
{
    uint i = get_global_id(0);
    if (i >= *alive) return;
    float3 place = place_of(bulk, extrapolated(diffuse_positions[i], diffuse_velocities[i], shift));
    float level = trilinear_at(bulk.nodes, level_set, place), size = fmin(diffuse_positions[i].w, 0.8f);
    float amount = cover * size * size * mix(0.6f, 1.0f, ease(-2.0f, -1.0f, level)) * ease(1.7f, 0.3f, level);
    if (amount > 0) scatter(bulk.nodes, foam, place, SUM_UNIT * amount);
}

// Writes the voxels: the smooth union of the bulk and the sheets, and the foam. The sheets' sums are left zero.
kernel void join_voxels(
    Lattice bulk, Lattice fine, global const float* level_set, global int* sheets, global const int* foam,
    global int* voxels)
{
    uint i = get_global_id(0);
    if (i >= fine.nodes.w) return;
    float3 place = place_of(bulk, position_of(fine, node_of(fine.nodes, i)));
    float level = level_set[index_of(bulk.nodes, convert_int3(clamp_place(bulk.nodes, place) + 0.5f))];
    float foam_depth = 0;
    if (fabs(level) < 2.05f) {
        float4 spline;
#define READ(i) level_set[i]
        QUADRATIC(spline, READ, bulk.nodes, place)
#undef READ
        level = spline.w;
    }
    if (level < 2.05f) {
#define READ(i) (foam[i] / SUM_UNIT)
        TRILINEAR(foam_depth, READ, bulk.nodes, place)
#undef READ
    }
    float ratio = bulk.origin.w / fine.origin.w;
    level *= ratio;
    // Sparse bubbles are drawn one by one, so only dense foam is kept as a volume.
    foam_depth *= ease(-0.05f, 0.4f, foam_depth) / ratio;

    int sheet = sheets[i];
    if (sheet != 0) {
        // A Gaussian's logarithm is a parabola, which the spline follows exactly: small drops stay round.
        float thin = 0.36f * ratio * log(0.5f / (sheet / SUM_UNIT + 0.0014f));
        float fillet = 0.7f * ratio, overlap = fmax(fillet - fabs(thin - level), 0.0f);
        level = fmin(level, thin) - overlap * overlap / (4 * fillet) * ease(0.0f, 0.1f * SUM_UNIT, sheet);
        sheets[i] = 0;
    }
    // The distance to the surface, in voxels and negative inside, and the foam's optical depth across the voxel.
    voxels[i] = as_int(convert_short2_sat_rte(VOXEL_UNIT * (float2)(level, foam_depth)));
}

// A brick's clearances are how many bricks away the nearest surface is, and in the upper four bits the
// nearest foam. This pass sets each to zero or to the largest value.
kernel void mark_bricks(Lattice fine, int4 bricks, global const int* voxels, global uchar* clearances)
{
    uint i = get_global_id(0);
    if (i >= bricks.w) return;
    int3 first = BRICK * node_of(bricks, i), last = min(first + BRICK, fine.nodes.xyz - 1);
    short2 low = SHRT_MAX, high = SHRT_MIN;
    for (int z = first.z; z <= last.z; z++) {
        for (int y = first.y; y <= last.y; y++) {
            for (int x = first.x; x <= last.x; x++) {
                short2 voxel = as_short2(voxels[index_of(fine.nodes, (int3)(x, y, z))]);
                low = min(low, voxel);
                high = max(high, voxel);
            }
        }
    }
    uint to_surface = low.x <= 0 && high.x >= 0 ? 0 : MOST_CLEARANCE;
    uint to_foam = high.y > 0.002f * VOXEL_UNIT ? 0 : MOST_CLEARANCE;
    clearances[i] = to_surface | to_foam << 4;
}

// One axis of the Chebyshev distance transform.
kernel void spread_clearances(int4 bricks, int4 along, global const uchar* clearances, global uchar* spread)
{
    uint i = get_global_id(0);
    if (i >= bricks.w) return;
    int3 brick = node_of(bricks, i);
    int2 least = (int2)(clearances[i] & 15, clearances[i] >> 4);
    for (int away = 1; away < max(least.x, least.y); away++) {
        int ahead = clearances[index_of(bricks, min(brick + away * along.xyz, bricks.xyz - 1))];
        int behind = clearances[index_of(bricks, max(brick - away * along.xyz, 0))];
        least = min(least, max((int2)(min(ahead & 15, behind & 15), min(ahead, behind) >> 4), away));
    }
    spread[i] = least.x | least.y << 4;
}
