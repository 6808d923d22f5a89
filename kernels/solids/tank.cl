// The tank's own sides, and the clearance that holds for every wall. These functions read only the `World`.

#include "common/math.cl"

// No particle's centre comes nearer to a wall than this.
#define CLEARANCE 0.25f

// The distance to the nearer closed side along each axis, and which way that side lies.
INLINE float3 tank_gaps(const World* world, float3 point, float3* side) {
    float3 low = point - world->low_wall.xyz, high = world->high_wall.xyz - point;
    *side = low < high ? (float3)(-1.0f) : (float3)(1.0f);
    return low < high ? low : high;
}

// Returns whether the point had to be moved.
INLINE bool stay_in_tank(const World* world, float clearance, float3* point, float3* velocity) {
    float3 low = world->low_wall.xyz + clearance, high = world->high_wall.xyz - clearance;
    float3 old_point = *point;
    *velocity = old_point < low ? fmax(*velocity, 0.0f) : old_point > high ? fmin(*velocity, 0.0f) : *velocity;
    *point = fmax(fmin(old_point, high), low);
    return any(*point != old_point);
}
