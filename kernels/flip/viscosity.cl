// Implicit viscosity from the whole rate of strain (Batty and Bridson 2008). A rigid motion has none,
// so a thread of honey can swing and fold, and a free surface needs no condition of its own.
//
// Normal stresses are at the centres, and shear stresses on the edges. An edge is named by the axis
// that it runs along, and a cell owns those at its low corner. A stress counts by the least liquid on
// any of its faces, which bounds the spectrum, so Chebyshev's iteration needs no inner products.
//
// Reads `samples`, the liquid and the boundary. Writes the buffers of VISCOUS, iterates on the faces'
// velocities, and writes the result to `driven`. `drag_solids` adds the drag on walls to `sums`.

#include "common/nozzles.cl"
#include "flip/liquid.cl"
#include "flip/samples.cl"
#include "flip/walls.cl"

// masses   of the low faces
// normals  the normal stresses for a unit of strain, times dt, and in w the bulk stress
// shears   the same for the shear stresses
// drags    the walls' drag coefficients on the low faces
// targets  the right-hand side
#define VISCOUS \
    global float4* restrict masses, global float4* restrict normals, global float4* restrict shears, \
    global float4* restrict drags, global float4* restrict targets

// No open face's centre is taken to be nearer to a wall than this, in cells.
#define NEAREST_WALL 0.2f
// A profile bulges, so the line from a wall to the first face is less steep than the profile is there.
// This much nearer makes up for it in a gap of five to ten cells.
#define BULGE 0.045f

// A nozzle's drag coefficient over the liquid's own mass. It is enough to hold the thickest thread.
#define NOZZLE_DRAG 1e4f

// The first guess is the velocity after the first pressure solve.
kernel void weigh_faces(GRID, BOUNDARY, LIQUID, global const float4* restrict samples, global float4* restrict masses,
                        global float4* restrict guess) {
    uint i = TILE + get_global_id(0);
    if (i >= cells) return;
    float3 mass = 0.0f, velocity = 0.0f;
    FOR_AXES(a) {
        if (ALONG(apertures[i], a) == 0.0f) continue;
        // Liquid beside a wall is no thinner for the part of its tent that is in the wall.
        float open = fmax(1.0f - 0.5f * (fills[i].x + fills[neighbour(links, i, a, -1)].x), 0.3f);
        mass = with(mass, a, FACE_DENSITY(i, a) * ALONG(weights[i], a) / open);
        velocity = with(velocity, a, samples[sample_index(i / TILE, a, place_in_tile(i))].x);
    }
    masses[i] = (float4)(mass, 0.0f);
    guess[i] = (float4)(velocity, 0.0f);
}

// The drag of the wall on one side of a face, along the axis `b`. Along the face's own axis it is a normal stress.
typedef struct {
    float coefficient;
    float velocity; // of the wall
    int solid;
} WallDrag;

INLINE WallDrag wall_drag_on(const World* world, global const int4* corners, global const uint* links, BOUNDARY,
                             float4 material, float mass, uint i, int a, int b, int s) {
    WallDrag wall = { 0.0f, 0.0f, NO_SOLID };
    uint next = neighbour(links, i, b, s);
    uint crossing = s < 0 ? i : next;
    int3 cell = coordinates(corners, i);
    bool is_tank = tank_aperture(world, cell, b, s) == 0.0f && tank_aperture(world, cell, a, -1) > 0.0f;
    if (a == b) {
        if (next < TILE || ALONG(apertures[next], a) > 0.0f) return wall;
        if (is_cut(apertures[next]) && tank_aperture(world, coordinates(corners, next), a, -1) > 0.0f) {
            wall.solid = CUT(next).solids.w;
            wall.velocity = ALONG(velocity_at(solids + wall.solid, centre_of(cell)), a);
        }
        wall.coefficient = 2.0f * mass * diffusion_number(world, material);
        wall.coefficient *= friction_limiter(solids, wall.solid, wall.coefficient * CELL);
        return wall;
    }
    if (is_tank && is_flat_along(world, b)) return wall;
    if (!is_tank) {
        // A closed face among the edge's other three.
        uint behind = neighbour(links, crossing, a, -1);
        if (!SOLIDS || next < TILE || behind < TILE) return wall;
        uint closed = ALONG(apertures[next], a) == 0.0f     ? next
                    : ALONG(apertures[crossing], b) == 0.0f ? crossing
                    : ALONG(apertures[behind], b) == 0.0f   ? behind
                                                            : 0;
        if (closed == 0 || !is_cut(apertures[closed])) return wall;
        wall.solid = CUT(closed).solids.w;
        wall.velocity = ALONG(velocity_at(solids + wall.solid, centre_of(cell) + 0.5f * CELL * s * axis(b)), a);
    }
    float open = ALONG(apertures[i], a) / fmax(tank_aperture(world, cell, a, -1), SLIVER);
    float width = is_tank && s > 0 ? ALONG(tank_fractions(world, cell), b) : open;
    float gap = fmax(width - 0.5f - BULGE, NEAREST_WALL);
    wall.coefficient = FRICTION(material) * mass * diffusion_number(world, material) / gap;
    wall.coefficient *= friction_limiter(solids, wall.solid, wall.coefficient * CELL);
    return wall;
}

