// Keeps a particle's path out of a solid. Reads `solids` and `fields`, and adds what a body takes to `impulses`.

#include "solids/bodies.cl"
#include "solids/shapes.cl"
#include "solids/tank.cl"

#if SOLIDS
#define MOST_MARCHES 32
#define MOST_ROUNDS 3
// This is a little under the clearance, so that a particle that was just put there doesn't touch again.
#define TOUCHING (0.96f * CLEARANCE)
// The method defines EASING: how far a step moves a particle out of a solid that was put down on it.

// Follows a path in the solid's own frame, in strides shorter than the distance to its surface, so
// that no wall is too thin and no particle too fast. On contact the path slides along the surface.
// Returns whether there was any, and then where the path ends and the normal there.
INLINE bool sphere_trace(global const Solid* solid, global const float* fields, float3 from, float3* to,
                         float3* normal) {
    float3 point = from;
    float3 remaining = *to - from;
    bool touched = false;
#pragma unroll 1
    for (int k = 0; k < MOST_MARCHES; k++) {
        float4 surface = local_sdf(solid, fields, point);
        float stride = 0.7f * fabs(surface.w);
        float remaining_length = norm(remaining);
        if (surface.w < 0.0f && k == 0) {
            float outwards = dot(remaining, surface.xyz);
            *to += fmax(EASING - outwards, 0.0f) * surface.xyz;
            *normal = surface.xyz;
            return outwards < 0.9f * EASING;
        } else if (surface.w < TOUCHING) {
            point += fmin(CLEARANCE - surface.w, fmax(stride, 0.02f)) * surface.xyz;
            remaining -= fmin(dot(remaining, surface.xyz), 0.0f) * surface.xyz;
            *normal = surface.xyz;
            touched = true;
        } else if (remaining_length <= surface.w - TOUCHING) {
            *to = point + remaining;
            return touched;
        } else {
            float3 move = remaining * fmin(stride / remaining_length, 1.0f);
            point += move;
            remaining -= move;
        }
    }
    *to = point;
    return true;
}

// Keeps the path from `from` to `*to` out of one solid. Returns whether it had to be changed.
INLINE bool collide_with_solid(OBSTACLES, uint s, float mass, float3 from, float3* to, float3* velocity) {
    global const Solid* solid = solids + s;
    float travel = dot(fabs(*to - from) + fabs(solid->origin.xyz - solid->old_origin.xyz), 1.0f);
    if (!is_within(solid, from, 2.0f * CLEARANCE + travel)) return false;
    float3 to_image = image_at(solid, from) - from;
    float3 start = from_old_frame(solid, from + to_image);
    float3 end = to_own_frame(solid->origin, solid->rotation, *to + to_image);
    float3 normal = 0.0f;
    if (!sphere_trace(solid, fields, start, &end, &normal)) return false;

    *to = solid->origin.xyz + rotated(solid->rotation, end) - to_image;
    normal = rotated(solid->rotation, normal);
    float3 lost_velocity = fmin(dot(*velocity - velocity_at(solid, *to), normal), 0.0f) * normal;
#if BODIES
    if (solid->is_body) {
        // The particles that hit a body at once each meet their share of it (mass splitting: Tonge,
        // Benevolenski and Voroshilov 2012). Nor may they together turn it faster than they came.
        float colliding_mass = mass * solid->side_area;
        float locked_share = dot(normal * normal, 1.0f - solid->free_axes.xyz);
        float by_translation = 1.0f + colliding_mass * solid->inverse_mass * (1.0f - locked_share);
        lost_velocity /= fmax(by_translation, colliding_mass * mobility(solid, *to, normal));
        push_body(solids, impulses, s, *to, mass * lost_velocity);
    }
#endif
    *velocity -= lost_velocity;
    return true;
}
#endif
