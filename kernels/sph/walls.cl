// What walls add to a particle's density, as a function of their distance (after Winchenbach,
// Akhunov and Kolb 2020).
//
// The term is calibrated on a fresh lattice, whose outer layer is half a spacing from the wall.
// There it equals the density of the layer that the wall replaces, so a block keeps its rest
// density at faces, edges and corners, and stays put. The slope is chosen so that in still water the
// particles at a wall have the same pressure as those beside them.
//
// These functions read `solids`, `fields` and `stored_wall`, and write nothing.

#include "common/materials.cl"
#include "solids/shapes.cl"
#include "solids/tank.cl"

// The skin friction of a turbulent layer, τ = ρ C u². A particle is far too big to resolve one.
#define SKIN_FRICTION 0.002f

#define FACE_DENSITY 0.141572f  // W(1) + 4 W(√2) + 4 W(√3)
#define EDGE_DENSITY 0.017137f  // W(√2) + 2 W(√3), which two faces both count
#define CORNER_DENSITY 0.001448f // W(√3)
#define WALL_REACH 0.970f       // gives a slope of 1.2 at half a spacing
#define EDGE_OVERLAP (EDGE_DENSITY / (FACE_DENSITY * FACE_DENSITY))
#define CORNER_OVERLAP (CORNER_DENSITY / (FACE_DENSITY * FACE_DENSITY * FACE_DENSITY))

// Peeling does work, and would keep still water astir. So it takes the particle's pressure only up
// to this many times ρ u², with u its speed along the wall.
#define PEELING_BY_SPEED 60.0f
#define PEELING 1.5f

// What every pass that meets walls is given. Without solids the buffers are empty.
#define WALLS OBSTACLES, global float4* stored_wall, global float4* stored_body
#define SAME_WALLS SAME_OBSTACLES, stored_wall, stored_body

// The density term of three walls at these distances, and how fast it falls with each.
INLINE float3 wall_density(float3 gap, float3* slope) {
    float3 t = fmax(WALL_REACH - fmax(gap, CLEARANCE), 0.0f) * (1.0f / (WALL_REACH - 0.5f));
    float3 cubed = FACE_DENSITY * t * t * t;
    *slope = (4.0f / (WALL_REACH - 0.5f)) * cubed;
    return cubed * t;
}

// Whether a particle at this distance is in the layer next to the wall, from 0 to 1.
INLINE float3 wall_layer(float3 gap) {
    return clamp((WALL_REACH - gap) * 4.0f, 0.0f, 1.0f);
}

// Flow that converges along a wall packs the first layer, which backs off to where the term is
// weak. Left there it would be a stiff skin that climbs the wall, so it is peeled off by this slope.
INLINE float3 peeling_slope(float3 gap) {
    float3 t = clamp((WALL_REACH - gap) * (1.0f / (WALL_REACH - 0.5f)), 0.0f, 1.0f);
    return PEELING * t * (1.0f - t * t);
}

// The density term of the tank's three nearest sides. What two or three of them overlap counts once.
INLINE float tank_density(float3 gaps) {
    float3 slope;
    float3 face = wall_density(gaps, &slope);
    float3 other_two = face.yzx * face.zxy;
    return dot(face - EDGE_OVERLAP * other_two, (float3)(1.0f)) + CORNER_OVERLAP * face.x * other_two.x;
}

INLINE bool is_clear(float3 gaps) {
    return gaps.x > WALL_REACH && gaps.y > WALL_REACH && gaps.z > WALL_REACH;
}

// Deep in a corner the overlaps would cancel all of the push, and a particle there would never get out.
#define LEAST_PUSH 0.25f

INLINE float3 tank_gradient(float3 gaps, float3 side) {
    float3 slope;
    float3 face = wall_density(gaps, &slope);
    float3 unshared = 1.0f - EDGE_OVERLAP * (face.yzx + face.zxy) + CORNER_OVERLAP * face.yzx * face.zxy;
    return side * slope * fmax(unshared, LEAST_PUSH);
}

