// Takes the noise out of soft shadows and ambient occlusion, with a discontinuity buffer (Wald et al. 2002). A pixel
// has only a ray or two for each, so it shares them with its neighbours on the same surface.
// Reads `occlusions`, which camera.cl writes, and corrects `sums`.

#include "picture/surface/bodies.cl"

INLINE Occlusion occlusion_of(float3 p, float3 normal, float2 visible, float4 by_sun, float4 by_sky)
{
    Occlusion occlusion = {(float4)(p, pack_normal(normal))};
    vstore_half4(by_sun, 0, (half*)&occlusion.by_sun);
    vstore_half4(by_sky, 0, (half*)&occlusion.by_sky);
    occlusion.visible = visible;
    return occlusion;
}

// `reach` is the distance beyond which two points are not neighbours.
kernel void smooth_occlusion(int4 size, float reach, global const Occlusion* occlusions, global float4* sums)
{
    int i = get_global_id(0);
    if (i >= size.x * size.y || occlusions[i].visible.x < 0) return;
    global const Occlusion* own = occlusions + i;
    int2 pixel = (int2)(i % size.x, i / size.x);
    float3 normal = direction(unpack_normal(own->place.w));
    float3 sum = 0;
    for (int tap = 0; tap < 25; tap++) {
        int2 offset = (int2)(tap % 5, tap / 5) - 2, at = pixel + offset;
        if (any(at < 0) || any(at >= size.xy)) continue;
        global const Occlusion* other = occlusions + at.x + size.x * at.y;
        float3 apart = other->place.xyz - own->place.xyz;
        float distance = norm(apart);
        if (other->visible.x < 0 || distance > reach || fabs(dot(apart, normal)) > 0.5f * distance + 1e-3f * reach) {
            continue;
        }
        // The outer taps have the same rays as those opposite, and so count half.
        float weight = (abs(offset.x) == 2 ? 0.5f : 1) * (abs(offset.y) == 2 ? 0.5f : 1);
        sum += weight * ease(0.5f, 0.8f, dot(normal, unpack_normal(other->place.w)) / 511)
            * (float3)(other->visible, 1);
    }
    float2 change = sum.xy / sum.z - own->visible;
    sums[i] += change.x * vload_half4(0, (global const half*)&own->by_sun)
        + change.y * vload_half4(0, (global const half*)&own->by_sky);
}
