// Draws glass, drains and the hand over the picture, without refraction. Reads the depths of the solids and the liquid.
// Writes either a tint to multiply the picture by, or a premultiplied colour.

#include "picture/world/tone.cl"

#ifdef FRAGMENT
uniform sampler2D solid_depth, liquid_depth;
uniform vec4 finish;    // the share of light that it passes, and whether it is a shell, is to tint, and is a marker
out vec4 result;

void main() {
    vec3 ray = normalize(position - eye_of(gl_FragCoord.xy)), normal = facing_normal();
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float depth = screen_from_tank(position).z;
    if ((has(HAS_SOLIDS) || !has(HAS_SURFACE)) && texelFetch(solid_depth, pixel, 0).r < depth) discard;
    // A cloudy liquid hides the glass that is in it.
    float sunk = has(HAS_SURFACE) ? far * (depth - texelFetch(liquid_depth, pixel, 0).r) - spacing : 0.0;
    float seen = finish.w > 0.0 ? 1.0 : exp(-liquids.optics.a * max(sunk, 0.0));
    float cosine = abs(dot(ray, normal)), rim = pown(1.0 - cosine, 3);
    if (finish.z > 0.0) {
        // See `split_ray` in the tracer. The picture is no longer linear, unless it is for an EXR.
        vec3 tint = mix(vec3(1), sqrt(parameters.rgb), seen * (finish.y > 0.0 ? 0.25 + 0.75 * rim : 1.0));
        result = vec4(film.curve == LINEAR_CURVE ? tint : pow(tint, vec3(1.0 / 2.2)), 1);
        return;
    }
    // At its rim, glass bends in whatever is around it, which is mostly the darker ground.
    float mirror = finish.w > 0.0
        ? 0.0 : saturated(2.0 * refraction(ray, faceforward(normal, ray, normal), 1.0 / 1.5).w);
    float veil = finish.w > 0.0 ? 0.04 + 0.4 * rim : 0.02 + 0.55 * rim + (1.0 - finish.x), opacity = saturated(mirror + veil);
    vec3 color = mirror
        * (sky(reflect(ray, normal), 0.02) + SUNLIGHT * min(ggx_specular(normal, ray, sun, 0.04), 20.0));
    color += veil * parameters.rgb * (finish.w > 0.0 ? vec3(1) : 0.3 * ambient(normal))
        + 0.5 * parameters.a * selection_glow(cosine);
    result = seen * tone_map_with_alpha(film, color, opacity);
}
#endif
