// Bakes the painted sky and the procedural textures into images, for other renderers. Reads a shape's triangles, and
// writes `sky` and `texels`.

#include "picture/world/distance.cl"
#include "picture/world/ground.cl"
#include "picture/world/sky.cl"
#include "picture/world/tone.cl"

kernel void bake_sky(Stage stage, float4 sun, global float4* sky)
{
    int i = get_global_id(0);
    if (i >= SKY_WIDTH * SKY_WIDTH / 2) return;
    float3 d = panorama_direction(((float2)(i % SKY_WIDTH, i / SKY_WIDTH) + 0.5f) / SKY_WIDTH);
    sky[i] = (float4)(environment_radiance(stage.environment, stage.surroundings, d, sun.xyz), 0);
}

INLINE float cross_2d(float2 a, float2 b) { return a.x * b.y - a.y * b.x; }

// `owners` has each texel's triangle. A triangle's `corners` are three positions with their texels' x, and then three
// normals with their y. A texel gets its colour in sRGB, its roughness and its opacity.
kernel void bake_texture(
    Stage stage, Coating coating, uint width, uint count, global const uint* owners, global const float4* corners,
    global uchar* texels)
{
    uint i = get_global_id(0);
    if (i >= count) return;
    global const float4* at = corners + 6 * owners[i];
    float2 texel = (float2)(i % width, i / width) + 0.5f;
    float2 a = (float2)(at[0].w, at[3].w), b = (float2)(at[1].w, at[4].w) - a, c = (float2)(at[2].w, at[5].w) - a;
    float area = cross_2d(b, c);
    float2 t = (float2)(cross_2d(texel - a, c), cross_2d(b, texel - a)) / (area == 0 ? 1 : area);
    float3 shares = fmax((float3)(1 - t.x - t.y, t), 0.0f);
    shares /= shares.x + shares.y + shares.z;
    float3 p = shares.x * at[0].xyz + shares.y * at[1].xyz + shares.z * at[2].xyz;
    float3 normal = direction(shares.x * at[3].xyz + shares.y * at[4].xyz + shares.z * at[5].xyz);
    float tile = stage.tank_size.w / TILES_PER_DIAGONAL;
    float blur = sqrt(length(cross(at[1].xyz - at[0].xyz, at[2].xyz - at[0].xyz)) / fmax(fabs(area), 1e-6f)) / tile;

    Material material = plain_material(coating.color, 0);
    int texture = coating.texture;
    if (coating.is_ground) {
        material = plain_material(ground_color(stage), 0);
        texture = ground_texture(stage);
        if (is_beyond_terrace(stage, p.xz) && (stage.environment == DAY || stage.environment == SUNSET)) {
            float4 lake = (float4)(0.012f, 0.025f, 0.028f, 0.25f);
            material = plain_material(stage.environment == DAY ? (float4)(meadow(p / tile, blur), 1) : lake, 0);
            texture = PLAIN;
        }
    } else if (coating.is_floor && normal.y < 0.5f) {
        material = plain_material((float4)((float3)(FLOOR_EDGE_ALBEDO), 0.5f), 0);
        texture = STONE;
    }
    material = apply_texture(texture, material, p / tile, normal, blur, 0, 4);

    float3 color = tone_map((Film){ .exposure = 1, .curve = CLAMPED_CURVE }, material.color);
    float opacity = coating.middle.w > 0 ? ground_presence(stage, (p - coating.middle.xyz + 0.5f * stage.tank_size.xyz).xz) : 1;
    vstore4(convert_uchar4_sat_rte(255 * (float4)(color, material.roughness)), 0, texels + TEXEL_BYTES * i);
    texels[TEXEL_BYTES * i + 4] = convert_uchar_sat_rte(255 * opacity);
}
