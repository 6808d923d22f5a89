// The cubic spline (Monaghan and Lattanzio 1985), with a support of two spacings:
//   W(r) = [(2 − r)³ − 4 (1 − r)³] / 4π, each bracket counted while it is positive.
//
// Throughout the solver a length is in spacings, a time in seconds and a mass in particles of
// water. So a particle's volume is 1, and its density ΣW is 1 at rest, whatever its material.

#define SUPPORT 2.0f
#define SPLINE_AT_ZERO M_1_PI_F

// A particle's view of some neighbours.
typedef struct {
    lanes3 offset; // xⱼ − xᵢ
    lanes value;   // W
    lanes weight;  // −W′/r, so that ∇W = weight · offset
} Pairs;

INLINE Pairs pair_up(float3 here, lanes3 there) {
    lanes3 offset = minus(there, here);
    lanes r_squared = dots(offset, offset);
    lanes inverse_r = native_rsqrt(r_squared + 1e-12f);
    lanes r = r_squared * inverse_r;
    lanes outer = positive(2.0f - r), inner = positive(1.0f - r);
    lanes outer_squared = outer * outer, inner_squared = 4.0f * inner * inner;
    return (Pairs){
        offset,
        (0.25f * M_1_PI_F) * (outer_squared * outer - inner_squared * inner),
        (0.75f * M_1_PI_F) * (outer_squared - inner_squared) * inverse_r,
    };
}
