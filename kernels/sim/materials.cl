// A material is (mass, viscosity, surface tension, wall friction). A position has its index in w.

#define MASS(material) (material).x
#define VISCOSITY(material) (material).y
#define TENSION(material) (material).z
#define FRICTION(material) (material).w

INLINE float4 material_of(global const float4* materials, float4 position) {
    return materials[(int)position.w];
}

// The first three of those, for the w of several positions.
INLINE lanes3 materials_of(global const float4* materials, lanes w) {
    Batch indices = { EACH_LANE(w) };
    return gather(materials, indices).xyz;
}
