// The liquid around bodies that are too small for the grid, and its recoil from them.
// src/sim/solids/unresolved.rs has their law of motion.
//
// `gather_surroundings` reads `samples` and the particles, and writes `grid_values` and `sums`. `recoil` reads
// the host's `answers`, updates `velocity` and adds to `ledger`.

#include "common/substances.cl"
#include "flip/liquid.cl"
#include "flip/samples.cl"
#include "solids/box_index.cl"
#include "solids/ledger.cl"

// `around` is a body's centre, and in w how far it reaches.
INLINE float body_weight(float4 around, float3 point) {
    float3 offset = point - around.xyz;
    float taper = fmax(1.0f - dot(offset, offset) / (around.w * around.w), 0.0f);
    return taper * taper;
}

// `grid_values` gets two for each body: the pressure's change of velocity and in w the depth of the centre
// by the fill, and then the pressure where that is under water.
kernel void gather_surroundings(const World world, SAMPLES, uint count, global const float4* restrict materials,
                                global const Substance* restrict substances, uint has_heat,
                                global const float4* restrict heat, global const float4* restrict position,
                                global const float4* restrict velocity, uint bodies,
                                global const float4* restrict places, global const float* restrict index,
                                global Sum* sums, global float4* restrict grid_values) {
    uint i = get_global_id(0);
    if (i < bodies) {
        Sampled found = sample_all(&world, SAME_SAMPLES, places[i].xyz);
        float4 centre = found.centre;
        grid_values[2 * i] = (float4)(FACES(found, z) / fmax(FACES(found, y), 1e-4f), CELL * depth_at_fill(centre.z));
        grid_values[2 * i + 1] = centre.z > 0.5f && centre.y > 0.0f ? CELL * centre.x / centre.y : 0.0f;
    }
    if (i >= count) return;
    for (Search near = search_near(index, position[i].xyz, 0.0f); find_next(&near);) {
        uint body = near.item;
        float weight = body_weight(places[body], image_near(world.period, position[i].xyz, places[body].xyz));
        if (weight == 0.0f) continue;
        float4 material = material_of(materials, position[i]);
        float mass = weight * MASS(material);
        // What the grid can't see of a recoil stays with the particles, and moves none of them.
        Sampled found = sample_all(&world, SAME_SAMPLES, position[i].xyz);
        float3 known = FACES(found, y);
        float3 momentum = mass * (known < 1e-4f ? velocity[i].xyz : FACES(found, x) / known);
        // Grains bear at least the weight of their own layer.
        global const Substance* substance = substance_of(substances, position[i]);
        float strength = substance->yield_stress;
        if (has_heat) strength += solid_share(substance, heat[i]) * substance->strength;
        if (substance->friction > 0.0f) {
            float bearing = fmax(velocity[i].w, MASS(material) * world.acceleration);
            strength += substance->cohesion + substance->friction * bearing;
        }
        float terms[SURROUNDING_SUMS] = {
            momentum.x, momentum.y, momentum.z, mass, weight * mass, weight, weight * VISCOSITY(material),
            weight * fmin(strength, 1e9f),
        };
        for (int k = 0; k < SURROUNDING_SUMS; k++) add_to_sum(sums + SURROUNDING_SUMS * body + k, terms[k]);
    }
}

// `answers` has two for each body: the change of velocity at a weight of 1, and the buoyancy's impulse.
// In w of each is the body's index among the solids.
kernel void recoil(const World world, uint count, global const float4* restrict materials,
                   global const float4* restrict position, global float4* restrict velocity, uint bodies,
                   global const float4* restrict places, global const float* restrict index,
                   global const float4* restrict answers, global Sum* ledger) {
    uint i = get_global_id(0);
    if (i < bodies && world.keeps_ledger) {
        enter_push(ledger, FIRST_SOLID + (int)answers[2 * i].w, BY_PRESSURE, places[i].xyz, answers[2 * i + 1].xyz);
    }
    if (i >= count) return;
    float4 here = position[i];
    for (Search near = search_near(index, position[i].xyz, 0.0f); find_next(&near);) {
        uint body = near.item;
        float3 point = image_near(world.period, here.xyz, places[body].xyz);
        float weight = body_weight(places[body], point);
        if (weight == 0.0f) continue;
        float3 change = weight * answers[2 * body].xyz;
        velocity[i] += (float4)(change, 0.0f);
        if (!world.keeps_ledger) continue;
        int party = FIRST_SOLID + (int)answers[2 * body].w;
        enter_push(ledger, party, BY_FRICTION, point, -MASS(material_of(materials, here)) * change);
    }
}
