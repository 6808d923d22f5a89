// Diffuse particles: spray, foam and bubbles (Ihmsen, Akinci, Akinci and Teschner 2012). They ride
// on the fluid and never act on it. Each is a position (w: its size) and a velocity (w: seconds left).
// The kernels read the grid's flow, the visible particles and the trapped air, and write those two buffers.
//
// One prefix sum over `counts` orders those of the next frame: first each slot's survivor, then
// what each visible particle emits, and then the bubbles of the air that the solver has trapped.
// So the same run gives the same ones in the same order.

#include "picture/prepare/neighbours.cl"

#define SPRAY_FILL 0.2f         // a particle in emptier space than this is spray
#define BUBBLE_FILL 0.85f       // one in fuller space is a bubble, and one in between is foam
#define BUOYANCY 0.55f          // k_b, in gravities
#define BUBBLE_DRAG 14.0f       // k_d, 1/s
#define AIR_DRAG 0.6f           // 1/s
#define FADE 0.5f               // s
#define MAX_EMITTED 64.0f
#define MAX_BUBBLES 512.0f

// A number in [0, 1) that depends on its arguments alone.
float random_unit(uint id, uint frame, uint draw)
{
    uint h = id * 0x9E3779B1u + frame * 0x85EBCA77u + draw * 0xC2B2AE3Du;
    h = (h ^ (h >> 16)) * 0x7FEB352Du;
    h = (h ^ (h >> 15)) * 0x846CA68Bu;
    return (h ^ (h >> 16)) / 256 / 16777216.0f;
}

// Φ, the paper's equation 1.
float ramp(float value, float low, float high) { return clamp((value - low) / (high - low), 0.0f, 1.0f); }

// Emission thins out as the slots fill, or the last ones would all go to one corner of the tank.
float throttle(uint alive, uint slots) { return ramp((float)alive / slots, 1.0f, 0.6f); }

// Three numbers in [-½, ½).
float3 random_offset(uint id, uint frame, uint draw)
{
    float x = random_unit(id, frame, draw);
    float y = random_unit(id, frame, draw + 1);
    float z = random_unit(id, frame, draw + 2);
    return (float3)(x, y, z) - 0.5f;
}

// A new diffuse particle's size, and its lifetime in seconds.
float2 size_and_life(uint id, uint frame, uint draw)
{
    float size = random_unit(id, frame, draw), life = random_unit(id, frame, draw + 1);
    return (float2)(0.6f + 0.8f * size * size * size, FADE + 2.5f * life * life);
}

// `open_sides` has a bit for each side of the tank that lets them out. `period` is zero but along a periodic axis.
kernel void advect_diffuse(
    uint slots, Grid grid, float dt, float4 gravity, uint open_sides, float4 period, global const uint* alive,
    global const float4* flow, global float4* diffuse_positions, global float4* diffuse_velocities,
    global uint* counts)
{
    size_t i = get_global_id(0);
    if (i >= slots) return;
    counts[i] = 0;
    if (i >= *alive) return;

    float4 position = diffuse_positions[i], velocity = diffuse_velocities[i];
    float4 fluid = flow_at(grid, flow, position.xyz);
    float ageing = 1;
    if (fluid.w < SPRAY_FILL) {
        velocity.xyz = (velocity.xyz + dt * gravity.xyz) / (1 + dt * AIR_DRAG);
    } else if (fluid.w > BUBBLE_FILL) {
        velocity.xyz = (velocity.xyz + dt * (BUBBLE_DRAG * fluid.xyz - BUOYANCY * gravity.xyz))
            / (1 + dt * BUBBLE_DRAG);
        ageing = 0.6f;
    } else {
        // Foam floats: it drifts to the level that is half full.
        velocity.xyz = fluid.xyz - gravity.xyz * (fluid.w - 0.5f) * fmin(0.05f, 0.1f * grid.scale.w / dt);
    }
    position.xyz += dt * velocity.xyz;
    position.xyz -= period.xyz * floor(position.xyz / fmax(period.xyz, 1e-9f));

    float3 size = convert_float3(grid.cells.xyz) / grid.scale.xyz;
    uint crossed = (position.x < 0) | (position.x > size.x) << 1 | (position.y < 0) << 2 | (position.y > size.y) << 3
        | (position.z < 0) << 4 | (position.z > size.z) << 5;
    // Spray that meets a wall wets it, and is gone.
    bool lost = (crossed & open_sides) || (crossed && fluid.w < SPRAY_FILL);
    position.xyz = clamp(position.xyz, 1e-4f * size, 0.9999f * size);

    // Foam is swept against the walls, and would pile up there.
    float3 gaps = fmin(position.xyz, size - position.xyz) + period.xyz;
    if (fmin(gaps.x, fmin(gaps.y, gaps.z)) < grid.scale.w) ageing = 3;
    float left = velocity.w - ageing * dt;
    position.w *= sqrt(ramp(left, 0, FADE) / fmax(ramp(velocity.w, 0, FADE), 1e-6f));
    diffuse_positions[i] = position;
    diffuse_velocities[i] = (float4)(velocity.xyz, left);
    counts[i] = left > 0 && !lost;
}

