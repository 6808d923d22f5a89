// The tank's floor, the ground and the sky. They are traced, not rasterised, so that a refracted
// or reflected ray finds them wherever it goes.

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

vec3 daylight(vec3 p, vec3 normal, bool shadows) {
    vec3 direct = SUNLIGHT * saturate(dot(normal, sun));
    return SKYLIGHT + (shadows ? direct * past_solids(p) * past_fluid(p) : direct);
}

// `footprint` is the width that the pixel covers at `origin`.
vec3 backdrop(vec3 origin, vec3 ray, float footprint, bool shadows) {
    if (has(HAS_FLOOR) && ray.y < -1e-5 && origin.y > -cell) {
        float reach = max(-origin.y / ray.y, 0.0);
        vec2 at = origin.xz + reach * ray.xz;
        if (at == clamp(at, vec2(0), tank_size.xz)) {
            vec2 tiles = round(max(tank_size.xz / tile, 1.0)) * at / tank_size.xz;
            float blur = max((footprint + pixel_size(reach)) / (tile * sqrt(-ray.y)), 1e-3);
            vec3 color = mix(TILE_DARK, TILE_LIGHT, chequer(tiles, blur));
            color = mix(color, GROUT, joints(tiles, 0.035, blur));
            return color * daylight(vec3(at.x, 0, at.y), vec3(0, 1, 0), shadows);
        }
    }
    vec3 start = (world_from_tank * vec4(origin, 1)).xyz, heading = mat3(world_from_tank) * ray;
    if (heading.y > -1e-4 || start.y < ground - cell) return sky(ray);

    float reach = max((ground - start.y) / heading.y, 0.0);
    vec2 at = start.xz + reach * heading.xz;
    float blur = clamp((footprint + pixel_size(reach)) / (4.0 * tile * -heading.y), 1e-3, 2.0);
    vec3 color = mix(GROUND_DARK, GROUND_LIGHT, chequer(at / (4.0 * tile), blur));
    color *= daylight(origin + reach * ray, vec3(0, 1, 0) * mat3(world_from_tank), shadows);
    float away = distance(at, 0.5 * tank_size.xz) / length(tank_size);
    vec3 horizon = sky(normalize(vec3(heading.x, 0, heading.z + 1e-6)) * mat3(world_from_tank));
    // A pool of light sets the tank off, and haze, which is blue first, leads to the horizon.
    color *= 0.6 + 0.9 * exp(-3.0 * away * away);
    return mix(horizon, color, exp(-vec3(0.004, 0.008, 0.015) * away * away / (1.0 + 0.04 * away)));
}
