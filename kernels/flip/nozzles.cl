// Nozzles. A step may add several layers, and each flies for as long as it has been out.
//
// Reads `sites`. Writes the new particles' fields, `new_velocity` and `transport`, and counts the sites that
// are in a wall in `refused`.

#include "common/materials.cl"
#include "common/nozzles.cl"
#include "solids/shapes.cl"
#include "solids/tank.cl"

// A site in a wall gives a particle that is gone.
kernel void emit_into_grid(const World world, OBSTACLES, Layer layer, SITES, FIELDS(),
                           global float4* new_velocity, global float4* transport) {
    uint site = get_global_id(0);
    uint i = layer.first_slot + site;
    if (site >= layer.count) return;
    Nozzle nozzle = layer.nozzle;
    float4 own = sites[layer.first_site + site];
    float3 offset = own.xyz, point = nozzle.centre.xyz + offset;
    // Each site of an open side has a speed of its own.
    if (own.w > 0.0f) nozzle.velocity *= own.w;
    float3 ahead = point + 0.5f * direction(nozzle.velocity.xyz);
    bool is_free = all(ahead > world.low_wall.xyz) && all(ahead < world.high_wall.xyz);
#if SOLIDS
    is_free = is_free && !is_in_any(solids, fields, ahead, 0.0f);
#endif
    if (!is_free) atomic_inc(refused);
    // Flat layers would part into discs as the jet stretches, so its sites are staggered along it, by multiples of the
    // golden ratio. That counts from a plane across a moving nozzle's path, so that it lays an even sheet. At a wall,
    // this would leave a gap that the grid takes for air.
    float3 along = direction(nozzle.velocity.xyz), sweep = layer.pitch.xyz - dot(layer.pitch.xyz, along) * along;
    float phase = 0x1p-32f * (float)(site * 2654435769u) - dot(offset, sweep) / fmax(dot(sweep, sweep), 1.0f);
    float3 stagger = (phase - floor(phase)) * layer.pitch.xyz;
    if (nozzle.is_on_wall) stagger = 0.0f;
    Particle particle = { (float4)(point, is_free ? nozzle.material : GONE), nozzle.velocity, layer.first_id + site };
    particle.dye = nozzle.dye;
    particle.heat = nozzle.heat;
    store_particle(SAME_FIELDS(), i, particle);

    // The new velocity is that of the step's middle.
    float age = world.drift + layer.lead;
    float3 gravity = world.gravity.xyz;
    new_velocity[i] = (float4)(nozzle.velocity.xyz + (age - 0.5f * world.drift) * gravity, 0.0f);
    transport[i] = (float4)((stagger + (nozzle.velocity.xyz + 0.5f * age * gravity) * age) / world.drift, 0.0f);
}