// How many diffuse particles each visible particle emits: the paper's equation 8. `max_rate` is the
// number for a particle whose every potential is one, and `air_weight` weighs the trapped-air potential.
kernel void count_emissions(
    uint count, uint slots, Grid grid, float max_rate, float air_weight, uint frame, global const uint* alive,
    global const uint* visible, global const float4* positions, global const float4* velocities,
    global const float4* quantities, global const Tint* tints, NEIGHBOURS, global uint* counts)
{
    size_t slot = get_global_id(0);
    if (slot > count) return;
    counts[slots + slot] = 0;
    if (slot == count) return;

    size_t i = visible[slot];
    float3 position = positions[i].xyz, velocity = velocities[i].xyz;
    float energy = ramp(dot(velocity, velocity), 0.3f, 5.0f) * tints[(uint)positions[i].w].foams;
    if (energy == 0) return;

    float support = 2 * grid.scale.w;
    int8 closing = 0, weights = 0, x = 0, y = 0, z = 0;
    FOR_EACH_EIGHT(run, position, support) {
        Vectors apart = load_eight(SAME_NEIGHBOURS, run.x, 0, position, -1 / support);
        Vectors relative = load_eight(SAME_NEIGHBOURS, run.x, 3, velocity, -1);
        float8 distance = native_sqrt(dot_eight(apart, apart)), weight = UNIT * (1 - distance);
        int8 is_near = IN_RUN(run) & (distance > 0) & (distance < 1);
        // Equation 2: |v| (1 − v̂·x̂) W, which is largest where particles collide.
        float8 speed = native_sqrt(dot_eight(relative, relative)) - dot_eight(relative, apart) / distance;
        closing += terms(is_near, weight * (speed < MAX_SPEED ? speed : (float8)(MAX_SPEED)));
        weights += terms(is_near, weight);
        x += terms(is_near, weight * apart.x);
        y += terms(is_near, weight * apart.y);
        z += terms(is_near, weight * apart.z);
    }
    float4 around = (float4)(sum_of_eight(x), sum_of_eight(y), sum_of_eight(z), sum_of_eight(weights)) / UNIT;
    // Differences of velocity shrink with the distance that they are taken over.
    float trapped_air = ramp(sum_of_eight(closing) / UNIT * rsqrt(grid.scale.w / 0.01f), 1.2f, 6.0f);
    // A crest has fewer neighbours than a flat surface, and moves the way it faces.
    bool advancing = dot(around.xyz, velocity) > 0.6f * length(around.xyz) * length(velocity);
    float crest = advancing ? ramp(around.w, 4.5f, 2.5f) * ramp(around.w, 0.5f, 1.5f) : 0;

    float expected = max_rate * throttle(*alive, slots) * energy * (air_weight * trapped_air + 0.3f * crest);
    counts[slots + slot] = (uint)fmin(expected + random_unit(as_uint(quantities[i].w), frame, 0), MAX_EMITTED);
}

// How many bubbles each lot of trapped air emits. `rate` is the number for each unit of a lot's volume.
kernel void count_bubbles(
    uint count, uint first, uint slots, float rate, uint frame, global const uint* alive, global const float4* lots,
    global uint* counts)
{
    size_t lot = get_global_id(0);
    if (lot > count) return;
    float expected = lot < count ? rate * throttle(*alive, slots) * lots[lot].w : 0;
    counts[first + lot] = (uint)fmin(expected + random_unit(lot, ~frame, 0), MAX_BUBBLES);
}

// New bubbles are spread over about the volume that their air took up.
kernel void emit_bubbles(
    uint count, uint first, uint slots, Grid grid, uint frame, global const uint* offsets, global const float4* lots,
    global const float4* flow, global float4* next_positions, global float4* next_velocities)
{
    size_t lot = get_global_id(0);
    if (lot >= count) return;
    for (uint born = offsets[first + lot]; born < min(offsets[first + lot + 1], slots); born++) {
        uint draw = 1 + 8 * (born - offsets[first + lot]);
        float3 offset = random_offset(lot, ~frame, draw) + random_offset(lot, ~frame, draw + 3);
        float3 position = grid.scale.w * (lots[lot].xyz + cbrt(lots[lot].w) * offset);
        float2 size_life = size_and_life(lot, ~frame, draw + 6);
        next_positions[born] = (float4)(position, size_life.x);
        next_velocities[born] = (float4)(flow_at(grid, flow, position).xyz, size_life.y);
    }
}

kernel void compact_diffuse(
    uint slots, uint counted, global const uint* offsets, global const float4* diffuse_positions,
    global const float4* diffuse_velocities, global float4* next_positions, global float4* next_velocities,
    global uint* alive)
{
    size_t i = get_global_id(0);
    if (i == 0) *alive = min(offsets[counted], slots);
    if (i >= slots || offsets[i + 1] == offsets[i]) return;
    next_positions[offsets[i]] = diffuse_positions[i];
    next_velocities[offsets[i]] = diffuse_velocities[i];
}

// New diffuse particles lie along the path of their particle over the frame.
kernel void emit_diffuse(
    uint count, uint slots, float spacing, float dt, uint frame, global const uint* visible,
    global const uint* offsets, global const float4* positions, global const float4* velocities,
    global const float4* quantities, global float4* next_positions, global float4* next_velocities)
{
    size_t slot = get_global_id(0);
    if (slot >= count) return;
    size_t i = visible[slot];
    uint id = as_uint(quantities[i].w);
    uint first = offsets[slots + slot], last = min(offsets[slots + slot + 1], slots);
    for (uint born = first; born < last; born++) {
        uint draw = 1 + 8 * (born - first);
        float3 scatter = random_offset(id, frame, draw);
        float earlier = dt * random_unit(id, frame, draw + 3);
        float2 size_life = size_and_life(id, frame, draw + 4);
        float3 velocity = velocities[i].xyz;
        float3 position = positions[i].xyz + 1.5f * spacing * scatter - earlier * velocity;
        next_positions[born] = (float4)(position, size_life.x);
        next_velocities[born] = (float4)(velocity + 0.12f * length(velocity) * scatter, size_life.y);
    }
}
