// What background.glsl, opaque.glsl and liquid.glsl share. Between them they put the picture together.
// Reads the depths and the foam's cover.

#include "picture/world/tone.cl"
#include "picture/world/waves.cl"

#ifdef FRAGMENT
uniform sampler2D liquid_depth;
uniform sampler2D open_water_depth;
uniform sampler2D solid_color;
uniform sampler2D solid_depth;
uniform sampler2D foam_cover;
out vec4 result;

// The stored depths of the liquid and of the solids, at this pixel.
vec2 depths() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float wet = has(HAS_SURFACE) ? texelFetch(liquid_depth, pixel, 0).r : 1.0;
    if (has_open_water(water)) wet = min(wet, texelFetch(open_water_depth, pixel, 0).r);
    return vec2(wet, has(HAS_SOLIDS) || !has(HAS_SURFACE) ? texelFetch(solid_depth, pixel, 0).r : 1.0);
}

// Diffuse particles only sample the foam: where they are dense they merge, and stray ones fade.
vec4 foam_at() {
    if (!has(HAS_FOAM)) return vec4(0);
    float level = clamp(log2(1.6 * foam_radius / pixel_size(distance(eye, 0.5 * tank_size))), 0.5, 4.0);
    vec4 around = vec4(0);
    for (int i = 0; i < 4; i++) {
        vec2 offset = (vec2(i & 1, i >> 1) - 0.5) * exp2(level);
        around += 0.25 * textureLod(foam_cover, (gl_FragCoord.xy + offset) / resolution, level);
    }
    vec4 coverage = 0.8 * texelFetch(foam_cover, ivec2(gl_FragCoord.xy), 0) + 0.3 * around;
    return coverage * vec2(mix(0.7, 1.5, smoothstep(0.1, 0.7, around.x)), 1).xxyy;
}

// Adds the foam over a light whose alpha is its transparency, and gives the pixel's colour.
vec4 developed(vec4 light, vec4 foam, Film film) {
    if (foam.x > 0.0) {
        light = mix(vec4(0.75 * SKYLIGHT + 0.6 * SUNLIGHT * foam.y / foam.x, 0), light, exp(-0.8 * foam.x));
    }
    vec4 color = tone_map_with_alpha(film, light.rgb * vignette(film, gl_FragCoord.xy / resolution), 1.0 - light.a);
    // Dithering by less than half a level hides banding in the sky.
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    return film.curve == LINEAR_CURVE ? color : color + vec4(vec3(0.85 / 255.0 * color.a * dither), 0);
}
#endif
