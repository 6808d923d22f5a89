// Procedural textures, as pure functions that read and write no buffer. Lengths are in tiles, which scale with
// the tank, so that a scene looks alike at any size. `blur` is the width of the ray's footprint.

#include "picture/traced/noise.cl"

typedef struct {
    float3 color;
    float roughness;
    float3 tilt;        // added to the normal
} Material;

// Box-filtered grid lines: the share of a box of side `blur` that is covered by lines at every whole number.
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

INLINE Material apply_texture(int texture, float3 color, float roughness, float3 p, float3 normal, float blur)
{
    Material material = {color, roughness, (float3)(0)};
    if (texture == PLAIN) return material;

    // Slabs, planks and tiles: their size, the joints between them, and a random number for each.
    float2 size = texture == TILES ? (float2)(0.5f) : texture == PLANKS ? (float2)(13, 0.95f) : (float2)(6, 4);
    float2 at = on_face(p, normal) / size;
    if (texture != TILES) at.x += texture == PLANKS ? random_at((int3)(0, (int)floor(at.y), 7)) : 0.5f * floor(at.y);
    bool has_joints = texture == TILES || texture == PLANKS || texture == PAVING;
    uint piece = has_joints ? hash_of((int3)(convert_int2(floor(at)), 3)) : 0;
    float3 random = has_joints ? (unit_float3(piece) - 0.5f) * saturated(1.5f - blur / size.y) : 0;
    float2 lines = has_joints ? joints(at, (texture == TILES ? 0.03f : 0.05f) / size, blur / size) : 0;
    float joint = saturated(lines.x + lines.y - lines.x * lines.y);

    // Two layers of noise serve them all: a broad one, and a grain.
    bool is_wood = texture == WOOD || texture == PLANKS;
    float3 q = p + 40 * random * (float)(texture != TILES);
    bool is_soil = texture == TERRAIN_SOIL;
    float broad_scale = is_soil ? 0.8f : is_wood ? 1.6f : 0.45f;
    float grain_scale = is_wood ? 22 : 11;
    float3 squeeze = is_wood ? (float3)(0.07f, 1, 1) : (float3)(1);
    float4 humps = fbm_gradient(q * squeeze * broad_scale, 4, is_soil ? 0.5f : 0.6f, blur * broad_scale, is_soil);
    float4 pits = fbm_gradient(q * squeeze * grain_scale, 3, 0.75f, blur * grain_scale, false);
    float broad = humps.w, grain = pits.w;

    if (texture == TILES) {
        float3 shade = color * (1 + 0.22f * random.x);
        float3 glaze = shade * (1 + (float3)(-0.2f, -0.06f, 0.02f) * (random.y + (random.z > 0.4f)));
        float3 grouted = mix(glaze * (1 + 0.1f * broad), 0.5f * color, joint);
        material = (Material){grouted, mix(roughness, 0.9f, joint), 0.03f * random};
    } else if (is_wood) {
        float rings = native_sin(34 * broad) * saturated(1 - 7 * blur);
        float brightness = 1 + 0.5f * random.x + 0.55f * grain + 0.35f * broad;
        float3 hue = 1 + (float3)(0.1f, 0.14f, 0.17f) * (rings + random.y);
        material.color *= brightness * hue * (1 - 0.92f * joint);
        material.roughness = mix(roughness + 0.25f * grain, 1.0f, joint);
        material.tilt = 0.02f * random - squeeze * (0.03f * pits.xyz + 0.05f * humps.xyz);
    } else if (texture == SAND) {
        float ridge = native_cos(9 * p.x + 3 * p.z + 13 * broad) * saturated(1 - 4 * blur);
        material.color *= 1 + 0.15f * broad + 0.22f * grain;
        material.roughness = 0.9f;
        material.tilt = (float3)(0.13f * ridge, 0, 0.05f * ridge + 0.1f * grain);
    } else if (is_soil) {
        // Moss and turf hold where it is level, and in the creases. Lichen spots the bare rock.
        float patches = fbm(0.33f * p, 2, 0.6f, 0.33f * blur);
        float steep = 1 - fabs(normal.y) + 0.3f * broad + 0.14f * grain + 0.22f * patches;
        float bare = ease(ROCK_FROM, ROCK_TO, steep);
        float dryness = saturated(0.45f + 1.1f * broad - 0.9f * patches);
        float3 turf = mix((float3)(0.04f, 0.075f, 0.018f), (float3)(0.135f, 0.14f, 0.04f), dryness);
        float3 stone = color * 0.48f * (1 + (float3)(0.45f, 0.15f, -0.2f) * patches) * (1 + 1.3f * broad);
        float lichen = ease(0.2f, 0.3f, grain + broad);
        float3 rock = stone * (1 + 0.5f * lichen);
        float3 earth = color * (float3)(0.3f, 0.24f, 0.16f);
        float3 cover = mix(mix(turf, earth, ease(EARTH_FROM, EARTH_TO, steep)), rock, bare);
        float3 speckled = cover * (1 + mix(0.9f, 0.35f, bare) * grain);
        float3 tilt = -mix(0.15f, 0.36f, bare) * humps.xyz - mix(0.15f, 0.06f, bare) * pits.xyz;
        material = (Material){speckled, 0.95f, tilt};
    } else {
        float brightness = 1 + 0.2f * random.x + 0.42f * broad + 0.4f * grain;
        float3 hue = 1 + (float3)(0.06f, 0, -0.06f) * (random.y + broad);
        material.color *= brightness * hue * (1 - 0.7f * joint);
        material.roughness = fmax(roughness, 0.55f) + 0.25f * broad;
        material.tilt = -0.04f * pits.xyz - 0.05f * humps.xyz;
    }
    material.color = clamp(material.color, 0.0f, 0.95f);
    return material;
}

