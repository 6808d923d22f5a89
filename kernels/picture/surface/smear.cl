// A nozzle lays its particles in layers, which draw apart as a stream speeds up, and would show as ribs. Smearing each
// particle over the time between two layers fills the gaps exactly. These functions read and write no buffer.

#include "picture/world/math.cl"

#define LONGEST_SMEAR 4.0f  // in spacings

// The stretch of its path that a particle stands for, in spacings. `nozzle_speed` is zero if no nozzle runs.
INLINE float3 smear_of(float3 velocity, float nozzle_speed)
{
    return nozzle_speed > 0 ? velocity / fmax(nozzle_speed, norm(velocity) / LONGEST_SMEAR) : 0;
}

// How far a neighbourhood spreads in two directions and not just one, from 0 to 1. `a` is the diagonal of its
// covariance, and `b` holds xy, xz and yz.
INLINE float sheetness(float3 a, float3 b)
{
    float trace = a.x + a.y + a.z + 1e-3f;
    return ease(0.2f, 0.7f, 4 * (dot(a, a.yzx) - dot(b, b)) / (trace * trace));
}
