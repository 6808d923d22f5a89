// The camera: from a pixel to its ray, and from a point to its pixel. Reads the world, and writes no buffer.

#include "picture/traced/world.cl"

// The ray through a point of the picture, in pixels from its bottom left, and through a point of the lens.
INLINE Ray camera_ray(const World* world, Lens lens, float2 pixel, float2 on_lens)
{
    float2 at = 2 * pixel / convert_float2(lens.size.xy) - 1 - (float2)(lens.back.w, 0);
    float3 across = at.x * lens.right.w * lens.right.xyz + at.y * lens.up.w * lens.up.xyz;
    float3 focus = lens.eye.xyz + lens.eye.w * (across - lens.back.xyz);
    float3 origin = lens.eye.xyz + on_lens.x * lens.right.xyz + on_lens.y * lens.up.xyz;
    float spread = 2 * lens.up.w / lens.size.y, width = 0;
    if (lens.size.z) {
        origin = lens.eye.xyz + lens.eye.w * across;
        width = spread * lens.eye.w;
        spread = 0;
    }
    float3 dir = direction(focus - origin);
    bool is_under = is_in_liquid(world, origin);
    float index = is_under ? index_at(world, origin) : 1;
    return (Ray){origin, dir, (float3)(1), width, spread, index, pack_normal(world_up(world)), is_under ? LIQUID : AIR,
        0, true};
}

// A point's place in the picture, in pixels, and its depth.
INLINE float3 projected(Lens lens, float3 p)
{
    float3 from = p - lens.eye.xyz;
    float depth = -dot(from, lens.back.xyz);
    float2 across = (float2)(dot(from, lens.right.xyz), dot(from, lens.up.xyz));
    float2 slope = across / (lens.size.z ? lens.eye.w : depth);
    float2 at = slope / (float2)(lens.right.w, lens.up.w) + (float2)(lens.back.w, 0);
    return (float3)(0.5f * (at + 1) * convert_float2(lens.size.xy), depth);
}

INLINE int pixel_under(Lens lens, float3 at)
{
    bool is_seen = at.z > 0 && all(at.xy >= 0) && all(at.xy < convert_float2(lens.size.xy));
    return is_seen ? (int)at.x + lens.size.x * (int)at.y : -1;
}
