// The particles again, sorted into buckets, for finding those near a point. A row of buckets is one run of memory,
// and each coordinate has a plane of its own, so a search takes eight particles at a time.
// The order within a bucket varies from run to run, so every sum over neighbours must be of integers.

#include "common/math.cl"
#include "picture/prepare/grid.cl"

// `starts` has each bucket's first particle. `sorted` has six planes: the positions, and then the velocities.
#define NEIGHBOURS uint plane, global const uint* starts, global const float* sorted
#define SAME_NEIGHBOURS plane, starts, sorted

typedef struct {
    float8 x, y, z;
} Vectors;

int3 bucket_of(Grid grid, float3 position)
{
    int3 bucket = convert_int3(clamp(position / (2 * grid.scale.w), 0.0f, 1e6f));
    return (int3)(min(bucket.x, grid.buckets.x - 1), bucket.yz);
}

size_t bucket_index(Grid grid, int3 bucket)
{
    int2 row = bucket.yz & (grid.buckets.yz - 1);
    return bucket.x + grid.buckets.x * (row.x + (size_t)grid.buckets.y * row.y);
}

// The first particle and the end of the part of a row of buckets that may be within `radius` of `centre`.
uint2 run_in_row(Grid grid, global const uint* starts, float3 centre, float radius, int2 row)
{
    float side = 2 * grid.scale.w;
    float2 gaps = fmax(fabs((convert_float2(row) + 0.5f) * side - centre.yz) - 0.5f * side, 0.0f);
    float half_chord = sqrt(fmax(radius * radius - dot(gaps, gaps), 0.0f));
    if (half_chord == 0) return 0;
    int first = bucket_of(grid, centre - half_chord).x, last = bucket_of(grid, centre + half_chord).x;
    global const uint* own = starts + bucket_index(grid, (int3)(0, row));
    return (uint2)(own[first], own[last + 1]);
}

// Runs the statement after it for each eight particles that may be within `radius` of `centre`. They are those from
// `run.x` on, and `IN_RUN(run)` says which of them count.
#define FOR_EACH_EIGHT(run, centre, radius)                                                                     \
    for (int2 low = bucket_of(grid, (centre) - (radius)).yz, high = bucket_of(grid, (centre) + (radius)).yz,    \
         row = low; row.y <= high.y; row = row.x < high.x ? row + (int2)(1, 0) : (int2)(low.x, row.y + 1))      \
        for (uint2 run = run_in_row(grid, starts, centre, radius, row); run.x < run.y; run.x += 8)
#define IN_RUN(run) ((run).x + (uint8)(0, 1, 2, 3, 4, 5, 6, 7) < (run).y)

// Eight positions, or with `first_plane` 3 their velocities, each less `origin` and then times `scale`.
INLINE Vectors load_eight(NEIGHBOURS, uint first, int first_plane, float3 origin, float3 scale)
{
    global const float* at = sorted + first_plane * (size_t)plane + first;
    return (Vectors){
        (vload8(0, at) - origin.x) * scale.x,
        (vload8(0, at + plane) - origin.y) * scale.y,
        (vload8(0, at + 2 * (size_t)plane) - origin.z) * scale.z,
    };
}

INLINE float8 dot_eight(Vectors a, Vectors b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

// The terms where `counts` is set, as integers.
INLINE int8 terms(int8 counts, float8 values) { return convert_int8(counts ? values : (float8)(0)); }

INLINE float sum_of_eight(int8 sums)
{
    int4 halves = sums.lo + sums.hi;
    return halves.x + halves.y + halves.z + halves.w;
}
