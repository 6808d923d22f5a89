// Procedural textures. Lengths are in tiles, which scale with the tank, so that a scene looks alike at any size.
// `blur` is the width of the ray's footprint.

#include "picture/world/noise.cl"
#include "picture/world/reflectance.cl"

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

// `wet` runs from 0 to 1, and turns the turf of terrain into a bank. Each noise has at most 4 `octaves`.
INLINE Material apply_texture(
    int texture, Material material, float3 p, float3 normal, float blur, float wet, int octaves)
{
    if (texture == PLAIN) return material;

    // Slabs, planks and tiles: their size, the joints between them, and a random number for each.
    float2 size = texture == TILES ? vec2(0.5f) : texture == PLANKS ? vec2(13, 0.95f) : vec2(6, 4);
    float2 at = on_face(p, normal) / size;
    if (texture != TILES) {
        at.x += texture == PLANKS ? random_at(ivec3(0, convert_int(floor(at.y)), 7)) : 0.5f * floor(at.y);
    }
    bool has_joints = texture == TILES || texture == PLANKS || texture == PAVING;
    uint piece = has_joints ? hash_of(ivec3(convert_int2(floor(at)), 3)) : 0u;
    float3 random = has_joints ? (unit_float3(piece) - 0.5f) * saturated(1.5f - blur / size.y) : vec3(0);
    float2 lines = has_joints ? joints(at, vec2(texture == TILES ? 0.03f : 0.05f) / size, vec2(blur) / size) : vec2(0);
    float joint = saturated(lines.x + lines.y - lines.x * lines.y);

    // Two layers of noise serve them all: a broad one, and a grain.
    bool is_wood = texture == WOOD || texture == PLANKS;
    float3 q = texture == TILES ? p : p + 40 * random;
    bool is_soil = texture == TERRAIN_SOIL;
    float broad_scale = is_soil ? 0.8f : is_wood ? 1.6f : 0.45f;
    float grain_scale = is_wood ? 22.0f : 11.0f;
    float3 squeeze = is_wood ? vec3(0.07f, 1, 1) : vec3(1);
    float4 humps = fbm_gradient(q * squeeze * broad_scale, octaves, is_soil ? 0.5f : 0.6f, blur * broad_scale, is_soil);
    float4 pits = fbm_gradient(q * squeeze * grain_scale, octaves - 1, 0.75f, blur * grain_scale, false);
    float broad = humps.w, grain = pits.w, roughness = material.roughness;
    float3 color = material.color;

    if (texture == TILES) {
        float3 shade = color * (1 + 0.22f * random.x);
        float3 glaze = shade * (1 + vec3(-0.2f, -0.06f, 0.02f) * (random.y + step(0.4f, random.z)));
        material.color = mix(glaze * (1 + 0.1f * broad), 0.5f * color, joint);
        material.roughness = mix(roughness, 0.9f, joint);
        material.tilt = 0.03f * random;
    } else if (is_wood) {
        float rings = native_sin(34 * broad) * saturated(1 - 7 * blur);
        float brightness = 1 + 0.5f * random.x + 0.55f * grain + 0.35f * broad;
        float3 hue = 1 + vec3(0.1f, 0.14f, 0.17f) * (rings + random.y);
        material.color *= brightness * hue * (1 - 0.92f * joint);
        material.roughness = mix(roughness + 0.25f * grain, 1.0f, joint);
        material.tilt = 0.02f * random - squeeze * (0.03f * pits.xyz + 0.05f * humps.xyz);
    } else if (texture == SAND) {
        float ridge = native_cos(9 * p.x + 3 * p.z + 13 * broad) * saturated(1 - 4 * blur);
        material.color *= 1 + 0.15f * broad + 0.22f * grain;
        material.roughness = 0.9f;
        material.tilt = vec3(0.13f * ridge, 0, 0.05f * ridge + 0.1f * grain);
    } else if (is_soil) {
        // Moss and turf hold where it is level, and in the creases. Lichen spots the bare rock.
        float patches = fbm(0.07f * p, octaves, 0.75f, 0.07f * blur);
        float steep = 1 - fabs(normal.y) + 0.3f * broad + 0.14f * grain + 0.15f * patches;
        float bare = ease(0.14f, 0.24f, steep);
        float dryness = saturated(0.45f + 0.9f * broad - 1.2f * patches);
        float3 turf = mix(vec3(0.032f, 0.06f, 0.016f), vec3(0.125f, 0.128f, 0.04f), dryness);
        float3 stone = color * 0.48f * (1 + vec3(0.45f, 0.15f, -0.2f) * patches) * (1 + 1.3f * broad);
        float3 rock = stone * (1 + 0.5f * ease(0.2f, 0.3f, grain + broad));
        // Water strips the turf, and leaves mud and gravel.
        float3 earth = mix(color * vec3(0.3f, 0.24f, 0.16f), vec3(0.13f, 0.105f, 0.07f) * (1 + 1.5f * grain), wet);
        float3 cover = mix(mix(turf, earth, ease(0.09f, 0.16f, steep + 0.25f * wet)), rock, bare);
        material.color = cover * (1 + mix(0.9f, 0.35f, bare) * grain);
        material.roughness = 0.95f;
        material.tilt = -mix(0.15f, 0.36f, bare) * humps.xyz - mix(0.15f, 0.06f, bare) * pits.xyz;
    } else {
        float brightness = 1 + 0.2f * random.x + 0.42f * broad + 0.4f * grain;
        float3 hue = 1 + vec3(0.06f, 0, -0.06f) * (random.y + broad);
        material.color *= brightness * hue * (1 - 0.7f * joint);
        material.roughness = fmax(roughness, 0.55f) + 0.25f * broad;
        material.tilt = -0.04f * pits.xyz - 0.05f * humps.xyz;
    }
    material.color = clamp(material.color, 0.0f, 0.95f);
    return material;
}

// The pattern of holes in foam. Where it is low, even thin foam covers the surface, as a net of bubbles' rims.
INLINE float foam_pattern(float3 p, float blur)
{
    float coarse = fbm(0.9f * p, 2, 0.6f, 0.9f * blur), fine = fbm(4.5f * p, 2, 0.8f, 4.5f * blur);
    return 2.4f * fabs(coarse) + 0.55f * fine;
}
