// The stage: the ground that the tank stands on. Places on it are x and z in the world's frame.

#include "picture/world/textures.cl"

// Grass from afar, with dry patches and the shadows of clouds. Lengths are in tiles.
INLINE float3 meadow(float3 p, float blur)
{
    float fields = fbm(0.012f * p, 3, 0.6f, 0.012f * blur), patches = fbm(0.16f * p, 3, 0.7f, 0.16f * blur);
    float tufts = fbm(2.4f * p, 3, 0.9f, 2.4f * blur);
    float dryness = saturated(0.3f + 0.6f * patches + 0.9f * fields + 0.4f * tufts);
    return mix(vec3(0.016f, 0.03f, 0.008f), vec3(0.066f, 0.064f, 0.021f), dryness) * (1 + 0.9f * tufts);
}

// The slopes of a lake's small waves.
INLINE float2 lake_slopes(float3 p, float blur)
{
    return vec2(0.07f * fbm(0.3f * p.zyx + 9, 1, 0.7f, 0.7f * blur), 0.05f * fbm(0.3f * p, 3, 0.7f, 0.7f * blur));
}

// The ground's own colour, with its roughness in w, and its texture.
INLINE float4 ground_color(Stage stage)
{
    if (stage.environment == STUDIO) return vec4(0.03f, 0.037f, 0.048f, 0.7f);
    if (stage.environment == ROOM) return vec4(0.105f, 0.058f, 0.03f, 0.5f);
    return stage.environment == SUNSET ? vec4(0.095f, 0.073f, 0.06f, 0.62f) : vec4(0.1f, 0.092f, 0.08f, 0.8f);
}

INLINE int ground_texture(Stage stage)
{
    if (stage.environment == STUDIO) return PLAIN;
    return stage.environment == ROOM ? WOOD : stage.environment == SUNSET ? PLANKS : PAVING;
}
