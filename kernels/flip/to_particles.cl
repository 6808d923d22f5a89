// From the grid back to the particles. Each takes the grid's change of velocity (FLIP: Brackbill and
// Ruppel 1986; Zhu and Bridson 2005), which loses no energy, and travels with the grid's velocity.

#include "flip/liquid.cl"
#include "flip/mixture.cl"
#include "flip/samples.cl"
#include "flip/walls.cl"

// The share of the density's error that a step sets out to undo.
#define RELAXATION 0.5f
// How fast full smoothing calms faint noise, against √(g / h).
#define CALMING 0.3f
// How fast full smoothing takes away a particle's own velocity, against the rate at which that
// would carry it through a cell. Small eddies die at about this rate.
#define EDDY_DECAY 2.0f
// Between these fills a particle goes from spray, which flies freely, to part of the liquid.
#define SPRAY_FILL 0.2f
#define LIQUID_FILL 0.5f
// Spray may go faster before it shortens the step.
#define SPRAY_SHARE 0.4f
// In spacings⁻², for each unit of fill that a particle is outside the surface.
#define COHESION 2.0f
#define OUTER_FILL 0.6f
// How fast a shore is held back, against √(g / h).
#define SHORE_DRAG 2.0f
// How far from a solid the flow is taken to stand still in its frame.
#define STEADY_REACH (3.0f * CELL)

// A smooth flow would draw the first lattice out into sheets with gaps between them. So a particle
// travels with a point of its own in the cube that it stands for. Unlike a jittered start, that leaves
// still water a perfect lattice.
INLINE float3 own_offset(uint id) {
    return 0x1p-32f * convert_float3(as_int3(r3_sequence(id)));
}

// The midpoint rule takes the flow to stand still for a step. Under water and around a solid's corner it
// nearly does, and a straight path would leave a hole behind that. Elsewhere eddies and waves go with
// the liquid, and the rule would make them grow.
INLINE float3 way_to_midpoint(const World* world, SAMPLES, global const Solid* solids, global const float* fields,
                              Wall solid, float3 point, float3 velocity) {
    if (solid.solid == NO_SOLID) return 0.0f;
    float3 way = world->dt * (velocity - solid.velocity);
    float turn = norm(solid.normal - placed_surface(solids + solid.solid, fields, point + way).xyz);
    if (turn < 0.01f) return 0.0f;
    // Where the liquid parts from the solid, its path is straight.
    float3 beyond = point + STEADY_REACH * direction(way);
    float4 there = placed_surface(solids + solid.solid, fields, beyond);
    float fill_ahead = sample(world, SAME_SAMPLES, CENTRES, beyond - (there.w - WALL_LAYER) * there.xyz).z;
    float steadiness = fmin(2.0f - 2.0f * solid.gap / STEADY_REACH, 1.0f) * fmin(5.0f * turn, 1.0f);
    return 0.5f * steadiness * smoothstep(0.5f, 0.9f, fill_ahead) * way;
}

// A shore is thinner than a cell, and would never come to rest. What creeps there is held back, as a
// real edge of water is. A wave that runs up is too fast to feel it.
INLINE float3 held_at_shore(const World* world, const Flow* flow, global const Solid* solids, const Wall* wall, float fill,
                            float3 velocity) {
    if (wall->gap > CELL || solids[wall->solid].is_body) return 0.0f;
    float3 slip = velocity - wall->velocity;
    float fall_speed = native_sqrt(flow->up.w * CELL), creeping = fmax(1.0f - norm(slip) / (0.5f * fall_speed + 1e-9f), 0.0f);
    float rate = SHORE_DRAG * fall_speed / CELL * creeping * fmax(dot(wall->normal, flow->up.xyz), 0.0f) * (1.0f - smoothstep(0.7f, 0.95f, fill));
    return fmin(rate * world->dt, 1.0f) * slip;
}

INLINE float3 fill_gradient(const World* world, SAMPLES, float3 point) {
    float3 place = lattice_place(world, CENTRES, point), gradient = 0.0f;
    int3 node = convert_int3(place);
    global const float4* at = first_sample(SAME_SAMPLES, CENTRES, node);
    float3 t = place - convert_float3(node);
    for (int a = 0; a < 3; a++) gradient += (interpolate(at, with(t, a, 1.0f)).z - interpolate(at, with(t, a, 0.0f)).z) * axis(a);
    return gradient;
}

