// The lines of the ledger that follow from the particles alone: what came, what left, what the outer
// forces did, and how the whole changed. The pushes of walls are entered where they are made.
//
// Reads the particles' positions and velocities before and after a step, and adds to `ledger`.

#include "common/forces.cl"
#include "common/substances.cl"
#include "solids/drains.cl"
#include "solids/ledger.cl"

// A particle's momentum, angular momentum, volume and kinetic energy, in the order of a line.
INLINE float8 particle_totals(float mass, float3 point, float3 velocity) {
    return (float8)(mass * velocity, mass * cross(point, velocity), 1.0f, 0.5f * mass * dot(velocity, velocity));
}

// What an acceleration adds to those in a step.
INLINE float8 impulse_and_work(float3 acceleration, float dt, float mass, float3 point, float3 displacement) {
    float3 force = mass * acceleration;
    return (float8)(dt * force, dt * cross(point, force), 0.0f, dot(force, displacement));
}

INLINE void enter_line(global Sum* line, float8 amount) {
    float parts[LINE_SUMS];
    vstore8(LEDGER_SCALE * amount, 0, parts);
    for (int k = 0; k < LINE_SUMS; k++) add_to_sum(line + k, parts[k]);
}

// Every work item of the group must call it.
INLINE void enter_group(global Sum* line, local float* terms, float8 amount) {
    vstore8(amount, get_local_id(0), terms);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint part = get_local_id(0); part < LINE_SUMS; part += GROUP) {
        float sum = 0.0f;
        for (uint k = 0; k < GROUP; k++) sum += terms[LINE_SUMS * k + part];
        add_to_sum(line + part, LEDGER_SCALE * sum);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

// The side or the drain that has taken a particle.
INLINE int exit_at(const World* world, global const Solid* solids, global const float* fields, float3 point) {
    int drain = drain_at(world, solids, fields, point);
    if (drain >= 0) return FIRST_SOLID + world->solids + drain;
    float3 past = fmax(-point, point - world->tank_size.xyz);
    if (past.x >= fmax(past.y, past.z)) return wall_party(0, point.x);
    return past.y >= past.z ? wall_party(1, point.y) : wall_party(2, point.z);
}

// Enters a layer of particles that a source has just added.
kernel void enter_births(uint first, uint count, int party, global const float4* materials,
                         global const Substance* substances, global const float4* heat,
                         global const float4* position, global const float4* velocity, global Sum* ledger) {
    uint i = first + get_global_id(0);
    if (get_global_id(0) >= count || is_gone(position[i])) return;
    float mass = MASS(material_of(materials, position[i])) * density_ratio(substances, heat, position[i], i);
    enter_line(line_of(ledger, party, BY_FLOW), -particle_totals(mass, position[i].xyz, velocity[i].xyz));
}

// After a step. The particles from `first_born` on are new in it.
kernel void audit(const World world, uint count, uint first_born, OBSTACLES, global const float4* restrict materials,
                  global const Substance* restrict substances, global const float4* restrict heat,
                  global const ForceField* restrict force_fields, global const float4* restrict old_position,
                  global const float4* restrict old_velocity, global const float4* restrict position,
                  global const float4* restrict velocity, global Sum* ledger) {
    local float terms[LINE_SUMS * GROUP];
    uint i = get_global_id(0);
    float8 gravity = 0.0f, fields_of_force = 0.0f, change = 0.0f;
    if (i < count && !is_gone(old_position[i])) {
        float mass = MASS(material_of(materials, old_position[i]));
        mass *= density_ratio(substances, heat, old_position[i], i);
        float3 from = old_position[i].xyz, to = position[i].xyz;
        float3 way = image_near(world.period, to, from) - from;
        float3 first_velocity = old_velocity[i].xyz;
        bool is_new = i >= first_born;
        // On average a new particle's velocity has had no time to change.
        gravity = impulse_and_work(world.gravity.xyz, is_new ? 0.0f : world.dt, mass, from, way);
        if (!is_new) {
            float3 others = external_acceleration(&world, force_fields, from, first_velocity) - world.gravity.xyz;
            fields_of_force = impulse_and_work(others, world.dt, mass, from, way);
            change = -particle_totals(mass, from, first_velocity);
        }
        float8 totals = particle_totals(mass, to, velocity[i].xyz);
        if (is_gone(position[i])) {
            enter_line(line_of(ledger, exit_at(&world, solids, fields, to), BY_FLOW), totals);
        } else {
            change += totals;
        }
    }
    enter_group(line_of(ledger, GRAVITY_PARTY, BY_FORCE), terms, -gravity);
    enter_group(line_of(ledger, FIELDS_PARTY, BY_FORCE), terms, -fields_of_force);
    enter_group(line_of(ledger, LIQUID_PARTY, BY_FORCE), terms, change);
}
