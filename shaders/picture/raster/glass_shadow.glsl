// Adds the shadow of solid glass to the caustic map's alpha, as an optical depth. It comes before mesh.glsl.

#define FROM_THE_SUN

#ifdef FRAGMENT
in vec3 outward;
out vec4 result;

// Glass throws light aside where the sun grazes it.
void main() { result = vec4(0, 0, 0, 0.08 + 0.6 * pown(1.0 - abs(dot(normalize(outward), sun)), 2)); }
#endif
