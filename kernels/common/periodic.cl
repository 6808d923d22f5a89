// A periodic tank stands for endless copies of itself, so each point has an image in every copy. A `period` is zero
// along an axis that is not periodic. Unless PERIODIC is set, these functions do nothing and cost nothing.

#include "common/math.cl"

// The image of `point` that is nearest to `near`.
INLINE float3 image_near(float4 period, float3 point, float3 near) {
    return PERIODIC ? point - period.xyz * rint((point - near) / fmax(period.xyz, 1.0f)) : point;
}

// The image that is in the tank. Rounding never leaves it on the high side, and NaN becomes 0.
INLINE float3 wrapped(float4 period, float3 point) {
    if (!PERIODIC) return point;
    float3 image = point - period.xyz * floor(point / fmax(period.xyz, 1.0f));
    return period.xyz > 0.0f ? fmin(fmax(image, 0.0f), (1.0f - 0x1p-22f) * period.xyz) : point;
}
