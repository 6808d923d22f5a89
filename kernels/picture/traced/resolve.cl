// The resolve: adds bubbles, bloom and a vignette to the mean of the samples, then tone maps, antialiases and
// dithers it. Reads the accumulated samples, and writes the picture to OpenGL's texture.

#include "picture/traced/noise.cl"

// Exposure, tone mapping and sRGB encoding. With LINEAR_CURVE the result stays linear.
INLINE float3 tone_map(ToneMapping mapping, float3 light)
{
    light = fmax(mapping.exposure * light, 0.0f);
    if (mapping.curve == LINEAR_CURVE) return light;
    if (mapping.curve == FILMIC_CURVE) {
        // Some of each channel spills into the others, so that bright colours desaturate as they near white.
        light = mix(light, dot(light, (float3)(0.3f, 0.55f, 0.15f)), 0.07f);
        float3 raised = light * native_sqrt(light);
        light = 1.015f * raised / (raised + 0.36f);
    }
    light = fmin(light, 1.0f);
    return light > 0.0031308f ? 1.055f * native_powr(light, 1 / 2.4f) - 0.055f : 12.92f * light;
}

// Composites the bubbles and the bloom over the mean of the samples, and tone maps the result. `mapped` gets four
// half floats a pixel: the colour, and the depth divided by `far`.
kernel void tone_map_picture(
    int4 sizes, int block, ToneMapping mapping, global const float4* sums, global const int4* bubble_sums,
    global const float4* bloom, global float2* mapped)
{
    int i = get_global_id(0);
    if (i >= sizes.x * sizes.y) return;
    float2 pixel = (float2)(i % sizes.x, i / sizes.x) + 0.5f;
    float4 sum = sums[i], bubble_sum = convert_float4(bubble_sums[i]);
    float3 light = sum.xyz / mapping.samples;
    if (bubble_sum.w > 0) {
        light = mix(bubble_sum.xyz / bubble_sum.w, light, native_exp(-bubble_sum.w / (BUBBLE_UNIT * mapping.samples)));
    }

    float2 at = fmax(pixel / block - 0.5f, 0.0f), t = at - floor(at);
    int2 low = convert_int2(at), high = min(low + 1, sizes.zw - 1);
    global const float4 *below = bloom + sizes.z * low.y, *above = bloom + sizes.z * high.y;
    light += 0.22f * mix(mix(below[low.x], below[high.x], t.x), mix(above[low.x], above[high.x], t.x), t.y).xyz;

    float2 from_middle = pixel / convert_float2(sizes.xy) - 0.5f;
    if (mapping.curve == FILMIC_CURVE) light *= 1 - 0.55f * dot(from_middle, from_middle);
    vstore_half4((float4)(tone_map(mapping, light), fmin(sum.w / mapping.far, 1.0f)), i, (global half*)mapped);
}

INLINE float4 load_pixel(global const float2* mapped, int2 size, int2 pixel)
{
    pixel = clamp(pixel, (int2)(0), size - 1);
    return vload_half4(pixel.x + size.x * pixel.y, (global const half*)mapped);
}

INLINE float3 bilinear_color(global const float2* mapped, int2 size, int2 pixel, float2 offset)
{
    float2 t = offset - floor(offset);
    pixel += convert_int2(floor(offset));
#define AT(x, y) load_pixel(mapped, size, pixel + (int2)(x, y)).xyz
    return mix(mix(AT(0, 0), AT(1, 0), t.x), mix(AT(0, 1), AT(1, 1), t.x), t.y);
#undef AT
}

// Blurs along an edge, after FXAA (Lottes 2009).
INLINE float3 fxaa(global const float2* mapped, int2 size, int2 pixel, float3 color)
{
    float3 low = color, high = color;
    float2 gradient = 0;
#pragma unroll
    for (int k = 0; k < 4; k++) {
        float2 offset = (float2)(k & 1, k >> 1) - 0.5f;
        float3 corner = bilinear_color(mapped, size, pixel, offset);
        gradient += 2 * offset * dot(corner, (float3)(0.299f, 0.587f, 0.114f));
        low = fmin(low, corner);
        high = fmax(high, corner);
    }
    float contrast = native_sqrt(dot(gradient, gradient));
    if (contrast < 0.04f) return color;

    // The closer an edge is to an axis, the longer its stairs.
    float2 along = (float2)(-gradient.y, gradient.x) / contrast;
    along *= fmin(0.6f / (fmin(fabs(along.x), fabs(along.y)) + 0.05f), 2.0f);
    float3 blurred = 0;
    for (int k = 0; k < 4; k++) {
        float weight = k % 3 ? 0.3f : 0.2f;
        blurred += weight * bilinear_color(mapped, size, pixel, (0.8f * k - 1.2f) * along);
    }
    return mix(color, clamp(blurred, low, high), ease(0.04f, 0.12f, contrast));
}

kernel void write_picture(int4 sizes, ToneMapping mapping, global const float2* mapped, write_only image2d_t gl_picture)
{
    int i = get_global_id(0);
    if (i >= sizes.x * sizes.y) return;
    int2 pixel = (int2)(i % sizes.x, i / sizes.x);
    float4 color = load_pixel(mapped, sizes.xy, pixel);
    if (mapping.curve != LINEAR_CURVE) {
        if (mapping.samples < FXAA_BELOW_SAMPLES) color.xyz = fxaa(mapped, sizes.xy, pixel, color.xyz);
        // Dithering by less than half a level hides banding.
        color.xyz += 0.85f / 255 * (random_at((int3)(pixel, 0)) - 0.5f);
    }
    write_imagef(gl_picture, pixel, color);
}
