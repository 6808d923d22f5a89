// Spray, foam and bubbles (Ihmsen, Akinci, Akinci and Teschner 2012). These motes ride on the
// fluid and never act on it. A mote is a place (w: its size) and a motion (w: seconds left).
//
// One prefix sum over `tally` orders the next frame's motes: first a slot's survivor, then each
// visible particle's newborn. So the same run gives the same motes in the same order.

#define SPRAY_FILL 0.2f         // emptier space than this holds spray,
#define BUBBLE_FILL 0.85f       // fuller space bubbles, and foam lies between
#define BUOYANCY 0.55f          // k_b, in gravities
#define BUBBLE_DRAG 14.0f       // k_d, 1/s
#define AIR_DRAG 0.6f           // 1/s
#define FADE 0.5f               // s
#define MOST_BIRTHS 64.0f

// A number in [0, 1) that depends on its arguments alone.
float chance(uint id, uint frame, uint draw)
{
    uint h = id * 0x9E3779B1u + frame * 0x85EBCA77u + draw * 0xC2B2AE3Du;
    h = (h ^ (h >> 16)) * 0x7FEB352Du;
    h = (h ^ (h >> 15)) * 0x846CA68Bu;
    return (h ^ (h >> 16)) / 256 / 16777216.0f;
}

// Φ, the paper's equation 1.
float ramp(float value, float low, float high) { return clamp((value - low) / (high - low), 0.0f, 1.0f); }

// `open_sides` has a bit for each side of the tank that lets motes out.
kernel void move_motes(
    uint slots, Grid grid, float dt, float4 gravity, uint open_sides, global const uint* alive,
    global const float4* flow, global float4* places, global float4* motions, global uint* tally)
{
    size_t i = get_global_id(0);
    if (i >= slots) return;
    tally[i] = 0;
    if (i >= *alive) return;

    float4 place = places[i], motion = motions[i], fluid = flow_at(grid, flow, place.xyz);
    float ageing = 1;
    if (fluid.w < SPRAY_FILL) {
        motion.xyz = (motion.xyz + dt * gravity.xyz) / (1 + dt * AIR_DRAG);
    } else if (fluid.w > BUBBLE_FILL) {
        motion.xyz = (motion.xyz + dt * (BUBBLE_DRAG * fluid.xyz - BUOYANCY * gravity.xyz)) / (1 + dt * BUBBLE_DRAG);
        ageing = 0.6f;
    } else {
        // Foam floats: it drifts to the level that is half full.
        motion.xyz = fluid.xyz - gravity.xyz * (fluid.w - 0.5f) * fmin(0.05f, 0.1f * grid.scale.w / dt);
    }
    place.xyz += dt * motion.xyz;

    float3 size = convert_float3(grid.cells.xyz) / grid.scale.xyz;
    uint crossed = (place.x < 0) | (place.x > size.x) << 1 | (place.y < 0) << 2 | (place.y > size.y) << 3
        | (place.z < 0) << 4 | (place.z > size.z) << 5;
    // Spray that meets a wall wets it, and is gone.
    bool lost = (crossed & open_sides) || (crossed && fluid.w < SPRAY_FILL);
    place.xyz = clamp(place.xyz, 1e-4f * size, 0.9999f * size);

    // Foam is swept against the walls, and would pile up there.
    float3 gaps = fmin(place.xyz, size - place.xyz);
    if (fmin(gaps.x, fmin(gaps.y, gaps.z)) < grid.scale.w) ageing = 3;
    float left = motion.w - ageing * dt;
    place.w *= sqrt(ramp(left, 0, FADE) / fmax(ramp(motion.w, 0, FADE), 1e-6f));
    places[i] = place;
    motions[i] = (float4)(motion.xyz, left);
    tally[i] = left > 0 && !lost;
}

