// Copies the traced picture, so that spray can be drawn over it while it is read.

#ifdef FRAGMENT
uniform sampler2D traced;
out vec4 result;

void main() {
    result = texelFetch(traced, ivec2(gl_FragCoord.xy), 0);
}
#endif
