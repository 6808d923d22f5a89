// The smoothing kernel: a Gaussian, tapered to a support of two spacings.
//   W(r) = W₀ (1 − r²/4)² exp(−0.9 r²)
// Particles under pressure lock together a little, like sand. With this width they do so half as
// much as with the cubic spline, and they never pair up.
// A particle's density ΣW is 1 at rest, whatever its material.

#include "sph/lanes.cl"

#define SUPPORT 2.0f
#define OWN_DENSITY 0.34462889f // W₀, such that ΣW = 1 on a cubic lattice

// The kernel between a particle and a batch of its neighbours.
typedef struct {
    lanes3 offset; // xⱼ − xᵢ
    lanes value;   // W
    lanes weight;  // −W′/r, so that ∇W = weight · offset
} Pairs;

// (c₀ + c₁ t + … + c₄ t⁴)², in Estrin's order, where few operations wait for each other.
INLINE lanes quartic_squared(lanes t, float c0, float c1, float c2, float c3, float c4) {
    lanes quartic = (c0 + c1 * t) + t * t * ((c2 + c3 * t) + c4 * (t * t));
    return quartic * quartic;
}

// On a CPU, `exp` would cost more than all the rest of a pair. So with t = 4 − r², W / t² and
// weight / t are fourth powers of quartics, fitted by least squares. W is good to 1e-6 and the
// weight to 8e-6, but only within the support.
INLINE lanes value_at(lanes t) {
    lanes root = t * quartic_squared(t, 1.5590616e-01f, 3.4732092e-02f, 4.1854181e-03f, 2.0734608e-04f, 3.1346466e-05f);
    return root * root;
}

INLINE lanes weight_at(lanes t) {
    lanes root = quartic_squared(t, 2.2070473e-01f, 7.3226042e-02f, 8.0690319e-03f, 6.2934827e-04f, 6.9673864e-05f);
    return t * root * root;
}

INLINE Pairs evaluate_kernel(float3 here, lanes3 there) {
    lanes3 offset = minus(there, here);
    lanes t = SUPPORT * SUPPORT - offset.x * offset.x - offset.y * offset.y - offset.z * offset.z;
    return (Pairs){ offset, value_at(t), weight_at(t) };
}
