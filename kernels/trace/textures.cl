// What surfaces are made of. Lengths are in tiles, of which the tank's diagonal has 24, so that a
// scene looks alike at any size. `blur` is the width that a ray covers.

#include "trace/noise.cl"

typedef struct {
    float3 color;
    float roughness;
    float3 tilt;        // added to the normal
} Paint;

// The share of a box of side `blur` that lines of a width take, at every whole number.
INLINE float2 joints(float2 p, float2 width, float2 blur)
{
    blur = fmax(blur, 1e-3f);
    float2 a = p + 0.5f * (width + blur), b = p + 0.5f * (width - blur);
    return ((floor(a) - floor(b)) * width + fmin(a - floor(a), width) - fmin(b - floor(b), width)) / blur;
}

// The two coordinates along a face.
INLINE float2 on_face(float3 p, float3 normal)
{
    float3 n = fabs(normal);
    return n.y >= largest(n) ? p.xz : n.x > n.z ? p.zy : p.xy;
}

INLINE Paint painted(int texture, float3 color, float roughness, float3 p, float3 normal, float blur)
{
    Paint paint = {color, roughness, (float3)(0)};
    if (texture == PLAIN) return paint;

    // Slabs, planks and tiles: their size, the joints between them, and a random number for each.
    float2 size = texture == TILES ? (float2)(0.5f) : texture == PLANKS ? (float2)(13, 0.95f) : (float2)(6, 4);
    float2 at = on_face(p, normal) / size;
    if (texture != TILES) at.x += texture == PLANKS ? random_at((int3)(0, (int)floor(at.y), 7)) : 0.5f * floor(at.y);
    bool is_laid = texture == TILES || texture == PLANKS || texture == PAVING;
    uint piece = is_laid ? hash_of((int3)(convert_int2(floor(at)), 3)) : 0;
    float3 own = is_laid ? (convert_float3(((uint3)(piece) >> (uint3)(0, 8, 16)) & 255) / 255 - 0.5f) * saturated(1.5f - blur / size.y) : 0;
    float2 lines = is_laid ? joints(at, (texture == TILES ? 0.03f : 0.05f) / size, blur / size) : 0;
    float joint = saturated(lines.x + lines.y - lines.x * lines.y);

    // Two layers of noise serve them all: a broad one, and a grain.
    bool is_wood = texture == WOOD || texture == PLANKS;
    float3 q = p + 40 * own * (float)(texture != TILES);
    float broad_scale = texture == TERRAIN_SOIL ? 0.8f : is_wood ? 1.6f : 0.45f, grain_scale = is_wood ? 22 : 11;
    float3 squeeze = is_wood ? (float3)(0.07f, 1, 1) : (float3)(1);
    float4 humps = relief(q * squeeze * broad_scale, 4, texture == TERRAIN_SOIL ? 0.5f : 0.6f, blur * broad_scale, texture == TERRAIN_SOIL);
    float4 pits = relief(q * squeeze * grain_scale, 3, 0.75f, blur * grain_scale, false);
    float broad = humps.w, grain = pits.w;

    if (texture == TILES) {
        float3 glaze = color * (1 + 0.22f * own.x) * (1 + (float3)(-0.2f, -0.06f, 0.02f) * (own.y + (own.z > 0.4f)));
        paint = (Paint){mix(glaze * (1 + 0.1f * broad), 0.5f * color, joint), mix(roughness, 0.9f, joint), 0.03f * own};
    } else if (is_wood) {
        float rings = native_sin(34 * broad) * saturated(1 - 7 * blur);
        paint.color *= (1 + 0.5f * own.x + 0.55f * grain + 0.35f * broad) * (1 + (float3)(0.1f, 0.14f, 0.17f) * (rings + own.y)) * (1 - 0.92f * joint);
        paint.roughness = mix(roughness + 0.25f * grain, 1.0f, joint);
        paint.tilt = 0.02f * own - squeeze * (0.03f * pits.xyz + 0.05f * humps.xyz);
    } else if (texture == SAND) {
        float ridge = native_cos(9 * p.x + 3 * p.z + 13 * broad) * saturated(1 - 4 * blur);
        paint.color *= 1 + 0.15f * broad + 0.22f * grain;
        paint.roughness = 0.9f;
        paint.tilt = (float3)(0.13f * ridge, 0, 0.05f * ridge + 0.1f * grain);
    } else if (texture == TERRAIN_SOIL) {
        // Moss and turf hold where it is level, and in the creases. Lichen spots the bare rock.
        float patches = fractal(0.33f * p, 2, 0.6f, 0.33f * blur);
        float steep = 1 - fabs(normal.y) + 0.3f * broad + 0.14f * grain + 0.22f * patches, bare = ease(0.14f, 0.24f, steep);
        float3 turf = mix((float3)(0.04f, 0.075f, 0.018f), (float3)(0.135f, 0.14f, 0.04f), saturated(0.45f + 1.1f * broad - 0.9f * patches));
        float3 rock = color * 0.48f * (1 + (float3)(0.45f, 0.15f, -0.2f) * patches) * (1 + 1.3f * broad) * (1 + 0.5f * ease(0.2f, 0.3f, grain + broad));
        float3 cover = mix(mix(turf, color * (float3)(0.3f, 0.24f, 0.16f), ease(0.09f, 0.16f, steep)), rock, bare);
        paint = (Paint){cover * (1 + mix(0.9f, 0.35f, bare) * grain), 0.95f, -mix(0.15f, 0.36f, bare) * humps.xyz - mix(0.15f, 0.06f, bare) * pits.xyz};
    } else {
        paint.color *= (1 + 0.2f * own.x + 0.42f * broad + 0.4f * grain) * (1 + (float3)(0.06f, 0, -0.06f) * (own.y + broad)) * (1 - 0.7f * joint);
        paint.roughness = fmax(roughness, 0.55f) + 0.25f * broad;
        paint.tilt = -0.04f * pits.xyz - 0.05f * humps.xyz;
    }
    paint.color = clamp(paint.color, 0.0f, 0.95f);
    return paint;
}

