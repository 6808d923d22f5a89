// Bloom around highlights. Reads the accumulated samples, and writes `bloom`, which resolve.cl adds to the picture.

#define BLOOM_TAPS 9

// The bloom's bright pass. `sizes` has the picture's size and the bloom's, whose texels are `block` pixels wide.
kernel void extract_bloom(int4 sizes, int block, uint samples, global const float4* sums, global float4* bloom)
{
    int i = get_global_id(0);
    if (i >= sizes.z * sizes.w) return;
    int2 first = block * (int2)(i % sizes.z, i / sizes.z);
    float3 sum = 0;
    for (int k = 0; k < block * block; k++) {
        int2 pixel = min(first + (int2)(k % block, k / block), sizes.xy - 1);
        sum += fmax(sums[pixel.x + sizes.x * pixel.y].xyz / samples - 1.5f, 0.0f);
    }
    bloom[i] = (float4)(sum / (block * block), 0);
}

// One axis of the bloom's blur: a narrow Gaussian plus a wide one, like the point spread function of a lens.
kernel void blur_bloom(int4 sizes, int is_vertical, global const float4* bloom, global float4* blurred)
{
    int i = get_global_id(0);
    if (i >= sizes.z * sizes.w) return;
    float4 sum = 0;
    for (int tap = -BLOOM_TAPS; tap <= BLOOM_TAPS; tap++) {
        int2 texel = (int2)(i % sizes.z + tap * !is_vertical, i / sizes.z + tap * is_vertical);
        texel = clamp(texel, (int2)(0), sizes.zw - 1);
        float weight = native_exp(-0.5f * tap * tap) + 0.2f * native_exp(-0.04f * tap * tap);
        sum += weight * (float4)(bloom[texel.x + sizes.z * texel.y].xyz, 1);
    }
    blurred[i] = sum / sum.w;
}
