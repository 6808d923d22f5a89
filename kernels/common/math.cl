// Small functions that every stage uses.
//
// Throughout the solvers a length is in spacings, a time in seconds and a mass in particles of
// water. So a particle's volume is 1.

#define INLINE static inline __attribute__((always_inline))
// A GPU's compiler inlines every other function. For a large one with many callers, that takes many seconds.
#define NOINLINE static __attribute__((noinline))

// Unlike `fmax` it makes no promise about NaN, and so is one instruction everywhere.
INLINE float larger(float a, float b) {
    return a > b ? a : b;
}

// The built-in `length` guards against overflow, which some drivers do slowly.
INLINE float norm(float3 a) {
    return native_sqrt(dot(a, a));
}

// The unit vector along `a`, or zero if `a` is zero.
INLINE float3 direction(float3 a) {
    return a * native_rsqrt(dot(a, a) + 1e-20f);
}

// Points that are evenly spread over any run of numbers (Roberts 2018).
INLINE uint3 r3_sequence(uint number) {
    return number * (uint3)(3518319155u, 2882110345u, 2360945575u);
}

// exp(-x) for x from 0 on, to third order. A CPU's driver takes a long time even over `native_exp`.
INLINE float decayed(float x) {
    return native_recip(1.0f + x + x * x * (0.5f + x * (1.0f / 6.0f)));
}

// The natural logarithm to within 2e-4, for the same reason. It is the series of artanh, on the mantissa.
INLINE float quick_log(float x) {
    int exponent = as_int(x) - as_int(M_SQRT1_2_F) >> 23;
    float mantissa = as_float(as_int(x) - exponent * (1 << 23));
    float ratio = native_divide(mantissa - 1.0f, mantissa + 1.0f);
    return exponent * M_LN2_F + ratio * (2.0f + (2.0f / 3.0f) * ratio * ratio);
}
