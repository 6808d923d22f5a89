// Adds up how much of each pixel spray, foam and bubbles cover.
// Reads the diffuse particles and the depths of the liquid and the solids, and writes `foam_cover`.

uniform sampler2D liquid_depth;
uniform sampler2D solid_depth;

#ifdef VERTEX
layout(location = 0) in vec4 diffuse; // w: its size, which is zero in a dead slot
flat out vec4 disc;                 // pixel, radius, stored depth
flat out vec2 shade;                // opacity, sunlight

void main() {
    gl_Position = CLIPPED;
    gl_PointSize = 1.0;
    if (diffuse.w <= 0.0 || diffuse.xyz != clamp(diffuse.xyz, box_min, box_max)) return;
    vec3 at = screen_from_tank(diffuse.xyz);
    if (at.z * far < 2.0 * spacing) return;
    // A particle smaller than a pixel fades instead of shrinking, or it would twinkle.
    float true_radius = diffuse.w * foam_radius / pixel_size(at.z * far);
    float radius = clamp(true_radius, 1.0, 12.0);
    disc = vec4(at.xy * resolution, radius, at.z);
    shade = vec2(min(true_radius * true_radius, 1.0), solid_shadow(diffuse.xyz) * nearby_fluid_shadow(diffuse.xyz));
    gl_Position = vec4(2.0 * at.xy - 1.0, 0, 1);
    gl_PointSize = 2.0 * radius;
}
#else
flat in vec4 disc;
flat in vec2 shade;
out vec4 result;    // cover above the surface, its sunlit part, cover below, and that times its depth

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec2 d = (gl_FragCoord.xy - disc.xy) / disc.z;
    float falloff = saturated(1.0 - dot(d, d));
    float cover = shade.x * falloff * falloff;
    if (has(HAS_SOLIDS) && texelFetch(solid_depth, pixel, 0).r < disc.w) discard;
    float under = max(disc.w - texelFetch(liquid_depth, pixel, 0).r, 0.0) * far;
    float submerged = smoothstep(spacing, 4.0 * spacing, under);
    vec2 above = (1.0 - submerged) * vec2(1, shade.y);
    vec2 below = submerged * exp(-3.0 * under / stage.tank_size.w) * vec2(1, under);
    result = cover * vec4(above, below);
}
#endif
