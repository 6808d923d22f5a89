// The pixels that show a solid, a sphere or a map. Writes the tone-mapped colour.

#ifdef FRAGMENT
void main() {
    vec4 solid = texelFetch(solid_color, ivec2(gl_FragCoord.xy), 0);
    // A sphere or a map keeps the colour that the legend has.
    Film plain = Film(1.0, film.curve == LINEAR_CURVE ? LINEAR_CURVE : CLAMPED_CURVE, 0.0, 0.0);
    result = developed(over_background(vec3(1), solid.rgb, solid.a == IS_HELD_OUT), foam_at(),
        solid.a == IS_FALSE_COLOR ? plain : film);
}
#endif
