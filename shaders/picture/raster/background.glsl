// The pixels that show only the backdrop. Writes the tone-mapped colour.

#ifdef FRAGMENT
void main() {
    vec3 ray = normalize(mat3(tank_from_view) * view_ray(gl_FragCoord.xy));
    // Two of the tank's panes dim what is seen through them, and mirror a little of the sky.
    vec2 span = span_within(vec3(0), tank_size, eye_of(gl_FragCoord.xy), ray);
    float panes = float(has(HAS_PANES) && span.y > max(span.x, 0.0));
    vec4 light = backdrop(eye_of(gl_FragCoord.xy), ray, 0.0, 1.0 - panes * vec3(0.09, 0.055, 0.065), false);
    result = developed(light + vec4(panes * 0.01 * ambient(ray), 0), foam_at(), film);
}
#endif
