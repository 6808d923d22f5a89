// The smoothing kernel: a Gaussian, tapered to a support of two spacings.
//   W(r) = W₀ (1 − r²/4)² exp(−0.9 r²)
// Particles under pressure lock together a little, like sand. With this width they do so half as
// much as with the cubic spline, and they never pair up.
//
// Throughout the solver a length is in spacings, a time in seconds and a mass in particles of
// water. So a particle's volume is 1, and its density ΣW is 1 at rest, whatever its material.

#define SUPPORT 2.0f
#define NARROWNESS 0.9f
#define OWN_DENSITY 0.34462889f // W₀, such that ΣW = 1 on a cubic lattice

// A particle's view of some neighbours.
typedef struct {
    lanes3 offset; // xⱼ − xᵢ
    lanes value;   // W
    lanes weight;  // −W′/r, so that ∇W = weight · offset
} Pairs;

// exp(−0.9 x) for x up to 4, within 3e-6: the eighth power of a polynomial, fitted at Chebyshev's
// points. On a CPU, `exp` would cost as much as all the rest of a pair.
INLINE lanes gaussian(lanes x) {
    lanes squared = x * x;
    lanes root = (0.99999975f - 0.11249688f * x) + squared * ((6.321828e-03f - 2.328176e-04f * x) + 5.340704e-06f * squared);
    root *= root;
    root *= root;
    return root * root;
}

INLINE Pairs pairs_at(lanes3 offset) {
    lanes r_squared = dots(offset, offset);
    lanes taper = positive(1.0f - 0.25f * r_squared);
    lanes common = OWN_DENSITY * taper * gaussian(r_squared);
    return (Pairs){ offset, common * taper, common * (1.0f + 2.0f * NARROWNESS * taper) };
}

INLINE Pairs pair_up(float3 here, lanes3 there) {
    return pairs_at(minus(there, here));
}
