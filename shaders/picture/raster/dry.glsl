// The pixels with no liquid in front: the solids, the spheres and the backdrop. Writes the tone-mapped colour.

#ifdef FRAGMENT
void main() {
    vec2 depths = depths();
    if (shows_liquid(depths)) discard;
    vec3 ray = normalize(mat3(tank_from_view) * view_ray(gl_FragCoord.xy));
    vec4 solid = depths.y < EMPTY_DEPTH ? texelFetch(solid_color, ivec2(gl_FragCoord.xy), 0) : vec4(0);
    vec4 light = solid.a > 0.0 ? over_background(vec3(1), solid.rgb, solid.a == IS_HELD_OUT)
        : backdrop(eye_of(gl_FragCoord.xy), ray, 0.0, vec3(1), false);
    // A sphere keeps the colour that the legend has.
    Film plain = Film(1.0, film.curve == LINEAR_CURVE ? LINEAR_CURVE : CLAMPED_CURVE, 0.0, 0.0);
    result = developed(light, has(HAS_FOAM) ? foam_at() : vec4(0), solid.a == IS_SPHERE ? plain : film);
}
#endif
