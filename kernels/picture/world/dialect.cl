// The files in this folder are compiled twice: as OpenCL C for the tracer, and as GLSL for the raster renderer. So they
// keep to what both languages have: no pointers, casts or struct literals, and vectors are made as `vec3(x, y, z)`.
// This file is OpenCL's half of the bridge, and shaders/picture/gl/dialect.glsl is GLSL's.

#include "common/math.cl"

#define vec2 (float2)
#define vec3 (float3)
#define vec4 (float4)
#define ivec2 (int2)
#define ivec3 (int3)
#define uvec3 (uint3)
#define uvec4 (uint4)
#define STRUCT(name) typedef struct name name; struct name
