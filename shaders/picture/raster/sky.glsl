// Paints a built-in environment as an equirectangular panorama, with the zenith in its first row.

#include "picture/world/sky.cl"

#ifdef FRAGMENT
uniform vec4 parameters;    // x: the map's width, y: the environment's strength
out vec4 result;

void main() {
    vec3 d = panorama_direction(gl_FragCoord.xy / parameters.x);
    vec3 radiance = environment_radiance(stage.environment, stage.surroundings, d, mat3(world_from_tank) * sun);
    result = vec4(parameters.y * radiance, 1);
}
#endif
