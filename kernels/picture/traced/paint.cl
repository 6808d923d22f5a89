// The colours and textures of a mesh's file. Reads the buffers in BODIES, and writes none.
// src/picture/surface/meshes.rs has the layout.

#include "picture/surface/bodies.cl"

INLINE float3 corner_color(float4 paint)
{
    float3 root = (unpack_normal(paint.w) + 511) * (1.0f / 1022);
    return root * root;
}

// Bilinear, and from sRGB to linear.
INLINE float3 texel_at(global const uint* texels, int side, float2 uv)
{
    float2 at = (uv - floor(uv)) * side - 0.5f, t = at - floor(at);
    int2 low = clamp(convert_int2(floor(at)) + side, 0, 2 * side) % side, high = (low + 1) % side;
#define READ(x, y) convert_float3(as_uchar4(texels[y * side + x]).xyz)
    float3 color = mix(mix(READ(low.x, low.y), READ(high.x, low.y), t.x),
                       mix(READ(low.x, high.y), READ(high.x, high.y), t.x), t.y) * (1.0f / 255);
#undef READ
    return color <= 0.04045f ? color / 12.92f : native_powr((color + 0.055f) / 1.055f, 2.4f);
}

// A body's linear colour at a point of one of its triangles, in its own frame.
INLINE float3 color_at(const Bodies* bodies, int index, int triangle, float3 p)
{
    global const Body* body = bodies->list + index;
    if (body->paint_offset == 0) return body->color.xyz;
    global const float4* corners = bodies->corners + 3 * triangle;
    global const float4* paints = corners + body->paint_offset;
    float3 across = cross(direction(corners[1].xyz - corners[0].xyz), direction(corners[2].xyz - corners[0].xyz));
    float2 shares = clamp(intersect_triangle(corners, p, across).yz, 0.0f, 1.0f);
    float3 weights = (float3)(fmax(1 - shares.x - shares.y, 0.0f), shares);
    float3 color =
        weights.x * corner_color(paints[0]) + weights.y * corner_color(paints[1]) + weights.z * corner_color(paints[2]);
    if (paints[0].z < 0) return color;
    int side = body->texture_side;
    float2 uv = weights.x * paints[0].xy + weights.y * paints[1].xy + weights.z * paints[2].xy;
    return color * texel_at(bodies->paint_texels + body->first_texel + (int)paints[0].z * side * side, side, uv);
}
