// Shades an opaque solid. Reads the lighting of light.glsl, and writes a linear colour and a depth.

#include "picture/world/distance.cl"

#ifdef FRAGMENT
uniform vec4 finish;    // its roughness, metal and texture, and whether it is held out
out vec4 result;

void main() {
    vec3 ray = normalize(position - eye_of(gl_FragCoord.xy)), face_normal = facing_normal(), normal = face_normal;
    Material material = plain_material(vec4(base_color(), finish.x), finish.y);
    bool has_ground = stage.surroundings != LAND && stage.surroundings != SEA;
    if (has_ground && (world_from_tank * vec4(position, 1)).y < stage.ground) discard;
    float depth = screen_from_tank(position).z;
    vec3 beside = position + 0.5 * spacing * normal;
    vec4 fluid = beside == clamp(beside, vec3(-spacing), tank_size + spacing) ? fluid_at(beside) : vec4(0);
    float sunk = -far;      // under the open water
#ifdef TEXTURE
    if (has_open_water(water) && inset_in(water, position.xz) < 0.0) {
        vec4 open = open_water_at(position);
        if (open.y > 0.5) sunk = open.x - position.y;
    }
#endif
    float wet = max(ease(0.2, 0.55, fluid.g), ease(-2.0 * spacing, 0.0, sunk));
    bool is_submerged = fluid.a > 0.4 || sunk > 0.0;

    float presence = 1.0;
#ifdef TEXTURE
    mat3 turn =
        mat3(normalize(tank_from_model[0].xyz), normalize(tank_from_model[1].xyz), normalize(tank_from_model[2].xyz));
    float blur = pixel_size(far * depth) / (tile * sqrt(max(-dot(normal, ray), 0.02)));
    vec3 in_tiles = (position - tank_from_model[3].xyz) * turn / tile;
    material = apply_texture(TEXTURE, material, in_tiles, normal * turn, blur, wet, has(HAS_FINE_DETAIL) ? 4 : 2);
    normal = face_forward(tilted(normal, turn * material.tilt), ray);
    if (stage.surroundings == LAND) presence = ground_presence(stage, position.xz);
#endif
    material = wetted(material, wet, is_submerged);

    vec3 lifted = position + face_normal * 0.004 * light_depth;
    float under = depth_from_sun(lifted);
    vec3 sunlight = SUNLIGHT * solid_shadow(lifted)
        * mix(vec3(1), fluid_shadow(lifted, 1.0), smoothstep(0.0, 3.0 * cell, under));
    if (sunk > 0.0) {
        under = sunk / max(sun.y, 0.2);
        sunlight = SUNLIGHT * solid_shadow(lifted) * diffuse_transmittance(under * liquids.optics);
    }
    // The floor hides part of the sky from whatever is close to it.
    float clearance = abs(position.y) / tile + max(normal.y, 0.0);
    float open = 0.9 * (has(HAS_FLOOR) ? mix(0.6, 1.0, smoothstep(0.0, 1.5, clearance)) : 1.0);
    vec3 dimmed = is_submerged ? 0.25 + 0.75 * diffuse_transmittance(0.7 * under * liquids.optics) : vec3(1);
    Reflectance reflectance = reflectance_of(material, -dot(ray, normal), is_submerged);
    float alpha = material.roughness * material.roughness;
    // The haze and the gloss share one lookup of the sky, since what is far away is matt.
    vec3 seen = presence < 1.0 ? sky(haze_direction(ray), 0.2) : sky(reflect(ray, normal), 2.0 * alpha);
    vec3 color = open * dimmed * (reflectance.diffuse * ambient(normal) + reflectance.specular * seen)
        + sunlight * reflected_share(reflectance, normal, ray, sun, alpha + 0.02)
        + lamplight(reflectance, position, normal, ray, alpha);
    color = mix(seen, color, presence) + parameters.a * selection_glow(dot(ray, normal));
    result = vec4(color, finish.w > 0.0 ? IS_HELD_OUT : IS_SOLID);
    gl_FragDepth = depth;
}
#endif
