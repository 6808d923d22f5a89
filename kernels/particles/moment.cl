// Velocities between steps.

#include "common/math.cl"

INLINE float3 velocity_at_moment(Moment moment, float3 old_velocity, float3 velocity) {
    float3 change = velocity - old_velocity;
    float beyond = fmax(moment.velocity_blend - 1.0f, 0.0f) * fmin(moment.most_change / fmax(norm(change), 1e-20f), 1.0f);
    return old_velocity + (fmin(moment.velocity_blend, 1.0f) + beyond) * change;
}
