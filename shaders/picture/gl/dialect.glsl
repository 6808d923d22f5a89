// Lets GLSL compile the files in kernels/picture/world, which the tracer shares. See dialect.cl there.

#define INLINE
#define STRUCT(name) struct name
#define M_PI_F 3.14159265

#define float2 vec2
#define float3 vec3
#define float4 vec4
#define int2 ivec2
#define int3 ivec3
#define int4 ivec4
#define uint3 uvec3
#define uint4 uvec4

#define as_uint3 uvec3
#define convert_float float
#define convert_float3 vec3
#define convert_float4 vec4
#define convert_int int
#define convert_int2 ivec2
#define convert_int3 ivec3

#define fabs abs
#define fmax max
#define fmin min
#define native_cos cos
#define native_exp exp
#define native_log log
#define native_powr pow
#define native_sin sin
#define native_sqrt sqrt
#define norm length
#define pown(x, n) pow(max(x, 0.0), float(n))
#define direction(a) ((a) * inversesqrt(dot(a, a) + 1e-20))
