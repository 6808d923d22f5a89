// The resolve: adds bubbles, bloom and a vignette to the mean of the samples, then tone maps, antialiases and
// dithers it. Reads the accumulated samples, and writes the picture to OpenGL's texture.

#include "picture/world/noise.cl"
#include "picture/world/tone.cl"

// Composites the bubbles and the bloom over the mean of the samples, and tone maps the result. `mapped` gets four
// half floats a pixel: the premultiplied colour, and its alpha.
kernel void tone_map_picture(
    int4 sizes, int block, Film film, uint samples, global const float4* sums, global const int4* bubble_sums,
    global const float4* bloom, global float2* mapped)
{
    int i = get_global_id(0);
    if (i >= sizes.x * sizes.y) return;
    float2 pixel = (float2)(i % sizes.x, i / sizes.x) + 0.5f;
    float4 light = sums[i] / samples, bubble_sum = convert_float4(bubble_sums[i]);
    if (bubble_sum.w > 0) {
        light =
            mix((float4)(bubble_sum.xyz / bubble_sum.w, 0), light, native_exp(-bubble_sum.w / (BUBBLE_UNIT * samples)));
    }

    float2 at = fmax(pixel / block - 0.5f, 0.0f), t = at - floor(at);
    int2 low = convert_int2(at), high = min(low + 1, sizes.zw - 1);
    global const float4 *below = bloom + sizes.z * low.y, *above = bloom + sizes.z * high.y;
    light.xyz += film.bloom
        * mix(mix(below[low.x], below[high.x], t.x), mix(above[low.x], above[high.x], t.x), t.y).xyz;
    light.xyz *= vignette(film, pixel / convert_float2(sizes.xy));
    vstore_half4(tone_map_with_alpha(film, light.xyz, saturated(1 - light.w)), i, (global half*)mapped);
}

INLINE float4 load_pixel(global const float2* mapped, int2 size, int2 pixel)
{
    pixel = clamp(pixel, (int2)(0), size - 1);
    return vload_half4(pixel.x + size.x * pixel.y, (global const half*)mapped);
}

INLINE float4 bilinear_color(global const float2* mapped, int2 size, int2 pixel, float2 offset)
{
    float2 t = offset - floor(offset);
    pixel += convert_int2(floor(offset));
#define AT(x, y) load_pixel(mapped, size, pixel + (int2)(x, y))
    return mix(mix(AT(0, 0), AT(1, 0), t.x), mix(AT(0, 1), AT(1, 1), t.x), t.y);
#undef AT
}

// Blurs along an edge, after FXAA (Lottes 2009).
INLINE float4 fxaa(global const float2* mapped, int2 size, int2 pixel, float4 color)
{
    float4 low = color, high = color;
    float2 gradient = 0;
#pragma unroll
    for (int k = 0; k < 4; k++) {
        float2 offset = (float2)(k & 1, k >> 1) - 0.5f;
        float4 corner = bilinear_color(mapped, size, pixel, offset);
        gradient += 2 * offset * dot(corner, (float4)(0.299f, 0.587f, 0.114f, 0.5f));
        low = fmin(low, corner);
        high = fmax(high, corner);
    }
    float contrast = native_sqrt(dot(gradient, gradient));
    if (contrast < 0.04f) return color;

    // The closer an edge is to an axis, the longer its stairs.
    float2 along = (float2)(-gradient.y, gradient.x) / contrast;
    along *= fmin(0.6f / (fmin(fabs(along.x), fabs(along.y)) + 0.05f), 2.0f);
    float4 blurred = 0;
    for (int k = 0; k < 4; k++) {
        float weight = k % 3 ? 0.3f : 0.2f;
        blurred += weight * bilinear_color(mapped, size, pixel, (0.8f * k - 1.2f) * along);
    }
    return mix(color, clamp(blurred, low, high), ease(0.04f, 0.12f, contrast));
}

kernel void write_picture(
    int4 sizes, Film film, uint samples, global const float2* mapped, write_only image2d_t gl_picture)
{
    int i = get_global_id(0);
    if (i >= sizes.x * sizes.y) return;
    int2 pixel = (int2)(i % sizes.x, i / sizes.x);
    float4 color = load_pixel(mapped, sizes.xy, pixel);
    if (film.curve != LINEAR_CURVE) {
        if (samples < FXAA_BELOW_SAMPLES) color = fxaa(mapped, sizes.xy, pixel, color);
        // Dithering by less than half a level hides banding.
        color.xyz += 0.85f / 255 * color.w * (random_at((int3)(pixel, 0)) - 0.5f);
    }
    write_imagef(gl_picture, pixel, color);
}
