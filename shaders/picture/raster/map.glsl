// A flood map: each column that has been wet, as a block from its bed to its highest level.
// Reads the tiles and the colour map, and writes a linear colour and a depth.

uniform vec4 parameters;    // x: the axis of the face to draw; yz: the values at the two ends of the colour map

#ifdef VERTEX
// The same layout as `MapTile` in src/picture/world/frame.rs.
layout(location = 0) in vec4 low;   // w: its value
layout(location = 1) in vec4 high;
out vec3 position;
flat out float along;

void main() {
    int axis = int(parameters.x);
    // Of two opposite faces, only the one towards the eye can show.
    vec3 corner = vec3(step(high[axis], eye[axis]));
    corner[(axis + 1) % 3] = float(gl_VertexID & 1);
    corner[(axis + 2) % 3] = float(gl_VertexID >> 1);
    position = mix(low.xyz, high.xyz, corner);
    along = (low.w - parameters.y) / (parameters.z - parameters.y);
    gl_Position = clip_from_view((view_from_tank * vec4(position, 1)).xyz);
}
#else
uniform sampler2D color_map;
in vec3 position;
flat in float along;
out vec4 result;

void main() {
    if (any(greaterThan(position, box_max + 0.01 * spacing))) discard;
    // The top has the legend's own colour.
    float light = parameters.x == 1.0 ? 1.0 : 0.72 + 0.06 * parameters.x;
    result = vec4(light * textureLod(color_map, vec2(saturated(along), 0.5), 0.0).rgb, IS_FALSE_COLOR);
    gl_FragDepth = screen_from_tank(position).z;
}
#endif
