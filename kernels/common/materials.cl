// Reading the table of materials. A material is (mass, viscosity, surface tension, wall friction). A particle's
// position has its material's index in w, or GONE.

#include "common/math.cl"

#define MASS(material) (material).x
#define VISCOSITY(material) (material).y
#define TENSION(material) (material).z
#define FRICTION(material) (material).w

INLINE float4 material_of(global const float4* materials, float4 position) {
    return materials[(int)position.w];
}

INLINE bool is_gone(float4 position) {
    return position.w == GONE;
}