// Grass from afar, with dry patches and the shadows of clouds. At a slant one sees only its sunlit tips.
INLINE float3 meadow(float3 p, float blur, float slant)
{
    float fields = fbm(0.012f * p, 3, 0.6f, 0.012f * blur), patches = fbm(0.16f * p, 3, 0.7f, 0.16f * blur);
    float tufts = fbm(2.4f * p, 3, 0.9f, 2.4f * blur);
    float dryness = saturated(0.3f + 0.6f * patches + 0.9f * fields + 0.4f * tufts);
    float3 color = mix((float3)(0.014f, 0.032f, 0.007f), (float3)(0.058f, 0.062f, 0.018f), dryness);
    return color * (1 + 0.9f * tufts) * (1 + 0.9f * pown(slant, 12));
}

// Drops that cling to a pane, one in each unit square at most, and shrink as it dries. z is how much of
// the ray meets one, and xy where, in radii from its middle.
INLINE float3 clinging_drop(float2 p, float wet, float blur)
{
    p.y += random_at((int3)((int)floor(p.x), 0, 5));
    float3 random = unit_float3(hash_of((int3)(convert_int2(floor(p)), 11)));
    float patches = value_noise((float3)(0.21f * p.x, 0.06f * p.y, 0)).w;
    float radius = 0.36f * wet * pown(saturated(1.6f * random.z - 0.75f + 0.5f * patches), 2);
    float2 in_square = p - floor(p);
    float2 middle = mix((float2)(radius + blur), (float2)(1 - radius - blur), random.xy);
    float2 from_middle = (in_square - middle) * (float2)(1.15f, 1);
    float cover = saturated(0.5f + (radius - length(from_middle)) / blur) * saturated(2 * radius / blur - 0.5f);
    return (float3)(from_middle / fmax(radius, 0.5f * blur), cover);
}

// The pattern of holes in foam. Where it is low, even thin foam covers the surface, as a net of bubbles' rims.
INLINE float foam_pattern(float3 p, float blur)
{
    float coarse = fbm(0.9f * p, 2, 0.6f, 0.9f * blur), fine = fbm(4.5f * p, 2, 0.8f, 4.5f * blur);
    return 2.4f * fabs(coarse) + 0.55f * fine;
}
