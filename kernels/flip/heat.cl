// Conduction of heat and diffusion of salt, by finite volumes. Each cell sums up its own particles, trades with the
// cells beside it, and shares its gain out again, so both are conserved. Melting follows from the enthalpy (Voller
// and Cross 1981). Within a cell the particles even out towards a slope, and not a flat mean, which would add to the
// diffusion (Gerya and Yuen 2003).
//
// Reads the particles, the liquid and the solids, and updates the particles' `heat`. In a float2, x is for heat and y
// for salt.

#include "common/substances.cl"
#include "flip/liquid.cl"
#include "flip/walls.cl"

// In a sweep, no face passes more than this share of what would level its two cells, and no wall more than twice that.
#define MOST_EXCHANGE (1.0f / 7.0f)
// The slowest mode within a cell decays at π² times the diffusion number.
#define SUBGRID_RATE 9.87f
// Smagorinsky's constant squared, over a turbulent Prandtl number: eddies stir what is within a cell.
#define EDDY_DIFFUSION 0.03f
#define EMISSIVITY 0.95f
#define STEFAN_BOLTZMANN 5.67e-8f
#define ROOM_KELVIN (273.15f + ROOM_TEMPERATURE)

// The temperature and salinity of a cell in equilibrium that has gained this much. `melt` gets its latent heat.
INLINE float2 equilibrium(const Reservoir* cell, float2 gain, float* melt) {
    float2 sensible = cell->means + gain / cell->capacities;
    float over_solidus = (sensible.x - cell->melting_point) * cell->capacities.x + cell->melt;
    *melt = clamp(over_solidus, 0.0f, cell->latent_heat);
    return (float2)(sensible.x + (cell->melt - *melt) / cell->capacities.x, sensible.y);
}

// The area that a cell's liquid has towards the air, from how its fill falls off (the co-area formula).
INLINE float exposed_area(global const uint* links, global const float4* apertures, global const float* level_set,
                          global const uint* cell_start, uint i) {
    float3 areas = 0.0f;
    FOR_AXES(a) FOR_SIDES(s) {
        uint j = neighbour(links, i, a, s);
        if (is_wet(level_set[j])) continue;
        float own = is_wet(level_set[i]) ? CELL * CELL * CELL : cell_start[i + 1] - cell_start[i];
        areas += ALONG(apertures[s < 0 ? i : j], a) * fmax(own - (cell_start[j + 1] - cell_start[j]), 0.0f) * axis(a);
    }
    return norm(areas) / CELL;
}

#define HEATED \
    global const Substance* restrict substances, global const uint* restrict cell_start, \
    global const float4* restrict position, global float4* restrict heat, global Reservoir* restrict reservoirs

