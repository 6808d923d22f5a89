// The depth of the open water around the tank. Reads its grid, of which it makes two triangles for each square.

#include "picture/world/waves.cl"

uniform vec4 parameters;    // x: the nodes along a square's side

#ifdef VERTEX
uniform sampler2D water_grid;
out vec3 position;
out float wetness;

void main() {
    int stride = int(parameters.x), squares = (WATER_NODES - 1) / stride, square = gl_VertexID / 6;
    int corner = int[](0, 1, 2, 2, 1, 3)[gl_VertexID % 6];
    ivec2 first = stride * ivec2(square % squares, square / squares);
    ivec2 node = first + stride * ivec2(corner & 1, corner >> 1);
    float wettest = 0.0;
    for (int i = 0; i < 4; i++) {
        wettest = max(wettest, texelFetch(water_grid, first + stride * ivec2(i & 1, i >> 1), 0).y);
    }
    vec4 texel = texelFetch(water_grid, node, 0);

    // The inverse of `water_node`.
    vec2 within = clamp(vec2(node - WATER_MARGIN), 0.0, float(WATER_CELLS));
    vec2 beyond = vec2(node - WATER_MARGIN) - within;
    vec2 cells = within + sign(beyond) * (exp(water.growth * abs(beyond)) - 1.0);
    position.xz = mix(water.bounds.xy, water.bounds.zw, cells / float(WATER_CELLS));
    // Its inner edge dips under the tank's water, so that no gap shows between them.
    position.y = texel.x - (inset_in(water, position.xz) > 1e-4 * stage.tank_size.w ? 1.5 * spacing : 0.0);
    wetness = texel.y;
    bool is_inside = all(greaterThan(first, ivec2(WATER_MARGIN)))
        && all(lessThan(first + stride, ivec2(WATER_MARGIN + WATER_CELLS)));
    gl_Position = is_inside || wettest < 0.5 ? CLIPPED : clip_from_view((view_from_tank * vec4(position, 1)).xyz);
}
#else
in vec3 position;
in float wetness;

void main() {
    if (wetness < 0.5) discard;
    gl_FragDepth = screen_from_tank(position).z;
}
#endif
