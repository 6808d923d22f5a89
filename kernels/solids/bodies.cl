// The fluid's push on bodies, and their response. Each body has six sums in `impulses`, which these functions add
// to: the linear and the angular impulse that it has taken since the host last moved it.

#include "common/sums.cl"
#include "solids/shapes.cl"

// Adds an impulse and its moment to six sums.
INLINE void add_load(global Sum* sums, float3 arm, float3 impulse) {
    float3 angular = cross(arm, impulse);
    add_to_sum(sums + 0, impulse.x);
    add_to_sum(sums + 1, impulse.y);
    add_to_sum(sums + 2, impulse.z);
    add_to_sum(sums + 3, angular.x);
    add_to_sum(sums + 4, angular.y);
    add_to_sum(sums + 5, angular.z);
}

INLINE void push_body(global const Solid* solids, global Sum* impulses, int body, float3 point, float3 impulse) {
    add_load(impulses + 6 * body, arm_to(solids + body, point), impulse);
}

INLINE float3 three_sums(global const Sum* sums) {
    return (float3)(value_of(sums[0]), value_of(sums[1]), value_of(sums[2]));
}

// How these impulses change the body's velocity at a point.
INLINE float3 body_response(global const Solid* body, float3 point, float3 linear, float3 angular) {
    float3 spin = (float3)(dot(body->inverse_inertia_x.xyz, angular), dot(body->inverse_inertia_y.xyz, angular),
                           dot(body->inverse_inertia_z.xyz, angular));
    return body->inverse_mass * (body->free_axes.xyz * linear) + cross(spin, arm_to(body, point));
}

// How much a unit of impulse at a point changes the velocity there, along itself.
INLINE float mobility(global const Solid* body, float3 point, float3 along) {
    return dot(along, body_response(body, point, along, cross(arm_to(body, point), along)));
}
