// The tank's floor, the ground and the sky. They are traced, not rasterised, so that a refracted
// or reflected ray finds them wherever it goes.
// This is a library for compose.glsl. It reads the sky and the sun's maps through light.glsl.

const vec3 GROUND_DARK = vec3(0.017, 0.034, 0.062), GROUND_LIGHT = vec3(0.020, 0.040, 0.071);
const vec3 TILE_DARK = vec3(0.22, 0.28, 0.30), TILE_LIGHT = vec3(0.33, 0.36, 0.35), GROUT = vec3(0.09, 0.14, 0.17);

// A chessboard of unit squares, averaged over a box of side `blur`.
float chequer(vec2 p, float blur) {
    vec2 wave = (abs(fract((p - 0.5 * blur) * 0.5) - 0.5) - abs(fract((p + 0.5 * blur) * 0.5) - 0.5)) * 2.0 / blur;
    return 0.5 - 0.5 * wave.x * wave.y;
}

// Lines of a width between unit squares, likewise.
float joints(vec2 p, float width, float blur) {
    vec2 a = p + 0.5 * (width + blur), b = p + 0.5 * (width - blur);
    vec2 line = ((floor(a) - floor(b)) * width + min(fract(a), width) - min(fract(b), width)) / blur;
    return line.x + line.y - line.x * line.y;
}

// `footprint` is the width that the pixel covers at `origin`. Software GL runs both sides of every
// branch, so floor and ground share one lookup of the light.
vec3 backdrop(vec3 origin, vec3 ray, float footprint, bool shadows) {
    vec3 start = (world_from_tank * vec4(origin, 1)).xyz, heading = mat3(world_from_tank) * ray;
    float reach = max(-origin.y / min(ray.y, -1e-5), 0.0);
    vec2 at = origin.xz + reach * ray.xz;
    bool on_floor = has(HAS_FLOOR) && ray.y < -1e-5 && origin.y > -cell && at == clamp(at, vec2(0), tank_size.xz);
    bool on_ground = !on_floor && !has(HAS_WHITE_BACKDROP) && heading.y < -1e-4 && start.y > ground - cell;

    vec3 color = vec3(0);
    vec3 normal = vec3(0, 1, 0);
    vec3 clear = vec3(on_floor);    // how much of the surface shows through the haze
    if (on_floor) {
        vec2 tiles = round(max(tank_size.xz / tile, 1.0)) * at / tank_size.xz;
        float blur = max((footprint + pixel_size(reach)) / (tile * sqrt(-ray.y)), 1e-3);
        color = mix(mix(TILE_DARK, TILE_LIGHT, chequer(tiles, blur)), GROUT, joints(tiles, 0.035, blur));
    } else if (on_ground) {
        reach = max((ground - start.y) / heading.y, 0.0);
        at = start.xz + reach * heading.xz;
        normal = normal * mat3(world_from_tank);
        float blur = clamp((footprint + pixel_size(reach)) / (4.0 * tile * -heading.y), 1e-3, 2.0);
        float away = distance(at, 0.5 * tank_size.xz) / length(tank_size);
        // The ground is brighter near the tank. Haze, which affects blue most, fades it into the horizon.
        color = mix(GROUND_DARK, GROUND_LIGHT, chequer(at / (4.0 * tile), blur));
        color *= 0.6 + 0.9 * exp(-3.0 * away * away);
        clear = exp(-vec3(0.004, 0.008, 0.015) * away * away / (1.0 + 0.04 * away));
    }
    vec3 p = origin + reach * ray;
    vec3 direct = SUNLIGHT * saturate(dot(normal, sun));
    if (shadows && (on_floor || on_ground)) direct *= solid_shadow(p) * fluid_shadow(p);
    vec3 beyond = on_ground ? normalize(vec3(heading.x, 0, heading.z + 1e-6)) * mat3(world_from_tank) : ray;
    return mix(sky(beyond), color * (SKYLIGHT + direct), clear);
}