// `velocity` comes with the forces applied, and leaves with the new pressure in w.
kernel void to_particles(GRID, LIQUID, SAMPLES, uint count, OBSTACLES, global const float4* restrict materials,
                         global const uint* restrict cell_start, global const uint* restrict id,
                         global const float4* restrict position,
                         global float4* restrict velocity, global float4* restrict transport, global uint* max_speed_bits,
                         global Sum* ledger) {
    local uint speeds[GROUP];
    uint i = get_global_id(0);
    float speed = 0.0f;
    if (i < count) {
        float4 here = position[i], material = MIXTURE ? material_of(materials, here) : flow.material;
        Sampled around = sample_all(&world, SAME_SAMPLES, here.xyz);
        float3 own = velocity[i].xyz, known = FACES(around, y), scale = known < 1e-4f ? (float3)(0.0f) : 1.0f / known;
        float3 grid = known < 1e-4f ? own : scale * FACES(around, x), change = scale * FACES(around, z), shift = scale * FACES(around, w);
        float4 centre = around.centre;
        float diffusion = diffusion_in(&world, material);
        float thickness = flow.is_thick ? fmin(10.0f * diffusion, 1.0f) : 0.0f;
        float wetness = fmax(smoothstep(SPRAY_FILL, LIQUID_FILL, centre.z), thickness);

        float3 guide = here.xyz + (1.0f - thickness) * own_offset(id[i]);
        Wall solid = nearer_solid(&world, solids, fields, here.xyz, (Wall){ .gap = STEADY_REACH, .solid = NO_SOLID });
        float3 way = way_to_midpoint(&world, SAME_SAMPLES, solids, fields, solid, here.xyz, grid);
        // Where the grid knows nothing, the velocity stays as it was.
        Sampled ahead = sample_all(&world, SAME_SAMPLES, guide + way);
        float3 later = FACES(ahead, x) + (1.0f - FACES(ahead, y)) * grid;
        // Blending in the grid's velocity (PIC) diffuses by CELL² / 6, which serves for a thin viscosity.
        float3 noise = own + change - grid;
        float decay = world.dt * world.smoothing * (CALMING * native_sqrt(flow.acceleration / CELL) + EDDY_DECAY * norm(noise) / CELL);
        decay += flow.is_thick ? 0.0f : 6.0f * diffusion;
        if (thickness > 0.0f) {
            // The grid lets liquid slide within half a cell of a wall, and a thick one doesn't.
            Wall wall = nearest_wall(&world, solids, fields, here.xyz, 2.0f * CELL);
            float grip = thickness * FRICTION(material), held = grip * (1.0f - clamp(wall.gap / WALL_LAYER, 0.0f, 1.0f));
            float3 slip = slip_along(&wall, grid);
            later -= held * slip_along(&wall, later);
            grid -= held * slip;
            noise += held * slip;
            decay += grip * fmin(diffusion, 1.0f) * fmin(2.0f - wall.gap / CELL, 1.0f);
        }
        float3 v = mix(own, grid + native_exp(-decay) * noise, wetness);
        if (flow.has_tension && centre.z < OUTER_FILL && centre.y > 0.0f) {
            // A particle that sticks out of the surface is a sharp bump, which the grid can't see.
            float3 inwards = direction(fill_gradient(&world, SAME_SAMPLES, here.xyz));
            float3 pull = COHESION * TENSION(material) / MASS(material) * (OUTER_FILL - centre.z) * world.dt * inwards;
            v += pull, own += pull, later += pull;
        }
        float3 travel = mix(own, later + RELAXATION / world.dt * shift, wetness);
        float3 held = held_at_shore(&world, &flow, solids, &solid, centre.z, v) * FRICTION(material);
        if (solid.solid != NO_SOLID) enter_friction(&world, ledger, &solid, here.xyz, MASS(material) * held);
        v -= held;
#if MIXTURE
        travel += parting_velocity(&world, &flow, links, finest, slots, materials, mixtures, cell_start, position, here);
#endif
        // The centres begin half a cell from the tank's low sides.
        float3 beyond = fmin(here.xyz * (1.0f / CELL) - 0.5f, 0.0f);
        float pressure = centre.y > 0.0f ? centre.x / centre.y - MASS(material) * dot(change, beyond) : 0.0f;
        velocity[i] = (float4)(v, wetness * pressure * CELL / world.dt);
        transport[i] = (float4)(travel, 0.0f);
        speed = norm(mix(SPRAY_SHARE * v, grid, wetness * wetness));
    }
    // The bits of non-negative floats order as the floats do, and those of NaN come last of all.
    uint most = speeds[get_local_id(0)] = as_uint(fabs(speed));
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) != 0) return;
    for (uint k = 1; k < GROUP; k++) most = max(most, speeds[k]);
    atomic_max(max_speed_bits, most);
}
