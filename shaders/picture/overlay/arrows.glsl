// Velocity arrows over a finished picture: black, with a white edge that shows on any colour.
// Reads the arrows that kernels/picture/overlay/arrows.cl makes, and writes a premultiplied colour.

uniform vec4 parameters;    // xy: the size of the picture

#ifdef VERTEX
// The same layout as `Arrow` in src/picture/prepare/layout.rs.
layout(location = 0) in vec4 tail;
layout(location = 1) in vec4 tip;
out vec2 place;         // in pixels: back from the tip, and across
flat out vec3 shape;    // its length, its head's length, and half its shaft's width

void main() {
    gl_Position = CLIPPED;
    vec3 from = screen_from_tank(tail.xyz), to = screen_from_tank(tip.xyz);
    vec2 reach = (to.xy - from.xy) * parameters.xy;
    float pixels = length(reach), unit = max(parameters.y / 720.0, 0.7);
    if (pixels < 1.0 || min(from.z, to.z) <= 0.0) return;
    shape = vec3(pixels, min(7.0 * unit, 0.55 * pixels), 0.6 * unit);
    float from_tip = mix(-3.0, pixels + 3.0, float(gl_VertexID >> 1));
    float half_width = 0.4 * shape.y + 3.0 * unit;
    place = vec2(from_tip, half_width * float(2 * (gl_VertexID & 1) - 1));
    vec2 pixel = to.xy * parameters.xy + (vec2(-reach.y, reach.x) * place.y - reach * place.x) / pixels;
    gl_Position = vec4(2.0 * pixel / parameters.xy - 1.0, 0, 1);
}
#else
in vec2 place;
flat in vec3 shape;
out vec4 result;

void main() {
    float head = max(0.93 * abs(place.y) - 0.37 * place.x, place.x - shape.y);
    float shaft = max(abs(place.y) - shape.z, max(0.5 * shape.y - place.x, place.x - shape.x));
    float gap = min(head, shaft);   // the signed distance to the arrow, in pixels
    float ink = saturated(0.5 - gap);
    float edge = 0.75 * saturated(1.5 - gap);
    result = vec4(vec3(edge * (1.0 - ink)), max(ink, edge));
}
#endif
