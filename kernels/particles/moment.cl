// A particle's velocity at a moment between steps. Past the newer velocity it is extrapolated, by a limited amount.

#include "common/math.cl"

INLINE float3 velocity_at_moment(Moment moment, float3 old_velocity, float3 velocity) {
    float3 change = velocity - old_velocity;
    float overshoot = fmax(moment.velocity_blend - 1.0f, 0.0f);
    float limiter = fmin(moment.most_change / fmax(norm(change), 1e-20f), 1.0f);
    float extrapolation = overshoot * limiter;
    return old_velocity + (fmin(moment.velocity_blend, 1.0f) + extrapolation) * change;
}
