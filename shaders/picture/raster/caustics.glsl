// Splats each photon where it lands. Reads the two textures of photons.glsl, and writes the caustic map.

uniform vec4 parameters;    // x: the size of the map

#ifdef VERTEX
flat out vec3 carried;
flat out vec2 landing;

void main() {
    int size = int(parameters.x);
    ivec2 texel = ivec2(gl_VertexID % size, gl_VertexID / size);
    carried = texelFetch(photon_light, texel, 0).rgb;
    landing = vec2(texel) + 0.5 + texelFetch(photon_path, texel, 0).xy * parameters.x;
    gl_Position = largest(carried) > 1e-3 ? vec4(2.0 * landing / parameters.x - 1.0, 0, 1) : CLIPPED;
    gl_PointSize = 3.0;
}
#else
flat in vec3 carried;
flat in vec2 landing;
out vec4 result;

// A quadratic B-spline sums to one over a grid, so flat water lights the floor evenly.
void main() {
    vec2 d = min(abs(gl_FragCoord.xy - landing), 1.5);
    vec2 weight = mix(0.75 - d * d, 0.5 * (1.5 - d) * (1.5 - d), step(0.5, d));
    result = vec4(carried * weight.x * weight.y, 0);
}
#endif