// `air` has its temperature, its coefficient of heat transfer, and the factor from W/m²K to the solver's units.
kernel void gather_heat(GRID, BOUNDARY, LIQUID, HEATED, global const float* restrict fields,
                        global const float4* restrict velocity, float4 air, global float4* restrict levels) {
    uint i = TILE + get_global_id(0);
    if (i >= cells) return;
    Reservoir cell = { 0.0f };
    uint first = cell_start[i], end = cell_start[i + 1];
    if (first == end) {
        reservoirs[i] = cell;
        levels[i] = 0.0f;
        return;
    }
    float3 centre = centre_of(coordinates(corners, i)), centroid = 0.0f, mean_place = 0.0f;
    float2 base = heat[first].xy, touching = 0.0f;
    float4 motion = 0.0f;
    float gaps = 0.0f;
    for (uint j = first; j < end; j++) {
        global const Substance* substance = substance_of(substances, position[j]);
        float2 capacity = (float2)(substance->heat_capacity, 1.0f);
        float3 place = position[j].xyz - centre, slip = velocity[j].xyz - velocity[first].xyz;
        cell.capacities += capacity;
        // Sums of differences keep the small steps of slow conduction from being lost in rounding.
        cell.means += capacity * (heat[j].xy - base);
        cell.conductivities += (float2)(substance->conductivity, substance->salt_diffusivity) / (end - first);
        cell.latent_heat += substance->latent_heat;
        cell.melting_point += substance->latent_heat * substance->melting_point;
        cell.melt += substance->latent_heat * (1.0f - solid_share(substance, heat[j]));
        centroid += capacity.x * place;
        mean_place += place;
        motion += (float4)(slip, dot(slip, slip)) / (end - first);
        if (!SOLIDS || apertures[i].w > 2.0f * CELL) continue;
        Wall wall = { .gap = 2.0f * CELL, .solid = NO_SOLID };
        wall = nearer_solid(&world, solids, fields, position[j].xyz, wall);
        gaps += wall.gap;
        if (wall.solid == NO_SOLID) continue;
        // Each particle of the first two layers stands for half a unit of the solid's area.
        float2 area = 0.5f * clamp(2.5f - wall.gap, 0.0f, 1.0f) * solids[wall.solid].supply.zw;
        touching += area;
        cell.surroundings += area * solids[wall.solid].supply.xy;
    }
    cell.means = base + cell.means / cell.capacities;
    cell.melting_point /= fmax(cell.latent_heat, 1e-20f);
    float spread = native_sqrt(fmax(motion.w - dot(motion.xyz, motion.xyz), 0.0f));
    cell.centroid = (float4)(centroid / cell.capacities.x, spread);
    cell.mean_place = (float4)(mean_place / (end - first), touching.x);
    float2 per_area = cell.conductivities / fmax(gaps / (end - first), 0.25f);
    float melt;
    float2 level = equilibrium(&cell, 0.0f, &melt);
    // Radiation goes with the fourth power, which this writes as a factor on the difference.
    float own = ROOM_KELVIN + level.x, around = ROOM_KELVIN + air.x;
    float radiation = EMISSIVITY * STEFAN_BOLTZMANN * (own * own + around * around) * (own + around);
    float to_air = (air.y + radiation) * air.z * exposed_area(links, apertures, level_set, cell_start, i);
    cell.transfers = per_area * touching + (float2)(to_air, 0.0f);
    cell.surroundings = (per_area * cell.surroundings + (float2)(to_air * air.x, 0.0f)) / fmax(cell.transfers, 1e-30f);
    reservoirs[i] = cell;
    levels[i] = (float4)(level, 0.0f, 0.0f);
}

// How far it is from a cell's particles to those across a face, along that face's axis.
INLINE float distance_across(global const Reservoir* own, global const Reservoir* other, int a, int s) {
    return fmax(CELL + s * ALONG(other->mean_place - own->mean_place, a), 0.5f * CELL);
}

// One explicit sweep, of length `dt`. `levels` has each cell's temperature and salinity, and then its gains so far.
kernel void conduct(GRID, BOUNDARY, LIQUID, global const Reservoir* restrict reservoirs, float dt,
                    global const float4* restrict levels, global float4* restrict next) {
    uint i = TILE + get_global_id(0);
    if (i >= cells) return;
    Reservoir cell = reservoirs[i];
    float4 level = levels[i];
    if (cell.capacities.y > 0.0f) {
        float2 transfer = fmin(cell.transfers * dt, 2.0f * MOST_EXCHANGE * cell.capacities);
        float2 gain = transfer * (cell.surroundings - level.xy);
        FOR_AXES(a) FOR_SIDES(s) {
            uint j = neighbour(links, i, a, s), face = s < 0 ? i : j;
            global const Reservoir* other = reservoirs + j;
            float open = fmax(1.0f - 0.5f * (fills[i].x + fills[j].x), 0.3f);
            // Under the surface, a face's weight shows only how the particles happen to lie.
            bool is_deep = fmin(without_film(level_set[i]), without_film(level_set[j])) > 1.5f;
            float fill = is_deep ? 1.0f : ALONG(weights[face], a) / open;
            float area = CELL * CELL * ALONG(apertures[face], a) * fmin(fill, 1.0f);
            float2 in_series = 2.0f * cell.conductivities * other->conductivities
                / fmax(cell.conductivities + other->conductivities, 1e-30f);
            float2 conductance = in_series * area / distance_across(reservoirs + i, other, a, s);
            float2 most = MOST_EXCHANGE * fmin(cell.capacities, other->capacities);
            gain += fmin(conductance * dt, most) * (levels[j] - level).xy;
        }
        float melt;
        level.zw += gain;
        level.xy = equilibrium(&cell, level.zw, &melt);
    }
    next[i] = level;
}

