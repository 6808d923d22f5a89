// How much a particle counts towards an upright wire gauge. The weights of a full layer add up to one,
// however much of the wire's surroundings walls take up, and nothing counts from behind a wall.
//
// These functions read `solids` and `fields`, and write nothing.

#include "solids/shapes.cl"

#define SPLINE_RADIUS 3.0f
// Particles keep half a spacing from a wall, so a wire on one would read that gap. It is moved this far off.
#define STANDOFF 1.0f
#define RAYS 32

// A quadratic B-spline, three spacings wide on each side. Where the flow has drawn the
// lattice out into rows, a tent reads up to 9 % off, and this 2 %.
INLINE float3 b_spline(float3 offset) {
    float3 outer = fmax(3.0f - fabs(offset), 0.0f), inner = fmax(1.0f - fabs(offset), 0.0f);
    return (outer * outer - 3.0f * inner * inner) / 16.0f;
}

// The normal of the nearest solid, and in w the distance, if that is under `reach`.
INLINE float4 nearest_solid(global const Solid* solids, global const float* fields, float3 point, float reach) {
    float4 nearest = (float4)(0.0f, 0.0f, 0.0f, reach);
    for (Search near = search_near(fields, point, reach); find_next(&near);) {
        if (!is_within(solids + near.item, point, reach)) continue;
        float4 surface = solid_sdf(solids + near.item, fields, point);
        nearest = surface.w < nearest.w ? surface : nearest;
    }
    return nearest;
}

// How far a ray gets, up to `most`.
static float free_length(global const Solid* solids, global const float* fields, float3 from, float3 ray, float most) {
    float travelled = 0.0f;
    while (travelled < most) {
        float gap = nearest_solid(solids, fields, from + travelled * ray, most).w;
        if (!(gap > 0.03f)) return travelled;
        travelled += gap;
    }
    return most;
}

// The fraction of the spline's weight around a point that no solid hides from it.
INLINE float visible_fraction(global const Solid* solids, global const float* fields, float3 point) {
    float2 sums = 0.0f;
#pragma unroll 1
    for (int k = 0; k < RAYS; k++) {
        float angle = (k + 0.5f) * (2.0f * M_PI_F / RAYS);
        float step = 0.25f;
        float3 ray = (float3)(native_cos(angle), 0.0f, native_sin(angle));
        float free = free_length(solids, fields, point, ray, M_SQRT2_F * SPLINE_RADIUS);
        for (float r = 0.5f * step; r < M_SQRT2_F * SPLINE_RADIUS; r += step) {
            float3 weight = b_spline(r * ray);
            sums += r * weight.x * weight.z * (float2)(clamp((free - r) / step + 0.5f, 0.0f, 1.0f), 1.0f);
        }
    }
    return sums.x / sums.y;
}

INLINE float weight_on_wire(const World* world, global const Solid* solids, global const float* fields, float3 wire,
                            float3 particle) {
    float3 middle = 0.5f * world->tank_size.xyz;
    wire = clamp(wire, fmin(world->low_wall.xyz + STANDOFF, middle), fmax(world->high_wall.xyz - STANDOFF, middle));
    wire.y = particle.y;
    particle = image_near(world->period, particle, wire);
    if (any(fabs(particle - wire) > SPLINE_RADIUS + STANDOFF)) return 0.0f;

    float in_sight = 1.0f;
    float4 wall = nearest_solid(solids, fields, wire, M_SQRT2_F * SPLINE_RADIUS);
    if (wall.w < M_SQRT2_F * SPLINE_RADIUS) {
        // The wire is moved away from upright walls only, and keeps its place over a bed.
        float3 level_normal = (float3)(wall.x, 0.0f, wall.z) * smoothstep(0.7f, 0.9f, 1.0f - wall.y * wall.y);
        if (wall.w < -0.25f * dot(level_normal, level_normal)) return 0.0f;
        wire += fmax(STANDOFF - wall.w, 0.0f) * level_normal;
        float distance = norm(particle - wire);
        float clear_length = free_length(solids, fields, wire, direction(particle - wire), distance);
        if (clear_length < distance) return 0.0f;
        in_sight = fmax(visible_fraction(solids, fields, wire), 0.1f);
    }
    // The tank's sides take the place of layers of the lattice.
    float3 open = 1.0f;
    for (float layer = 0.5f; layer < SPLINE_RADIUS; layer++) {
        open -= b_spline(wire - world->low_wall.xyz + layer) + b_spline(world->high_wall.xyz - wire + layer);
    }
    float3 weight = b_spline(particle - wire) / open;
    return weight.x * weight.z / in_sight;
}
