// Paints the ground into the left half of a map and the tank's floor into the right, since their noise is too slow to
// work out at every pixel. A texel has the square root of the colour, and the roughness. A lake has its slopes instead.

#include "picture/world/distance.cl"
#include "picture/world/ground.cl"

#ifdef FRAGMENT
uniform vec4 parameters;    // x: the height of the map, y: the floor's texture
uniform vec4 finish;        // the floor's colour and roughness
out vec4 result;

void main() {
    bool is_floor = gl_FragCoord.x > parameters.x;
    vec2 uv = fract(gl_FragCoord.xy / parameters.x), sides = floor_max.xz - floor_min.xz;
    vec2 warped = 2.0 * uv - 1.0, stretch = 1.0 / (1.0 - abs(warped));
    float reach = GROUND_MAP_REACH * stage.tank_size.w;
    vec2 at = is_floor ? (uv - 0.5) * sides : 0.5 * tank_size.xz + reach * warped * stretch;
    float blur = (is_floor ? max(sides.x, sides.y) : 2.0 * reach * stretch.x * stretch.y) / (parameters.x * tile);
    vec3 p = vec3(at.x, is_floor ? 0.5 * (floor_max.y - floor_min.y) : 0.0, at.y) / tile, up = vec3(0, 1, 0);

    Material material = plain_material(is_floor ? finish : ground_color(stage), 0.0);
    material = apply_texture(is_floor ? int(parameters.y) : ground_texture(stage), material, p, up, blur, 0.0, 4);
    // Its bumps are lit once, from where the sun is.
    vec3 to_sun = mat3(world_from_tank) * sun;
    material.color *= 1.0 + 0.7 * (saturated(dot(tilted(up, material.tilt), to_sun)) / max(to_sun.y, 0.1) - 1.0);
    result = vec4(sqrt(material.color), material.roughness);
    if (!is_floor && is_beyond_terrace(stage, at)) {
        if (stage.environment == DAY) result = vec4(sqrt(max(meadow(p, 0.8 * blur), 0.0)), 1);
        if (stage.environment == SUNSET) result = vec4(0.5 + 4.0 * lake_slopes(p, blur), 0, 0);
    }
}
#endif
