// Sorts the pixels by what they show, as a depth that is one of `parameters`. Each of the passes after it covers the
// picture at its own depth, so the depth test spares it the others' pixels. Software GL would run it on all of them.

#ifdef FRAGMENT
uniform vec4 parameters;    // x: the backdrop, y: a solid, z: the liquid

void main() {
    vec2 depths = depths();
    gl_FragDepth = depths.x < min(depths.y, EMPTY_DEPTH) ? parameters.z
        : depths.y < EMPTY_DEPTH ? parameters.y : parameters.x;
}
#endif
