// The twelve edges of the tank, as thin smooth lines.
// Reads the depths of the liquid and the solids, which hide them, and writes a premultiplied colour.

#include "picture/world/reflectance.cl"
#include "picture/world/tone.cl"

uniform vec4 parameters;    // x: half their width in pixels, y: a bit for each open side

#ifdef VERTEX
out vec3 position;
noperspective out float across;

void main() {
    int edge = gl_VertexID / 6;
    int corner = int[](0, 1, 2, 2, 1, 3)[gl_VertexID % 6];
    int axis = edge / 4, u = (axis + 1) % 3, v = (axis + 2) % 3;
    int high_u = edge & 1, high_v = (edge >> 1) & 1;
    vec3 unit = vec3(0), along = vec3(0);
    unit[axis] = float(corner >> 1);
    unit[u] = float(high_u);
    unit[v] = float(high_v);
    along[axis] = 1.0;
    position = unit * tank_size;

    vec3 p = (view_from_tank * vec4(position, 1)).xyz;
    vec2 side = normalize(cross(mat3(view_from_tank) * along, has(HAS_PARALLEL_RAYS) ? vec3(0, 0, -1) : p).xy + 1e-9);
    across = (parameters.x + 1.0) * float(2 * (corner & 1) - 1);
    p.xy += side * across * pixel_size(-p.z);
    int sides = (1 << (2 * u + high_u)) | (1 << (2 * v + high_v));
    gl_Position = (int(parameters.y) & sides) == sides ? CLIPPED : clip_from_view(p);
}
#else
uniform sampler2D liquid_depth;
uniform sampler2D solid_depth;
in vec3 position;
noperspective in float across;
out vec4 result;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float depth = screen_from_tank(position).z - 2.0 * spacing / far;
    if ((has(HAS_SOLIDS) || !has(HAS_SURFACE)) && texelFetch(solid_depth, pixel, 0).r < depth) discard;
    // Behind the liquid an edge would be refracted, so it is not drawn straight.
    if (has(HAS_SURFACE) && texelFetch(liquid_depth, pixel, 0).r < depth) discard;
    vec4 color = stage.environment == WHITE ? vec4(0, 0, 0, 0.7)
        : 0.6 * vec4(tone_map(film, glass_edge_glow(stage, ambient_cube[3].rgb)), 1);
    float coverage = saturated(parameters.x + 0.5 - abs(across));
    result = color * coverage;
}
#endif
