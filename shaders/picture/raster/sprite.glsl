// A particle as an ellipsoid, x·S⁻¹x = 1 in spacings, ray-cast inside a quad.
// Reads the splats of kernels/picture/raster/handover.cl. depth.glsl or spheres.glsl follows it, and writes the result.

#ifdef VERTEX
#define SPRITE flat out
#else
#define SPRITE flat in
#endif
SPRITE vec4 centre;     // in the view's frame; w: its position on the colour map
SPRITE vec4 squares;    // the diagonal of S⁻¹ in that frame; w: whether it touches the box
SPRITE vec3 products;   // xy, xz and yz

#ifdef VERTEX
// The same layout as `Splat` in src/picture/prepare/layout.rs.
layout(location = 0) in vec4 splat_centre;
layout(location = 1) in vec4 splat_squares;     // w: whether other particles hide it
layout(location = 2) in vec4 splat_products;

void main() {
    gl_Position = CLIPPED;
    vec3 p = splat_centre.xyz;
    // A particle inside the fluid shows only where it lies against a face that the eye looks through.
    vec3 gap = mix(vec3(far), p - box_min, lessThan(eye, box_min));
    gap = mix(gap, box_max - p, greaterThan(eye, box_max));
    if (splat_squares.w > 0.5 && smallest(gap) > 1.3 * spacing) return;

    vec3 a = splat_squares.xyz, b = splat_products.xyz;
    mat3 turn = mat3(view_from_tank);
    mat3 shape = turn * mat3(a.x, b.x, b.y, b.x, a.y, b.z, b.y, b.z, a.z) * transpose(turn);
    centre = vec4((view_from_tank * vec4(p, 1)).xyz, splat_centre.w);
    float depth = -centre.z, nearest = depth - spacing * sqrt(shape[2][2]);
    if (!(nearest > 2.0 * spacing)) return;

    vec2 slope = has(HAS_PARALLEL_RAYS) ? vec2(0) : centre.xy / depth;
    vec3 across = vec3(1, 0, slope.x), along = vec3(0, 1, slope.y);
    vec2 extent = spacing / divisor(nearest) * sqrt(vec2(dot(across, shape * across), dot(along, shape * along)));
    vec2 corner = centre.xy / divisor(depth) + extent * (2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0);
    gl_Position = vec4(corner / lens + vec2(lens_shift, 0), 2.0 * nearest / far - 1.0, 1);

    mat3 quadric = inverse(shape);
    bool touches = smallest(min(p - box_min - spacing * sqrt(a), box_max - p - spacing * sqrt(a))) < 0.0;
    squares = vec4(quadric[0][0], quadric[1][1], quadric[2][2], touches);
    products = vec3(quadric[0][1], quadric[0][2], quadric[1][2]);
}
#else
#ifdef CONSERVATIVE_DEPTH
// The quad lies in front of the ellipsoid, so hidden fragments can still be rejected early.
layout(depth_greater) out float gl_FragDepth;
#endif

// The depths at which a ray enters and leaves the ellipsoid.
vec2 sprite_span(vec3 ray) {
    vec3 a = squares.xyz, b = products;
    mat3 quadric = mat3(a.x, b.x, b.y, b.x, a.y, b.z, b.y, b.z, a.z);
    // Starting beside the centre, not at the eye, keeps the discriminant precise.
    vec3 start = (view_origin(gl_FragCoord.xy) - centre.z * ray - centre.xyz) / spacing, leaning = quadric * ray;
    float square = dot(ray, leaning), linear = dot(start, leaning);
    float discriminant = linear * linear - square * (dot(start, quadric * start) - 1.0);
    if (discriminant < 0.0) discard;
    return spacing * (vec2(-1, 1) * sqrt(discriminant) - linear) / square - centre.z;
}
#endif
