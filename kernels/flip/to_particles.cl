// From the grid back to the particles. Each takes the grid's change of velocity (FLIP: Brackbill and
// Ruppel 1986; Zhu and Bridson 2005), which loses no energy, and travels with the grid's velocity.
//
// Reads `samples` and `position`. Updates `velocity`, writes the velocity of travel to `transport`, and adds to
// `peaks`, `impulses` and `ledger`.

#include "air/map.cl"
#include "flip/eddies.cl"
#include "flip/firmness.cl"
#include "flip/mixture.cl"
#include "flip/reactions.cl"
#include "flip/screens.cl"

// Between these fills a particle goes from spray, which flies freely, to part of the liquid.
#define SPRAY_FILL 0.2f
#define LIQUID_FILL 0.5f
// Spray's speed counts by this share in the CFL condition, so it may go faster before it shortens the step.
#define SPRAY_SHARE 0.4f
// In spacings⁻², for each unit of fill that a particle is outside the surface.
#define COHESION 2.0f
#define OUTER_FILL 0.6f
// In spacings: about the depth that the grid finds around a lone particle.
#define THINNEST_SHEET 0.15f

// A smooth flow would draw the first lattice out into sheets with gaps between them. So a particle
// travels with a point of its own in the cube that it stands for. Unlike a jittered start, that leaves
// still water a perfect lattice.
INLINE float3 tracer_offset(uint id) {
    return 0x1p-32f * convert_float3(as_int3(r3_sequence(id)));
}

// The floor or a solid that is no body, if one is within a cell.
INLINE Wall bed_under(const World* world, global const Solid* solids, global const float* fields, float3 point) {
    Wall floor = { axis(1), (float3)(0.0f), fmin(point.y - world->low_wall.y, CELL), NO_SOLID };
    Wall bed = nearer_solid(world, solids, fields, point, floor);
    return BODIES && bed.solid != NO_SOLID && solids[bed.solid].is_body ? floor : bed;
}

INLINE float3 fill_gradient(const World* world, SAMPLES, float3 point) {
    float3 place = lattice_place(world, CENTRES, point);
    int3 node = convert_int3(place);
    global const float4* at = first_sample(SAME_SAMPLES, CENTRES, node);
    float3 t = place - convert_float3(node);
    float3 gradient = 0.0f;
    for (int a = 0; a < 3; a++) {
        float difference = interpolate(at, with(t, a, 1.0f)).z - interpolate(at, with(t, a, 0.0f)).z;
        gradient += difference * axis(a);
    }
    return gradient;
}

