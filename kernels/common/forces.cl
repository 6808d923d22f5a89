// Accelerations from outside the fluid: gravity, the tank's own motion, force fields, the wave absorber, the
// pointer's hand and the user's force. These functions read the `World` and `force_fields`, and write nothing.

#include "common/math.cl"

// How fast the hand brings the water in it to its own velocity, in 1/s.
#define HAND_RATE 25.0f

#if USER_FORCE
// The user's file, in metres and seconds. It comes last, so its errors can't spill into ours.
float3 force(float3 position, float3 velocity, float time);
#endif

INLINE float3 field_acceleration(ForceField field, float3 point) {
    float3 inwards = (field.centre.xyz - point) / field.radius;
    if (field.is_vortex) {
        // A Rankine vortex's profile: rising in the core, 1/r outside.
        float3 around = cross(inwards, field.axis.xyz);
        return field.strength * around / fmax(dot(around, around), 1.0f);
    }
    // A uniform ball's gravity: rising inside, 1/r² outside.
    float r = fmax(norm(inwards), 1.0f);
    return field.strength * inwards / (r * r * r);
}

INLINE float3 hand_acceleration(const World* world, float3 point, float3 velocity) {
    float3 inwards = (world->hand.xyz - point) / world->hand.w;
    float falloff = fmax(1.0f - dot(inwards, inwards), 0.0f);
    float rate = fmin(HAND_RATE, 1.0f / world->dt);
    float3 lag = world->hand_velocity.xyz - velocity;
    return falloff * (rate * lag + world->hand_velocity.w * direction(inwards));
}

// Damping that rises with the square of the distance into the absorber (Perić and Abdel-Maksoud 2018).
INLINE float3 absorber_acceleration(const World* world, float3 point, float3 velocity) {
    float4 absorber = world->absorber;
    float penetration = fmax((point.x - absorber.x) * absorber.y, 0.0f);
    float rate = absorber.z * penetration * penetration;
    return -rate / (1.0f + rate * world->dt) * velocity * (float3)(absorber.w, 1.0f, absorber.w);
}

INLINE float3 external_acceleration(const World* world, global const ForceField* force_fields, float3 point,
                                    float3 velocity) {
    float3 sum = world->gravity.xyz;
    if (world->is_rocking) {
        // The tank is the frame of reference: Euler, Coriolis and centrifugal terms.
        float3 arm = point - world->pivot.xyz, spin = world->spin.xyz;
        sum -= cross(world->spin_rate.xyz, arm) + cross(spin, 2.0f * velocity + cross(spin, arm));
    }
    for (uint k = 0; k < world->force_fields; k++) sum += field_acceleration(force_fields[k], point);
    if (world->absorber.z > 0.0f) sum += absorber_acceleration(world, point, velocity);
    if (world->hand.w > 0.0f) sum += hand_acceleration(world, point, velocity);
#if USER_FORCE
    sum += force(point * world->spacing, velocity * world->spacing, world->time) / world->spacing;
#endif
    return sum;
}