#define WALL_DRAG_ON(i, a, side) \
    wall_drag_on(&world, corners, links, SAME_BOUNDARY, MATERIAL_IN(i), ALONG(masses[i], a), i, a, \
                 (a + 1 + side / 2) % 3, side % 2 * 2 - 1)

// Here `solids` has the velocities that the step began with.
kernel void weigh_stresses(GRID, BOUNDARY, LIQUID, VISCOUS, global const float4* restrict guess) {
    uint i = TILE + get_global_id(0);
    if (i >= cells) return;
    float3 mass = masses[i].xyz;
    float3 normal = 0.0f, shear = 0.0f, drag = 0.0f;
    float3 target = mass * guess[i].xyz;
    float diffusion = diffusion_number(&world, MATERIAL_IN(i));
#pragma unroll 1
    for (int a = 0; a < 3; a++) {
        int b = (a + 1) % 3, c = (a + 2) % 3;
        float least_along = fmin(ALONG(mass, a), ALONG(masses[neighbour(links, i, a, 1)], a));
        normal = with(normal, a, 2.0f * diffusion * least_along);
        uint below = neighbour(links, i, b, -1), behind = neighbour(links, i, c, -1);
        float least_on_b = fmin(ALONG(mass, b), ALONG(masses[behind], b));
        float least_on_c = fmin(ALONG(mass, c), ALONG(masses[below], c));
        float least = fmin(least_on_b, least_on_c);
        if (least > 0.0f) {
            float others = fmin(diffusion_number(&world, MATERIAL_IN(below)),
                                diffusion_number(&world, MATERIAL_IN(behind)));
            shear = with(shear, a, least * fmin(diffusion, others));
        }
#pragma unroll 1
        for (int side = 0; side < 6 && ALONG(mass, a) > 0.0f; side++) {
            WallDrag wall = WALL_DRAG_ON(i, a, side);
            drag += wall.coefficient * axis(a);
            target += wall.coefficient * wall.velocity * axis(a);
        }
    }
    normals[i] = (float4)(normal, 0.5f * BULK_VISCOSITY * fmin(normal.x, fmin(normal.y, normal.z)));
    shears[i] = (float4)(shear, 0.0f);
    drags[i] = (float4)(drag, 0.0f);
    targets[i] = (float4)(target, 0.0f);
}

// A nozzle holds the thread that hangs from it.
kernel void hold_in_nozzle(GRID, VISCOUS, Nozzle nozzle) {
    uint i = TILE + get_global_id(0);
    if (i >= cells) return;
    float3 offset = centre_of(coordinates(corners, i)) - nozzle.centre.xyz;
    float3 drag = 0.0f;
    FOR_AXES(a) {
        float3 face = offset - 0.5f * CELL * axis(a);
        float along = dot(face, direction(nozzle.velocity.xyz));
        bool is_in_nozzle = fabs(along) < CELL && distance_past_rim(&nozzle, face) < CELL;
        if (is_in_nozzle) drag = with(drag, a, NOZZLE_DRAG * ALONG(masses[i], a));
    }
    drags[i].xyz += drag;
    targets[i].xyz += drag * nozzle.velocity.xyz;
}