// All the walls that a particle touches.
typedef struct {
    float density;
    float3 gradient;
    float3 peeling;       // away from the walls, but not from bodies, which would not feel it
    float approach;       // Σ wall velocity · gradient
    float layer;          // Σ wall_layer
    float shear;          // Σ wall_layer / distance
    float3 velocity;      // of the walls, weighted like `shear`
    float4 body;          // the gradient of the nearest body's term, and that solid's index or −1
    float body_share;     // that body's part of `shear`
} Walls;

#define EVERY_WALL (-1)

// `only` is a solid's index, TANK or EVERY_WALL.
INLINE Walls walls_among(const World* world, global const Solid* solids, global const float* fields, float3 point,
                         int only) {
    Walls walls = { .body = (float4)(0.0f, 0.0f, 0.0f, -1.0f) };
    float3 side, gaps = tank_gaps(world, point, &side);
    if (only < 0 && !is_clear(gaps)) {
        float3 layers = wall_layer(gaps);
        walls.density = tank_density(gaps);
        walls.gradient = tank_gradient(gaps, side);
        walls.peeling = -side * peeling_slope(fmax(gaps, CLEARANCE));
        walls.layer = layers.x + layers.y + layers.z;
        walls.shear = dot(layers, native_recip(fmax(gaps, CLEARANCE)));
    }
#if SOLIDS
    for (Search near = search_near(fields, point, WALL_REACH); find_next(&near);) {
        uint s = near.item;
        global const Solid* solid = solids + s;
        if ((only != EVERY_WALL && only != s) || !is_within(solid, point, WALL_REACH)) continue;
        float4 surface = solid_sdf(solid, fields, point);
        // A particle is only ever inside a solid that was put down on it. It is eased out.
        if (surface.w >= WALL_REACH || surface.w < 0.0f) continue;

        float3 slope;
        float3 velocity = velocity_at(solid, point);
        float share = fmax(1.0f - EDGE_OVERLAP * walls.density, 0.0f);
        walls.density += share * wall_density((float3)(surface.w), &slope).x;
        float3 gradient = -share * slope.x * surface.xyz;
        walls.gradient += gradient;
        if (!solid->is_body) walls.peeling += peeling_slope((float3)(surface.w)).x * surface.xyz;
        walls.approach += dot(velocity, gradient);
        float layer = wall_layer((float3)(surface.w)).x;
        float shear = layer / fmax(surface.w, CLEARANCE);
        walls.layer += layer;
        walls.shear += shear;
        walls.velocity += shear * velocity;
        if (solid->is_body && shear > walls.body_share) {
            walls.body = (float4)(gradient, s);
            walls.body_share = shear;
        }
    }
    walls.velocity /= walls.shear + FLT_MIN;
    walls.body_share /= walls.shear + FLT_MIN;
#endif
    return walls;
}

INLINE Walls walls_at(const World* world, global const Solid* solids, global const float* fields, float3 point) {
    return walls_among(world, solids, fields, point, EVERY_WALL);
}

// The walls' gradient in xyz and their approach in w. The tank alone is cheaper to work out again.
INLINE float4 wall_terms(const World* world, global const float4* stored_wall, uint i, float3 point) {
#if SOLIDS
    return stored_wall[i];
#else
    float3 side, gaps = tank_gaps(world, point, &side);
    return is_clear(gaps) ? (float4)(0.0f) : (float4)(tank_gradient(gaps, side), 0.0f);
#endif
}

// The force of friction per unit of slip: viscous shear down to the wall, and skin friction.
INLINE float wall_drag(const Walls* walls, float4 material, float3 velocity) {
    float turbulent = SKIN_FRICTION * MASS(material) * norm(velocity - walls->velocity) * walls->layer;
    return FRICTION(material) * (VISCOSITY(material) * walls->shear + turbulent);
}

// `motion` is a velocity with its pressure in w.
INLINE float3 peeling_force(const Walls* walls, float mass, float4 motion) {
    float3 slip = motion.xyz - walls->velocity;
    return fmin(motion.w, PEELING_BY_SPEED * mass * dot(slip, slip)) * walls->peeling;
}
