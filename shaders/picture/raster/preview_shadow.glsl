// The shadow of a fluid's shape in the preview. It comes before mesh.glsl, and writes the textures that light.glsl
// reads as `photon_light` and `caustic_map`: all the sunlight meets the liquid, and goes straight on.

#define FROM_THE_SUN

#ifdef FRAGMENT
in vec3 position;
layout(location = 0) out vec4 light;
layout(location = 1) out vec4 caustic;

void main() {
    // A shape may reach out of the tank.
    vec2 span = box_span(position, sun);
    if (span.x >= span.y) discard;
    light = vec4(0, 0, 0, 1);
    caustic = vec4(1, 1, 1, 0);
}
#endif
