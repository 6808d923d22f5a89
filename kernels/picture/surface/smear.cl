// What keeps thin liquid whole in both renderers. These functions read and write no buffer.

#include "picture/world/math.cl"

#define LONGEST_SMEAR 4.0f  // in spacings

// A nozzle lays its particles in layers, which draw apart as a stream speeds up, and would show as ribs. Smearing each
// particle over the time between two layers fills the gaps exactly. This is that stretch of its path, in spacings.
// `nozzle_speed` is zero if no nozzle runs.
INLINE float3 smear_of(float3 velocity, float nozzle_speed)
{
    return nozzle_speed > 0 ? velocity / fmax(nozzle_speed, norm(velocity) / LONGEST_SMEAR) : 0;
}

// How much a neighbourhood is that of a sheet whose particles have drawn apart, from 0 to 1. It must have a few
// `neighbours`, that spread in two directions. `a` is the diagonal of its covariance, and `b` holds xy, xz and yz.
INLINE float sparseness(float3 a, float3 b, float neighbours)
{
    float trace = a.x + a.y + a.z + 1e-3f, flatness = 4 * (dot(a, a.yzx) - dot(b, b)) / (trace * trace);
    return ease(0.1f, 0.5f, flatness) * ease(1.3f, 2.0f, neighbours) * ease(11.0f, 4.0f, neighbours);
}
