// Writes the depth of the liquid from its particles' ellipsoids. They are clipped to the box, so that the liquid lies
// flat against the glass.

#ifdef FRAGMENT
void main() {
    vec3 ray = view_ray(gl_FragCoord.xy);
    vec2 span = sprite_span(ray);
    if (squares.w > 0.5) {
        vec2 inside = box_span(eye_of(gl_FragCoord.xy), mat3(tank_from_view) * ray);
        span = vec2(max(span.x, inside.x), min(span.y, inside.y));
        if (span.x > span.y) discard;
    }
    gl_FragDepth = span.x / far;
}
#endif