// How many motes each visible particle sheds: the paper's equation 8. `births` is the number for
// a particle whose every potential is one.
kernel void count_births(
    uint count, uint slots, Grid grid, float births, uint frame, global const uint* alive,
    global const uint* visible, global const float4* places, global const float4* motions, global const float4* studies,
    global const float4* tints, global const uint* heads, global const uint* links, global uint* tally)
{
    size_t slot = get_global_id(0);
    if (slot > count) return;
    tally[slots + slot] = 0;
    if (slot == count) return;

    size_t i = visible[slot];
    float3 position = places[i].xyz, velocity = motions[i].xyz;
    float energy = ramp(dot(velocity, velocity), 0.3f, 5.0f) * tints[(uint)places[i].w].w;
    if (energy == 0) return;

    float support = 2 * grid.scale.w;
    int closing = 0;
    int4 around = 0;
    FOR_EACH_NEARBY(j, grid, heads, links, position, support) {
        float3 apart = (position - places[j].xyz) / support, relative = velocity - motions[j].xyz;
        float distance = length(apart);
        if (distance >= 1 || distance == 0) continue;
        float weight = UNIT * (1 - distance);
        // Equation 2: |v| (1 − v̂·x̂) W, which is largest where particles collide.
        closing += (int)(weight * fmin(length(relative) - dot(relative, apart) / distance, FASTEST));
        around += convert_int4(weight * (float4)(apart, 1));
    }
    // Differences of velocity shrink with the distance that they are taken over.
    float trapped_air = ramp(closing / UNIT * rsqrt(grid.scale.w / 0.01f), 1.2f, 6.0f);
    // A crest has fewer neighbours than a flat surface, and moves the way it faces.
    float3 outward = convert_float3(around.xyz) / UNIT;
    bool advancing = dot(outward, velocity) > 0.6f * length(outward) * length(velocity);
    float crest = advancing ? ramp(around.w / UNIT, 4.5f, 2.5f) * ramp(around.w / UNIT, 0.5f, 1.5f) : 0;

    // Births thin out as the slots fill, or the last room would all go to one corner of the tank.
    float room = ramp((float)*alive / slots, 1.0f, 0.6f);
    float expected = births * room * energy * (trapped_air + 0.3f * crest);
    tally[slots + slot] = (uint)fmin(expected + chance(as_uint(studies[i].w), frame, 0), MOST_BIRTHS);
}

kernel void keep_survivors(
    uint slots, uint tallied, global const uint* offsets, global const float4* places,
    global const float4* motions, global float4* next_places, global float4* next_motions, global uint* alive)
{
    size_t i = get_global_id(0);
    if (i == 0) *alive = min(offsets[tallied], slots);
    if (i >= slots || offsets[i + 1] == offsets[i]) return;
    next_places[offsets[i]] = places[i];
    next_motions[offsets[i]] = motions[i];
}

// Newborn motes lie along the path of their particle over the frame.
kernel void bear_motes(
    uint count, uint slots, float spacing, float dt, uint frame, global const uint* visible,
    global const uint* offsets, global const float4* places, global const float4* motions,
    global const float4* studies, global float4* next_places, global float4* next_motions)
{
    size_t slot = get_global_id(0);
    if (slot >= count) return;
    size_t i = visible[slot];
    uint id = as_uint(studies[i].w), first = offsets[slots + slot], last = min(offsets[slots + slot + 1], slots);
    for (uint mote = first; mote < last; mote++) {
        uint draw = 1 + 8 * (mote - first);
        float3 scatter = (float3)(chance(id, frame, draw), chance(id, frame, draw + 1), chance(id, frame, draw + 2));
        scatter -= 0.5f;
        float earlier = dt * chance(id, frame, draw + 3);
        float size = chance(id, frame, draw + 4), life = chance(id, frame, draw + 5);
        float3 velocity = motions[i].xyz;
        float3 position = places[i].xyz + 1.5f * spacing * scatter - earlier * velocity;
        next_places[mote] = (float4)(position, 0.6f + 0.8f * size * size * size);
        next_motions[mote] = (float4)(velocity + 0.12f * length(velocity) * scatter, FADE + 2.5f * life * life);
    }
}
