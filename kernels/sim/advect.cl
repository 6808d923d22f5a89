// The end of a step: how fast the fluid is, and moving it without passing through anything.

// A drop with fewer neighbours than this may go faster before it shortens the step.
#define STRAY_NEIGHBOURS 12
#define STRAY_PACE 0.4f

// The bits of non-negative floats order as the floats do, and those of NaN come last of all.
kernel void measure_pace(global Status* status, global const uint* neighbour_count, global const float4* velocity) {
    local uint2 extremes[GROUP];
    uint i = get_global_id(0);
    uint2 most = 0;
    if (i < status->count) {
        float4 motion = velocity[i];
        float pace = norm(motion.xyz) * (neighbour_count[i] < STRAY_NEIGHBOURS ? STRAY_PACE : 1.0f);
        most = as_uint2(fabs((float2)(pace, motion.w)));
    }
    extremes[get_local_id(0)] = most;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) != 0) return;
    for (uint k = 1; k < GROUP; k++) most = max(most, extremes[k]);
    atomic_max(&status->pace_bits, most.x);
    atomic_max(&status->pressure_bits, most.y);
}

#if SOLIDS
#define MOST_MARCHES 32
#define MOST_ROUNDS 3
// The slack keeps a particle that was just put at the clearance from touching again.
#define TOUCHING (0.96f * CLEARANCE)
// How far a step moves a particle out of a solid that was put down on it.
#define EASING 0.06f

// Follows a path in the solid's own frame, in strides shorter than the distance to its surface, so
// that no wall is too thin and no particle too fast. On contact the path slides along the surface.
// Returns whether there was any, and then where the path ends and the normal there.
INLINE bool march(global const Solid* solid, global const float* fields, float3 from, float3* to, float3* normal) {
    float3 point = from, left = *to - from;
    bool touched = false;
#pragma unroll 1
    for (int k = 0; k < MOST_MARCHES; k++) {
        float4 surface = surface_of(solid, fields, point);
        float stride = 0.7f * fabs(surface.w), length_left = norm(left);
        if (surface.w < 0.0f && k == 0) {
            float outwards = dot(left, surface.xyz);
            *to += fmax(EASING - outwards, 0.0f) * surface.xyz;
            *normal = surface.xyz;
            return outwards < 0.9f * EASING;
        } else if (surface.w < TOUCHING) {
            point += fmin(CLEARANCE - surface.w, fmax(stride, 0.02f)) * surface.xyz;
            left -= fmin(dot(left, surface.xyz), 0.0f) * surface.xyz;
            *normal = surface.xyz;
            touched = true;
        } else if (length_left <= surface.w - TOUCHING) {
            *to = point + left;
            return touched;
        } else {
            float3 move = left * fmin(stride / length_left, 1.0f);
            point += move;
            left -= move;
        }
    }
    *to = point;
    return true;
}

// Keeps the path from `from` to `*to` out of one solid. Returns whether it had to be changed.
INLINE bool avoid_solid(WALLS, uint s, float mass, float3 from, float3* to, float3* velocity) {
    global const Solid* solid = solids + s;
    float3 start = to_own_frame(solid->old_origin, solid->old_rotation, from);
    float3 end = to_own_frame(solid->origin, solid->rotation, *to), normal = 0.0f;
    if (norm(start) > solid->reach + CLEARANCE + norm(end - start)) return false;
    if (!march(solid, fields, start, &end, &normal)) return false;

    *to = solid->origin.xyz + rotated(solid->rotation, end);
    normal = rotated(solid->rotation, normal);
    float3 stopped = fmin(dot(*velocity - velocity_at(solid, *to), normal), 0.0f) * normal;
#if BODIES
    if (solid->is_body) {
        // A body that is hardly heavier than the particles that hit it takes only its share.
        stopped /= 1.0f + mass * solid->inverse_mass * solid->side_area;
        push_body(solids, impulses, s, *to, mass * stopped);
    }
#endif
    *velocity -= stopped;
    return true;
}
#endif

kernel void advect(const World world, uint count, WALLS, global const float4* restrict materials,
                   global const float4* restrict position, global float4* restrict velocity,
                   global float4* restrict new_position) {
    uint i = get_global_id(0);
    if (i >= count) return;
    float4 here = position[i], motion = velocity[i];
    if (is_gone(here)) {
        new_position[i] = here;
        return;
    }
    float3 v = motion.xyz, there = here.xyz + world.dt * v;
    // Two particles pressed into one point of a corner would never part again.
    float clearance = CLEARANCE + 0.001f * (i % 8);
    stay_in_tank(&world, clearance, &there, &v);
    bool is_removed = false;
#if SOLIDS
    // Sliding along one solid can lead into another, so they and the tank take turns until all are
    // content. A particle that finds no way stays put, unless it is being crushed.
    float mass = MASS(material_of(materials, here));
    uint obstacles = world.solids + 1, content = 1;
#pragma unroll 1
    for (uint turn = 0; content < obstacles && turn < MOST_ROUNDS * obstacles; turn++) {
        uint s = turn % obstacles;
        bool changed = s == world.solids
            ? stay_in_tank(&world, clearance, &there, &v)
            : avoid_solid(SAME_WALLS, s, mass, here.xyz, &there, &v);
        content = changed ? 1 : content + 1;
    }
    if (content < obstacles) {
        there = squeezed_out(&world, solids, fields, here.xyz);
        stay_in_tank(&world, clearance, &there, &v);
    }
    is_removed = is_in_any(solids + world.solids, world.drains, fields, there, 0.0f);
#endif
    is_removed |= any(there < 0.0f) || any(there > world.tank_size.xyz);
    new_position[i] = (float4)(there, is_removed ? GONE : here.w);
    velocity[i] = (float4)(v, motion.w);
}