INLINE float bulk_stress(global const uint* links, global const float4* normals, global const float4* velocities,
                         uint i) {
    float divergence = -total(velocities[i].xyz);
    FOR_AXES(a) divergence += ALONG(velocities[neighbour(links, i, a, 1)], a);
    return normals[i].w * divergence;
}

// One sweep of Chebyshev's iteration. `next` comes with the iterate before `current`.
kernel void relax_stresses(GRID, VISCOUS, float gain, float momentum, global const float4* restrict current,
                           global float4* restrict next) {
    uint i = TILE + get_global_id(0);
    if (i >= cells) return;
    float3 mass = masses[i].xyz;
    float3 own = current[i].xyz;
    float3 force = 0.0f;
    if (all(mass == 0.0f)) {
        next[i] = 0.0f;
        return;
    }
    float bulk = bulk_stress(links, normals, current, i);
    FOR_AXES(a) {
        uint low = neighbour(links, i, a, -1);
        float u = ALONG(own, a);
        float high_strain = ALONG(current[neighbour(links, i, a, 1)], a) - u;
        float low_strain = u - ALONG(current[low], a);
        float sum = ALONG(normals[i], a) * high_strain - ALONG(normals[low], a) * low_strain;
#pragma unroll
        for (int turn = 1; turn < 3; turn++) {
            int b = (a + turn) % 3, edge = 3 - a - b;
            uint up = neighbour(links, i, b, 1), down = neighbour(links, i, b, -1);
            float upper_weight = ALONG(shears[up], edge);
            float upper_shear = ALONG(current[up], a) - u
                + ALONG(current[up], b) - ALONG(current[neighbour(links, up, a, -1)], b);
            sum += upper_weight * upper_shear;
            float lower_weight = ALONG(shears[i], edge);
            float lower_shear = u - ALONG(current[down], a) + ALONG(own, b) - ALONG(current[low], b);
            sum -= lower_weight * lower_shear;
        }
        force = with(force, a, sum + bulk - bulk_stress(links, normals, current, low));
    }
    float3 diagonal = mass + drags[i].xyz;
    float3 step = mass > 0.0f ? (targets[i].xyz + force) / diagonal - own : (float3)(0.0f);
    float3 relaxed = own + gain * step;
    float3 extrapolation = momentum > 0.0f ? momentum * (own - next[i].xyz) : (float3)(0.0f);
    next[i] = (float4)(relaxed + extrapolation, 0.0f);
}

// `driven` gets `undriven` plus the change that viscosity made. The two may be the same buffer.
kernel void drive_by_stresses(GRID, global const float4* restrict masses, global const float4* restrict samples,
                              global const float4* restrict relaxed, global const float4* undriven,
                              global float4* driven) {
    uint i = TILE + get_global_id(0);
    if (i >= cells) return;
    float3 change = 0.0f;
    FOR_AXES(a) {
        if (ALONG(masses[i], a) > 0.0f) {
            float before = samples[sample_index(i / TILE, a, place_in_tile(i))].x;
            change = with(change, a, ALONG(relaxed[i], a) - before);
        }
    }
    driven[i] = undriven[i] + (float4)(change, 0.0f);
}

// Gives the walls the reaction to their drag on the liquid.
kernel void drag_solids(GRID, BOUNDARY, LIQUID, global const float4* restrict masses,
                        global const float4* restrict relaxed, PUSHED) {
    uint i = TILE + get_global_id(0);
    if (i >= cells || (apertures[i].w > 2.0f * CELL && cause == TO_BODIES)) return;
#pragma unroll 1
    for (int k = 0; k < 18; k++) {
        int a = k / 6, side = k % 6;
        if (ALONG(masses[i], a) == 0.0f) continue;
        WallDrag wall = WALL_DRAG_ON(i, a, side);
        float3 impulse = CELL * CELL * CELL * wall.coefficient * (ALONG(relaxed[i], a) - wall.velocity) * axis(a);
        float3 point = centre_of(coordinates(corners, i));
        if (wall.solid == NO_SOLID && cause != TO_BODIES) {
            enter_push(sums, wall_party((a + 1 + side / 2) % 3, side % 2 * 2 - 1), cause, point, impulse);
        }
        push_solid(solids, cause, sums, wall.solid, point, impulse);
    }
}
