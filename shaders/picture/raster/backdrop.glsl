// The tank's floor, the ground and the sky. They are traced, not rasterised, so that a refracted ray finds them
// wherever it goes. This is a library for the passes that put the picture together. It reads the ground's map, and
// the sky and the sun's maps through light.glsl.

#include "picture/world/distance.cl"
#include "picture/world/tone.cl"

#ifdef FRAGMENT
uniform sampler2D ground_map;

// The map's texel at a place on the floor, or on the ground in the world's frame. `blur` is in metres.
vec4 ground_texel(vec2 at, bool on_floor, float blur) {
    vec2 sides = floor_max.xz - floor_min.xz;
    float reach = GROUND_MAP_REACH * stage.tank_size.w, rows = float(textureSize(ground_map, 0).y);
    vec2 from_middle = (at - 0.5 * tank_size.xz) / reach, stretch = 1.0 + abs(from_middle);
    vec2 uv = on_floor ? (at - floor_min.xz) / sides : 0.5 + 0.5 * from_middle / stretch;
    float level =
        log2(max(blur * rows / (on_floor ? max(sides.x, sides.y) : 2.0 * reach * stretch.x * stretch.y), 1.0));
    uv = clamp(uv, exp2(level) / rows, 1.0 - exp2(level) / rows);
    return textureLod(ground_map, vec2(0.5 * (uv.x + float(on_floor)), uv.y), level);
}

// What a ray of a weight gets, and in alpha what it leaves transparent. `footprint` is the width that the pixel covers
// at `origin`. Software GL runs both sides of every branch, so floor and ground share each lookup.
vec4 backdrop(vec3 origin, vec3 ray, float footprint, vec3 weight, bool is_submerged) {
    vec3 start = (world_from_tank * vec4(origin, 1)).xyz, heading = mat3(world_from_tank) * ray;
    vec2 slab = span_within(floor_min, floor_max, origin, ray);
    bool on_floor = has(HAS_FLOOR) && slab.y > max(slab.x, 0.0), is_catcher = stage.surroundings == CATCHER;
    bool on_ground = !on_floor && (stage.surroundings == STAGE || is_catcher) && heading.y < -1e-4
        && start.y > stage.ground - cell;
    float reach = max(on_floor ? slab.x : on_ground ? (stage.ground - start.y) / heading.y : 0.0, 0.0);
    vec3 p = origin + reach * ray, normal = on_floor ? vec3(0, 1, 0) : vec3(0, 1, 0) * mat3(world_from_tank);
    vec2 at = on_floor ? p.xz : start.xz + reach * heading.xz;
    float cosine = -dot(ray, normal);
    vec4 texel = ground_texel(at, on_floor, (footprint + pixel_size(reach)) * pow(max(cosine, 0.02), -0.75));

    Material material = plain_material(vec4(texel.rgb * texel.rgb, texel.a), 0.0);
    bool is_beyond = on_ground && !is_catcher && is_beyond_terrace(stage, at);
    bool is_lake = is_beyond && stage.environment == SUNSET;
    if (is_beyond && stage.environment == DAY) material.color *= grass_sheen(cosine);
    if (on_floor && p.y < 0.02 * floor_min.y) material = plain_material(vec4(vec3(0.3 * FLOOR_EDGE_ALBEDO), 1), 0.0);
    if (is_lake) normal = normalize(vec3(0.25 * texel.x - 0.125, 1, 0.25 * texel.y - 0.125)) * mat3(world_from_tank);
    material = wetted(material, float(is_submerged), is_submerged);
    float alpha = material.roughness * material.roughness;
    // The one lookup of the sky gives the gloss nearby, and far away what the ground fades into.
    float presence = stage.environment == SUNSET ? 1.0 : ground_presence(stage, at);
    bool is_glossy = on_floor || (on_ground && !is_catcher && presence == 1.0 && material.roughness < 0.7);
    vec3 seen = is_glossy ? sky(reflect(ray, normal), 2.0 * alpha + 0.04) : sky(ray, footprint > 0.0 ? 0.02 : 0.0);
    if (stage.environment == WHITE && !on_floor) seen = vec3(footprint > 0.0 ? 0.85 : 1.0);
    bool is_transparent = has(HAS_TRANSPARENT_BACKGROUND);
    if (!on_floor && !on_ground) return over_background(weight, seen, is_transparent);

    // Much of the light that enters the tank stays in it, behind the mirrors that its walls are from inside.
    bool is_in_tank = on_floor || (is_catcher && p.xz == clamp(p.xz, vec2(0), tank_size.xz));
    float unshaded = solid_shadow(p);
    vec3 sunlight = SUNLIGHT * unshaded * fluid_shadow(p, is_in_tank ? 1.0 : 0.25);
    vec2 to_slab = span_within(floor_min, floor_max, p, sun);
    if (has(HAS_FLOOR) && on_ground && to_slab.y > max(to_slab.x, 0.0)) sunlight = vec3(0);
    Reflectance reflectance = reflectance_of(material, cosine, is_submerged);
    // What hides the sun also hides some of the sky.
    // The gloss is gone by where the ground begins to fade.
    float gloss = float(is_glossy) * (on_floor ? 1.0 : ground_presence(stage, mix(0.5 * tank_size.xz, at, 1.4)));
    vec3 skylight = SKYLIGHT * (0.75 + 0.25 * unshaded) * (is_submerged ? 0.25 + 0.75 * weight : vec3(1));
    vec3 light = reflectance.diffuse * skylight + reflectance.specular * mix(SKYLIGHT, seen, gloss)
        + sunlight * reflected_share(reflectance, normal, ray, sun, alpha + 0.02)
        + lamplight(reflectance, p, normal, ray, alpha) * (is_submerged ? weight : vec3(1));
    if (is_lake) light = lake_radiance(ray, normal, seen, SKYLIGHT);
    if (on_floor) return vec4(weight * light, 0);

    if (is_catcher) {
        float height = saturated(dot(normal, sun));
        vec3 unshadowed = SKYLIGHT + SUNLIGHT * height + 1e-9;
        vec3 share = (SKYLIGHT + sunlight * height + 1e-9) / unshadowed;
        vec3 caustic = max(share - 1.0, 0.0) * (is_transparent ? CATCHER_ALBEDO * unshadowed : seen);
        return over_background(weight * min(share, 1.0), seen, is_transparent) + vec4(weight * caustic, 0);
    }
    return over_background(weight, mix(seen, light, presence), is_transparent);
}
#endif