// `velocity` comes with the forces applied, and leaves with the new pressure in w. `peaks` gets the bits of the
// highest speed, and whether any pressure would stall a source.
kernel void to_particles(GRID, LIQUID, AIR, SAMPLES, uint count, OBSTACLES, global const float4* restrict materials,
                         global const Substance* restrict substances, global const float4* restrict firmness,
                         global const uint* restrict cell_start, global const uint* restrict id,
                         global const float4* restrict position,
                         global float4* restrict velocity, global float4* restrict transport, global uint* peaks,
                         global Sum* ledger) {
    local uint speeds[GROUP];
    local float4 momenta[GROUP];
    uint i = get_global_id(0);
    float speed = 0.0f;
    Eddy eddy;
    float4 new_velocity, momentum = 0.0f;
    if (i < count) {
        float4 here = position[i];
        float4 material = MIXTURE ? material_of(materials, here) : flow.material;
        ThinWall thin_wall = thin_wall_near(&world, solids, fields, here.xyz);
        float3 stopped, stopped_at_tracer;
        Sampled around = sample_all_compatible(&world, SAME_SAMPLES, here.xyz, &thin_wall, &stopped);
        float3 own = velocity[i].xyz;
        // `pic` is the grid's velocity here, and `own + change` is FLIP's. `advection` is what the particle travels at.
        // The interpolation counts only the faces that are known, so it is scaled by their weight.
        float3 known = FACES(around, y);
        float3 scale = known < 1e-4f ? (float3)(0.0f) : 1.0f / known;
        float3 pic = known < 1e-4f ? own : scale * FACES(around, x);
        float3 change = scale * FACES(around, z);
        float3 shift = scale * FACES(around, w);
        float3 grid_change = change;
        float4 centre = around.centre;
        uint cell = cell_index(&world, finest, slots, here.xyz);
        Firmness firm = firmness_at(&world, &flow, solids, fields, substance_of(substances, here), material,
                                    firmness + cell, here.xyz);
        float diffusion = firm.diffusion, viscous_share = firm.on_grid;
        float wetness = fmax(smoothstep(SPRAY_FILL, LIQUID_FILL, centre.z), viscous_share);

        float3 tracer = here.xyz + (1.0f - viscous_share) * tracer_offset(id[i]);
        // Where the grid knows nothing, the velocity stays as it was.
        Sampled at_tracer = sample_all_compatible(&world, SAME_SAMPLES, tracer, &thin_wall, &stopped_at_tracer);
        float3 advection = FACES(at_tracer, x) + (1.0f - FACES(at_tracer, y)) * pic;
        float depth = CELL * depths[cell];
        Wall bed = depth > 0.0f ? bed_under(&world, solids, fields, here.xyz) : (Wall){ .gap = CELL };
        if (bed.gap < CELL) {
            // The grid lifts a sheet straight up a rising bed, which would add to its speed. The bed pushes along its
            // normal, so the part of that lift along the bed is taken away.
            float thinness = fmax(1.0f - depth * depth / (CELL * CELL), 0.0f);
            float lift = (dot(change, flow.up.xyz) - flow.up.w * world.dt) * thinness;
            float3 aside = -lift * (flow.up.xyz - dot(flow.up.xyz, bed.normal) * bed.normal);
            change += aside;
            pic += aside;
            advection += aside;
        }
        if (is_found(&thin_wall)) {
            float3 wall = velocity_at(solids + thin_wall.solid, here.xyz);
            float3 braked = stopped * dot(own + change - wall, thin_wall.normal);
            pic -= stopped * dot(pic - wall, thin_wall.normal);
            advection -= stopped_at_tracer * dot(advection - wall, thin_wall.normal);
            shift -= stopped * dot(shift, thin_wall.normal);
            change -= braked;
        }
        // Blending in the grid's velocity (PIC) diffuses by CELL² / 6, which serves for a thin viscosity.
        float3 noise = own + change - pic;
        float decay = flow.is_thick ? 0.0f : 6.0f * diffusion;
        if (flow.has_tension) {
            // Errors of curvature stir up the shortest capillary waves. Full smoothing damps them in their own time
            // (an artificial viscosity: Denner, Evrard, Serfaty and van Wachem 2017).
            float frequency = native_sqrt(TENSION(material) / MASS(material) / (CELL * CELL * CELL));
            decay += world.dt * world.smoothing * frequency;
        }
        if (viscous_share > 0.0f && !firm.is_grain) {
            // The grid lets liquid slide within half a cell of a wall, and a thick one doesn't.
            Wall wall = nearest_wall(&world, solids, fields, here.xyz, 2.0f * CELL);
            float grip = viscous_share * FRICTION(material);
            float no_slip = grip * (1.0f - clamp(wall.gap / WALL_LAYER, 0.0f, 1.0f));
            float3 slip = slip_along(&wall, pic);
            advection -= no_slip * slip_along(&wall, advection);
            pic -= no_slip * slip;
            noise += no_slip * slip;
            if (!firm.varies) decay += grip * fmin(diffusion, 1.0f) * fmin(2.0f - wall.gap / CELL, 1.0f);
        }
        // However thin, a sheet takes the pressure's push along its bed. The bed itself holds it up.
        float3 along_bed = bed.gap < WALL_LAYER ? change - dot(change, bed.normal) * bed.normal : (float3)(0.0f);
        own += along_bed;
        // loads.cl has counted that the particle takes each face's change by that face's weight.
        float3 counted = known * around.coverage;
        bool takes_otherwise = wetness < 1.0f || bed.gap < CELL || is_found(&thin_wall) || any(counted < 0.999f);
        if (takes_otherwise && wants_reaction(&world, solids, here.xyz, 0.0f)) {
            float3 gain = mix(along_bed, change, wetness) - counted * grid_change
                + (1.0f - counted) * held_fall(&world, &flow, grid_change);
            float share = firm.has_strength ? unrest(&world, pic) : 1.0f;
            react(&world, SAME_OBSTACLES, ledger, here.xyz, MASS(material) * gain, share);
        }
        if (firm.fluidity < 1.0f) noise *= kept_noise(&world, &firm, pic);
        noise *= native_exp(-decay);
        eddy = eddy_of(&world, noise, wetness, cell);
        if (firm.fluidity < 1.0f) eddy.decay = mix(wetness, eddy.decay, firm.fluidity);
        momentum = shared_momentum(&eddy, MASS(material));
        float3 v = mix(own, pic + noise, wetness);
        if (flow.has_tension && centre.z < OUTER_FILL && centre.y > 0.0f) {
            // A particle that sticks out of the surface is a sharp bump, which the grid can't see.
            float3 inwards = direction(fill_gradient(&world, SAME_SAMPLES, here.xyz));
            float3 pull = COHESION * TENSION(material) / MASS(material) * (OUTER_FILL - centre.z) * world.dt * inwards;
            v += pull;
            own += pull;
            advection += pull;
        }
        float3 travel = mix(own, advection + DENSITY_RELAXATION / world.drift * shift, wetness);
        if (bed.gap < WALL_LAYER && depth < WALL_LAYER) {
            // forces.cl has applied the friction of a full layer. A thinner sheet is braked faster, and gets the rest.
            float3 slip = slip_along(&bed, v);
            float manning = manning_of(&world, solids, &bed);
            float sheet_rate = friction_rate(&flow, material, slip, fmax(depth, THINNEST_SHEET), manning);
            float layer_rate = friction_rate(&flow, material, slip, WALL_LAYER, manning);
            float3 lost = slip_loss(&world, solids, &bed, MASS(material), sheet_rate - layer_rate) * slip;
            enter_friction(&world, solids, ledger, &bed, here.xyz, MASS(material) * lost);
            v -= lost;
        }
#if MIXTURE
        float fluidity = firm.fluidity;
        if (flow.is_thick) {
            // A drop that lies on something firm has sunk as far as it can.
            uint below = cell_index(&world, finest, slots, here.xyz - CELL * flow.up.xyz);
            fluidity = fmin(fluidity, fluidity_of(firmness[below]));
        }
        travel += fluidity * drift_velocity(&world, &flow, links, finest, slots, materials, mixtures, cell_start,
                                            position, here);
#endif
        // The centres begin half a cell from the tank's low sides.
        float3 beyond = fmin((here.xyz + world.period.xyz) * (1.0f / CELL) - 0.5f, 0.0f);
        float share = centre.y > 0.0f ? wetness : 0.0f;
        float pressure = 0.0f;
        if (share > 0.0f) pressure = share * (centre.x / centre.y - MASS(material) * dot(change, beyond));
        if (flow.is_thick) pressure += share * firm.pressure;
        if (share < 1.0f) {
            float air_share = 1.0f - share;
            uint region = region_of(SAME_AIR, cell_at(&world, here.xyz));
            pressure += air_share * unknown_of(&world, SAME_AIR, region).x;
        }
        new_velocity = (float4)(v, pressure * CELL / world.dt);
        if (pressure > flow.stall) atomic_or(peaks + 1, 1);
        transport[i] = (float4)(travel, 0.0f);
        speed = norm(mix(SPRAY_SHARE * v, pic, wetness * wetness));
    }
    // The bits of non-negative floats order as the floats do, and those of NaN come last of all.
    uint most = speeds[get_local_id(0)] = as_uint(fabs(speed));
    momenta[get_local_id(0)] = momentum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < count) velocity[i] = new_velocity + (float4)(eddy_damping(&eddy, cell_start, momenta), 0.0f);
    if (get_local_id(0) != 0) return;
    for (uint k = 1; k < GROUP; k++) most = max(most, speeds[k]);
    atomic_max(peaks, most);
}
