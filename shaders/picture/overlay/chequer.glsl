// Stretches a picture that has alpha over the window, on a chequerboard that shows where it is transparent.

#ifdef FRAGMENT
uniform sampler2D picture;
uniform vec4 parameters;    // xy: the size that it fills, z: the rows under it
out vec4 result;

void main() {
    vec4 color = textureLod(picture, (gl_FragCoord.xy - vec2(0, parameters.z)) / parameters.xy, 0.0);
    ivec2 square = ivec2(gl_FragCoord.xy * 48.0 / parameters.y);
    result = vec4(color.rgb + (1.0 - color.a) * ((square.x + square.y) % 2 == 0 ? 0.42 : 0.52), 1);
}
#endif
