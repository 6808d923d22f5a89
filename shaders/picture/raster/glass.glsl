// Draws hollow solids, drains and the hand as transparent, so that they do not hide the liquid. Reads the solids'
// depth, and writes a premultiplied colour over the picture.

#include "picture/world/tone.cl"

#ifdef FRAGMENT
uniform sampler2D solid_depth;
uniform vec4 finish;    // w: whether it is a marker
out vec4 result;

void main() {
    vec3 ray = normalize(position - eye_of(gl_FragCoord.xy)), normal = facing_normal();
    if (has(HAS_SOLIDS) || !has(HAS_SURFACE)) {
        if (texelFetch(solid_depth, ivec2(gl_FragCoord.xy), 0).r < screen_from_tank(position).z) discard;
    }
    float cosine = abs(dot(ray, normal)), rim = pown(1.0 - cosine, 3);
    // At its rim, glass bends in whatever is around it, which is mostly the darker ground.
    float mirror = finish.w > 0.0
        ? 0.0 : saturated(2.0 * refraction(ray, faceforward(normal, ray, normal), 1.0 / 1.5).w);
    float veil = finish.w > 0.0 ? 0.04 + 0.4 * rim : 0.02 + 0.55 * rim, opacity = saturated(mirror + veil);
    vec3 color = mirror
        * (sky(reflect(ray, normal), 0.02) + SUNLIGHT * min(ggx_specular(normal, ray, sun, 0.04), 20.0));
    color += veil * parameters.rgb * (finish.w > 0.0 ? vec3(1) : 0.3 * ambient(normal))
        + 0.5 * parameters.a * selection_glow(cosine);
    result = tone_map_with_alpha(film, color, opacity);
}
#endif
