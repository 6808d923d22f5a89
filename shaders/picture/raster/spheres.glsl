// Particles as lit spheres, coloured by a quantity.
// Reads the colour map and the lighting, and writes a linear colour and a depth.

#ifdef FRAGMENT
uniform sampler2D color_map;
out vec4 result;

void main() {
    vec3 ray = view_ray(gl_FragCoord.xy);
    float depth = sprite_span(ray).x;
    vec3 seen = view_origin(gl_FragCoord.xy) + depth * ray;
    vec3 normal = mat3(tank_from_view) * normalize(seen - centre.xyz);
    vec3 p = (tank_from_view * vec4(seen, 1)).xyz;
    vec3 heading = mat3(tank_from_view) * normalize(ray);

    vec3 above = p + normal * cell;
    float open = above == clamp(above, box_min, box_max) ? 1.0 - 0.55 * fluid_at(above).a : 1.0;
    float sunlit = solid_shadow(p + normal * spacing) * nearby_fluid_shadow(p);
    // White light that sums to about one keeps the colours those of the legend.
    float light = open * (0.30 + 0.42 * saturated(-dot(normal, heading))) + 0.5 * sunlit * saturated(dot(normal, sun));
    vec3 color = textureLod(color_map, vec2(centre.w, 0.5), 0.0).rgb;
    result = vec4(color * light + 0.02 * sunlit * ggx_specular(normal, heading, sun, 0.2), IS_FALSE_COLOR);
    gl_FragDepth = depth / far;
}
#endif