// Grass from afar, with dry patches and the shadows of clouds. At a slant one sees only its sunlit tips.
INLINE float3 meadow(float3 p, float blur, float slant)
{
    float fields = fractal(0.012f * p, 3, 0.6f, 0.012f * blur), patches = fractal(0.16f * p, 3, 0.7f, 0.16f * blur);
    float tufts = fractal(2.4f * p, 3, 0.9f, 2.4f * blur);
    float3 color = mix((float3)(0.014f, 0.032f, 0.007f), (float3)(0.058f, 0.062f, 0.018f), saturated(0.3f + 0.6f * patches + 0.9f * fields + 0.4f * tufts));
    return color * (1 + 0.9f * tufts) * (1 + 0.9f * pown(slant, 12));
}

// Drops that cling to a pane, one in each unit square at most, and shrink as it dries. z is how much of
// the ray meets one, and xy where, in radii from its middle.
INLINE float3 clinging_drop(float2 p, float wet, float blur)
{
    p.y += random_at((int3)((int)floor(p.x), 0, 5));
    float3 own = convert_float3(((uint3)(hash_of((int3)(convert_int2(floor(p)), 11))) >> (uint3)(0, 8, 16)) & 255) / 255;
    float patches = noise((float3)(0.21f * p.x, 0.06f * p.y, 0)).w;
    float radius = 0.36f * wet * pown(saturated(1.6f * own.z - 0.75f + 0.5f * patches), 2);
    float2 from_middle = (p - floor(p) - mix((float2)(radius + blur), (float2)(1 - radius - blur), own.xy)) * (float2)(1.15f, 1);
    float cover = saturated(0.5f + (radius - length(from_middle)) / blur) * saturated(2 * radius / blur - 0.5f);
    return (float3)(from_middle / fmax(radius, 0.5f * blur), cover);
}

// The share of the surface that foam of some thickness covers. Thin foam is a lace of bubbles' rims.
INLINE float lace(float3 p, float blur)
{
    float coarse = fractal(0.9f * p, 2, 0.6f, 0.9f * blur), fine = fractal(4.5f * p, 2, 0.8f, 4.5f * blur);
    return 2.4f * fabs(coarse) + 0.55f * fine;
}
