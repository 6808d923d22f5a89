// A fluid's shape in the preview, clipped to the tank. Reads the solids' depth.
// `finish` has its optics. If parameters.a is 0, each face adds to the length of the ray that is in the liquid: a back
// face its depth, and a front face minus its depth. Otherwise the nearest face writes its normal and depth.

#ifdef FRAGMENT
uniform sampler2D solid_depth;
uniform vec4 finish;
out vec4 result;

void main() {
    vec3 normal = normalize(cross(dFdx(position), dFdy(position)));
    vec3 start = eye_of(gl_FragCoord.xy), reach = mat3(tank_from_view) * view_ray(gl_FragCoord.xy);
    vec2 span = box_span(start, reach);
    span.y = min(span.y, far * texelFetch(solid_depth, ivec2(gl_FragCoord.xy), 0).r);
    if (span.x >= span.y) discard;
    float depth = far * screen_from_tank(position).z;
    if (depth < span.x) normal = entry_face(start + span.x * reach, reach);
    depth = clamp(depth, span.x, span.y);

    // Measuring from the tank's side keeps the sums small enough for half floats.
    float share = (gl_FrontFacing ? -1.0 : 1.0) * (depth - max(span.x, 0.0)) / stage.tank_size.w;
    result = parameters.a == 0.0 ? share * vec4(finish.rgb * stage.tank_size.w, 1) : vec4(normal, finish.a * spacing);
    gl_FragDepth = depth / far;
}
#endif
