// The pixels that show only the backdrop. Writes the tone-mapped colour.

#ifdef FRAGMENT
void main() {
    vec3 ray = normalize(mat3(tank_from_view) * view_ray(gl_FragCoord.xy));
    result = developed(backdrop(eye_of(gl_FragCoord.xy), ray, 0.0, vec3(1), false), foam_at(), film);
}
#endif
