// Neighbours are handled LANES at a time: eight fill a CPU's vector registers, and four keep
// several of a GPU thread's loads in flight. A `lanes` value holds one number per neighbour.
//
// These are the types and the arithmetic for that. Only `gather` and `materials_of` read a buffer.

#include "common/math.cl"

// Mesa 25.0 garbles a struct of float8 that is passed by value to an always_inline function. This
// is for SPH alone, since without the attribute FLIP's kernels crash that driver.
#if RUSTICL && LANES == 8
#undef INLINE
#define INLINE static inline
#endif

#if LANES == 8
typedef float8 lanes;
typedef uint8 lane_uints;
// An index for each lane. A CPU fetches these faster one by one than out of a vector register.
typedef struct { uint s0, s1, s2, s3, s4, s5, s6, s7; } Batch;
#define EACH_LANE(v) (v).s0, (v).s1, (v).s2, (v).s3, (v).s4, (v).s5, (v).s6, (v).s7
#define LAST_LANE(v) (v).s7
#define as_lane_uints as_uint8
#define signed_lanes(bits) convert_float8(as_int8(bits))
#else
typedef float4 lanes;
typedef uint4 lane_uints;
typedef uint4 Batch;
#define EACH_LANE(v) (v).s0, (v).s1, (v).s2, (v).s3
#define LAST_LANE(v) (v).s3
#define as_lane_uints as_uint4
#define signed_lanes(bits) convert_float4(as_int4(bits))
#endif

typedef struct { lanes x, y, z; } lanes3;
typedef struct { lanes3 xyz; lanes w; } lanes4;

#define ZERO_LANES3 ((lanes3){ (lanes)(0.0f), (lanes)(0.0f), (lanes)(0.0f) })

INLINE Batch to_batch(lane_uints indices) {
    Batch batch = { EACH_LANE(indices) };
    return batch;
}

// values[j], for each lane's j.
INLINE lanes4 gather(global const float4* values, Batch j) {
#if LANES == 8
    // A 4×4 transpose in each half of the register, in the shuffles that AVX has.
    float8 a = (float8)(values[j.s0], values[j.s4]), b = (float8)(values[j.s1], values[j.s5]);
    float8 c = (float8)(values[j.s2], values[j.s6]), d = (float8)(values[j.s3], values[j.s7]);
    float16 ab = (float16)(a, b), cd = (float16)(c, d);
    float16 xy = (float16)(ab.s08194c5d, cd.s08194c5d), zw = (float16)(ab.s2a3b6e7f, cd.s2a3b6e7f);
    return (lanes4){ { xy.s018945cd, xy.s23ab67ef, zw.s018945cd }, zw.s23ab67ef };
#else
    float4 a = values[j.s0], b = values[j.s1], c = values[j.s2], d = values[j.s3];
    lanes3 xyz = { (lanes)(a.x, b.x, c.x, d.x), (lanes)(a.y, b.y, c.y, d.y), (lanes)(a.z, b.z, c.z, d.z) };
    return (lanes4){ xyz, (lanes)(a.w, b.w, c.w, d.w) };
#endif
}

// a − b
INLINE lanes3 minus(lanes3 a, float3 b) {
    return (lanes3){ a.x - b.x, a.y - b.y, a.z - b.z };
}

// sum + scale · a
INLINE lanes3 plus_scaled(lanes3 sum, lanes scale, lanes3 a) {
    return (lanes3){ sum.x + scale * a.x, sum.y + scale * a.y, sum.z + scale * a.z };
}

// sum + scale · (a × b)
INLINE lanes3 plus_cross(lanes3 sum, lanes scale, lanes3 a, lanes3 b) {
    lanes3 product = { a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x };
    return plus_scaled(sum, scale, product);
}

INLINE lanes dots(lanes3 a, lanes3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE lanes positive(lanes a) {
    return a > 0.0f ? a : (lanes)(0.0f);
}

INLINE float4 fold_to_four(lanes a) {
#if LANES == 8
    return a.lo + a.hi;
#else
    return a;
#endif
}

INLINE float total(lanes a) {
    float4 four = fold_to_four(a);
    four += four.zwxy;
    return four.x + four.y;
}

// Three totals, which share their shuffles.
INLINE float3 total3(lanes3 a) {
    float4 x = fold_to_four(a.x), y = fold_to_four(a.y), z = fold_to_four(a.z);
    float4 xyxy = (float4)(x.s0, y.s0, x.s1, y.s1) + (float4)(x.s2, y.s2, x.s3, y.s3);
    z += z.s2301;
    return ((float4)(xyxy.lo, z.s01) + (float4)(xyxy.hi, z.s10)).xyz;
}

// The mass, viscosity and surface tension for the w of several positions.
INLINE lanes3 materials_of(global const float4* materials, lanes w) {
    Batch indices = { EACH_LANE(w) };
    return gather(materials, indices).xyz;
}