// The particle's heat once its enthalpy has risen by `gain`.
INLINE float4 warmed(global const Substance* substance, float4 heat, float gain) {
    float capacity = substance->heat_capacity, latent = substance->latent_heat;
    if (!substance->melts || latent == 0.0f) {
        TEMPERATURE(heat) += gain / capacity;
        return (float4)(heat.xy, substance->melts && TEMPERATURE(heat) < substance->melting_point, 0.0f);
    }
    float old_melt = latent * (1.0f - solid_share(substance, heat));
    float melt = clamp((TEMPERATURE(heat) - substance->melting_point) * capacity + old_melt + gain, 0.0f, latent);
    float temperature = TEMPERATURE(heat) + (gain + old_melt - melt) / capacity;
    if (melt > 0.0f) temperature = fmax(temperature, substance->melting_point);
    if (melt < latent) temperature = fmin(temperature, substance->melting_point);
    return (float4)(temperature, SALINITY(heat), 1.0f - melt / latent, 0.0f);
}

kernel void spread_heat(GRID, BOUNDARY, HEATED, global const float4* restrict levels) {
    uint i = TILE + get_global_id(0);
    if (i >= cells || cell_start[i] == cell_start[i + 1]) return;
    Reservoir cell = reservoirs[i];
    float melt;
    float2 gain = levels[i].zw, level = equilibrium(&cell, gain, &melt);
    // Van Leer's limited slopes. Beside a solid that gives heat, the one neighbour's slope holds.
    float3 heat_slope = 0.0f, salt_slope = 0.0f;
    FOR_AXES(a) {
        float2 slopes[2];
        bool is_there[2];
        FOR_SIDES(s) {
            uint j = neighbour(links, i, a, s);
            is_there[s > 0] = reservoirs[j].capacities.y > 0.0f && ALONG(apertures[s < 0 ? i : j], a) > 0.0f;
            float2 slope = s * (levels[j].xy - level) / distance_across(reservoirs + i, reservoirs + j, a, s);
            slopes[s > 0] = is_there[s > 0] ? slope : (float2)(0.0f);
        }
        float2 both = slopes[0] * slopes[1], sum = slopes[0] + slopes[1];
        float2 slope = both > 0.0f ? 2.0f * both / sum : (float2)(0.0f);
        if (is_there[0] != is_there[1] && cell.mean_place.w > 0.0f) {
            // It must lead towards the solid's temperature, and not past it.
            float to_solid = (is_there[0] ? 1.0f : -1.0f) * (cell.surroundings.x - level.x) / (0.5f * CELL);
            slope.x = sum.x * to_solid > 0.0f ? sign(sum.x) * fmin(fabs(sum.x), fabs(to_solid)) : 0.0f;
        }
        heat_slope = with(heat_slope, a, slope.x);
        salt_slope = with(salt_slope, a, slope.y);
    }
    float2 diffusivity = cell.conductivities * cell.capacities.y / cell.capacities;
    diffusivity += EDDY_DIFFUSION * CELL * cell.centroid.w;
    float2 evening = 1.0f - exp(-SUBGRID_RATE * diffusivity * world.drift / (CELL * CELL));
    float3 centre = centre_of(coordinates(corners, i));
    float liquid = melt / fmax(cell.latent_heat, 1e-20f);
    for (uint j = cell_start[i]; j < cell_start[i + 1]; j++) {
        global const Substance* substance = substance_of(substances, position[j]);
        float3 place = position[j].xyz - centre;
        float4 own = heat[j];
        float2 even = level + (float2)(dot(heat_slope, place - cell.centroid.xyz),
                                       dot(salt_slope, place - cell.mean_place.xyz));
        float2 capacity = (float2)(substance->heat_capacity, 1.0f);
        float2 lack = capacity * (even - own.xy);
        lack.x += substance->latent_heat * (liquid - 1.0f + solid_share(substance, own));
        float2 change = mix(gain * capacity / cell.capacities, lack, evening);
        SALINITY(own) += change.y;
        heat[j] = warmed(substance, own, change.x);
    }
}
