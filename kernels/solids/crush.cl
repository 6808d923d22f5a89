// A particle that a solid closes on, against the tank or another solid, has no way out along the
// normal. The film of water that it stands for would shoot out sideways, and so does the particle.
//
// These functions read `solids` and `fields`, and write no buffer.

#include "solids/shapes.cl"
#include "solids/tank.cl"

#if SOLIDS

// A particle leaves a gap rather than come nearer to a solid than this.
#define CRUSH_DISTANCE (0.5f * CLEARANCE)
#define HEADINGS 8
#define MOST_STRIDES 1024
// How often one particle may measure its distance to a solid, since Windows resets a GPU that stays
// in a kernel for 2 s. Among more than four solids, it follows a gap less far.
#define MOST_DISTANCES (4 * HEADINGS * MOST_STRIDES)

// A solid as seen from a point that stays put during the step.
typedef struct {
    float3 normal;
    float before, after; // the distance; `after` is negative even if a thin wall passes right by
} Closing;

INLINE Closing closing_on(global const Solid* solid, global const float* fields, float3 point) {
    point = image_at(solid, point);
    float3 start = from_old_frame(solid, point);
    float3 move = to_own_frame(solid->origin, solid->rotation, point) - start;
    float4 surface = local_sdf(solid, fields, start);
    return (Closing){ rotated(solid->old_rotation, surface.xyz), surface.w, surface.w + dot(move, surface.xyz) };
}

// Follows the gap, as it was when the step began, to where no solid closes on the point. Returns
// the strides that took, or `most` if it can't. No stride is long enough to cross a surface.
INLINE uint follow_gap(const World* world, global const Solid* solids, global const float* fields,
                       float3 heading, uint most, float3* point) {
#pragma unroll 1
    for (uint strides = 0; strides < most; strides++) {
        float room = CLEARANCE, room_after = CLEARANCE;
        float3 course = heading;
#pragma unroll 1
        for (Search near = search_near(fields, *point, CLEARANCE); find_next(&near);) {
            Closing closing = closing_on(solids + near.item, fields, *point);
            room = fmin(room, closing.before);
            room_after = fmin(room_after, closing.after);
            if (closing.before < CLEARANCE) {
                float deflection = fmax(CRUSH_DISTANCE - closing.before - dot(course, closing.normal), 0.0f);
                course += deflection * closing.normal;
            }
        }
        if (room_after >= CLEARANCE) return strides;
        if (room < 0.2f * CRUSH_DISTANCE) break;
        *point += 0.9f * room * direction(course);
        float3 unused_velocity = 0.0f;
        stay_in_tank(world, CLEARANCE, point, &unused_velocity);
    }
    return most;
}

// Where a particle goes that could not be kept clear of everything.
INLINE float3 squeezed_out(const World* world, global const Solid* solids, global const float* fields, float3 point) {
    Closing nearest = { .after = CRUSH_DISTANCE };
    uint crusher = world->solids, crowd = 0;
#pragma unroll 1
    for (Search near = search_near(fields, point, CLEARANCE); find_next(&near); crowd++) {
        Closing closing = closing_on(solids + near.item, fields, point);
        if (closing.after < nearest.after) {
            nearest = closing;
            crusher = near.item;
        }
    }
    if (crusher == world->solids) return point;

    float3 away = image_at(solids + crusher, point) - solids[crusher].origin.xyz + (float3)(1e-3f, 2e-3f, 3e-3f);
    float3 outwards = direction(away - dot(away, nearest.normal) * nearest.normal);
    float3 across = cross(nearest.normal, outwards);
    // With no gap left to follow, as under a solid that was put down on it, the particle creeps out.
    float3 best = point + 0.8f * CLEARANCE * outwards;
    bool is_blocked = false;
    for (Search near = search_near(fields, best, CRUSH_DISTANCE); find_next(&near);) {
        is_blocked |= near.item != crusher && is_in_shape(solids + near.item, fields, best, CRUSH_DISTANCE);
    }
    if (is_blocked) best = point;

    uint fewest = min((uint)MOST_STRIDES, MOST_DISTANCES / (HEADINGS * crowd));
#pragma unroll 1
    for (int k = 0; k < HEADINGS; k++) {
        float angle = k * (2.0f * M_PI_F / HEADINGS);
        float3 heading = native_cos(angle) * outwards + native_sin(angle) * across;
        float3 end = point;
        uint strides = follow_gap(world, solids, fields, heading, fewest, &end);
        if (strides < fewest) {
            fewest = strides;
            best = end;
        }
    }
    return best;
}

#endif
