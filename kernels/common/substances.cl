// Reading the table of substances, and a particle's `heat`: its temperature over ROOM_TEMPERATURE, its salinity, and
// the share of it that is solid.

#include "common/materials.cl"

// The density that a g/kg of salt adds, as a share of the whole.
#define HALINE_CONTRACTION 7.6e-4f

#define TEMPERATURE(heat) (heat).x
#define SALINITY(heat) (heat).y

INLINE global const Substance* substance_of(global const Substance* substances, float4 position) {
    return substances + (int)position.w;
}

// The stored share matters only at the melting point, which an edit may have moved.
INLINE float solid_share(global const Substance* substance, float4 heat) {
    if (!substance->melts || TEMPERATURE(heat) > substance->melting_point) return 0.0f;
    return TEMPERATURE(heat) < substance->melting_point ? 1.0f : heat.z;
}

#ifdef HEAT
// A particle's mass, over that of its material. Its volume stays the same.
INLINE float density_ratio(global const Substance* substances, global const float4* heat, float4 position, uint i) {
    if (!HEAT) return 1.0f;
    global const Substance* substance = substance_of(substances, position);
    float expansion = substance->expansion * (TEMPERATURE(heat[i]) - substance->temperature);
    return clamp(1.0f - expansion + HALINE_CONTRACTION * SALINITY(heat[i]), 0.5f, 2.0f);
}
#endif
