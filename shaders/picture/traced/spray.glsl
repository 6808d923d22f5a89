// Spray over the traced picture. A droplet is a short streak.
// Reads the droplets and the traced picture, and writes a premultiplied colour.

// x: how long the shutter is open, y: the lens's radius, z: the depth in focus.
uniform vec4 parameters;

#ifdef VERTEX
// The same layout as `Droplet` in src/picture/traced/layout.rs.
layout(location = 0) in vec4 droplet;
layout(location = 1) in vec4 velocity;
layout(location = 2) in vec4 color;
flat out vec3 disc;     // pixel, radius
flat out vec2 streak;   // half of it, in pixels
flat out vec4 shade;

// These limits keep a point within the 64 pixels that Apple's GL allows.
const float WIDEST = 12.0, LONGEST = 18.0;

void main() {
    gl_Position = CLIPPED;
    gl_PointSize = 1.0;
    vec3 at = screen_from_tank(droplet.xyz), before = screen_from_tank(droplet.xyz - parameters.x * velocity.xyz);
    float depth = at.z * far;
    if (droplet.w <= 0.0 || min(at.z, before.z) * far < 2.0 * spacing) return;
    streak = 0.5 * (at.xy - before.xy) * resolution;
    streak *= min(LONGEST / max(length(streak), 1e-6), 1.0);

    // A droplet that is smaller than a pixel, or blurred, fades as it spreads.
    float sharp = droplet.w / pixel_size(depth);
    float blur = parameters.y * abs(1.0 - depth / parameters.z) / pixel_size(depth);
    float radius = clamp(length(vec2(sharp, blur)), 1.1, WIDEST);
    shade = vec4(color.rgb, color.a * min(1.6 * sharp * sharp / (radius * (radius + 1.7 * length(streak))), 1.6));
    disc = vec3(at.xy * resolution - streak, radius);
    gl_Position = vec4(2.0 * disc.xy / resolution - 1.0, 0, 1);
    gl_PointSize = 2.0 * (radius + max(abs(streak.x), abs(streak.y)));
}
#else
uniform sampler2D traced;
flat in vec3 disc;
flat in vec2 streak;
flat in vec4 shade;
out vec4 result;

void main() {
    vec2 d = gl_FragCoord.xy - disc.xy;
    d = (d - streak * clamp(dot(d, streak) / max(dot(streak, streak), 1e-6), -1.0, 1.0)) / disc.z;
    float falloff = saturated(1.0 - dot(d, d));
    vec4 under = texelFetch(traced, ivec2(gl_FragCoord.xy), 0);
    float cover = 1.0 - exp(-shade.a * falloff * falloff);
    // Corrects the coverage so that blending acts as if on linear light, which is about the square of sRGB.
    float own = shade.g + 0.01, other = under.g + 0.01;
    if (film.curve != LINEAR_CURVE && under.a == 1.0) {
        cover *= (own + other) / (sqrt(mix(other * other, own * own, cover)) + other);
    }
    result = cover * vec4(shade.rgb, 1);
}
#endif
