// The uniforms and helpers that every pass shares. Positions are in the tank's frame unless a name says
// otherwise. A depth is a distance along the view axis, and textures hold it divided by `far`.

#include "picture/world/math.cl"

// The same layout as `Uniforms` in src/picture/gl/uniforms.rs.
layout(std140) uniform Frame {
    mat4 view_from_tank;
    mat4 tank_from_view;
    mat4 world_from_tank;
    mat4 light_from_tank;   // to the unit cube, with z along the sun's rays
    mat4 tank_from_light;
    Stage stage;            // src/picture/world/layout.rs declares these
    Film film;
    Liquids liquids;
    WaterGrid water;
    LampLight lamps[MAX_LAMPS];
    vec4 ambient_cube[6];   // the sky's light on a surface that faces -x, +x, -y and so on, in the world's frame
    vec2 lens;              // tangents of half the field of view
    vec2 resolution;
    vec3 eye;
    float far;
    vec3 sun;               // towards it
    float spacing;          // of the particles
    vec3 tank_size;
    float cell;             // of the volume
    vec3 box_min;           // the box is the tank less what is cut away
    float time;
    vec3 box_max;
    float unused;
    float lens_shift;       // to the right, in half widths of the picture
    float tile;             // the side of one on the floor
    float foam_radius;      // of a diffuse particle of size one
    float light_depth;      // the length of that unit cube along the sun's rays
    int march_steps;        // of a refracted ray
    int light_steps;        // of a ray of sunlight
    int filter_taps;        // on each side of a pixel
    int features;           // the HAS_ bits
    vec3 floor_min;         // the slab under the tank
    float focus;            // the target's depth, at which parallel rays show as much as the lens would
    vec3 floor_max;
    int lamp_count;
    vec4 solids_min;        // no ray meets a solid outside this box
    vec4 solids_max;
};

const int HAS_SOLIDS = 1, HAS_FLOOR = 2, HAS_SURFACE = 4, HAS_FOAM = 8, HAS_FINE_DETAIL = 16;
const int HAS_PARALLEL_RAYS = 32, HAS_TRANSPARENT_BACKGROUND = 64, HAS_POCKETS = 128, HAS_PANES = 256;
const float EMPTY_DEPTH = 0.99999;              // a stored depth from here on is empty
const vec4 CLIPPED = vec4(2, 2, 2, 1);

bool has(int feature) { return (features & feature) != 0; }

// What a length across the view is divided by, at a depth.
float divisor(float depth) { return has(HAS_PARALLEL_RAYS) ? focus : depth; }

vec2 slope_at(vec2 pixel) { return (2.0 * pixel / resolution - 1.0 - vec2(lens_shift, 0)) * lens; }

// The ray through a point of the picture, in the view's frame, scaled to a depth of one; and where it starts.
vec3 view_ray(vec2 pixel) { return vec3(has(HAS_PARALLEL_RAYS) ? vec2(0) : slope_at(pixel), -1); }
vec3 view_origin(vec2 pixel) { return vec3(has(HAS_PARALLEL_RAYS) ? focus * slope_at(pixel) : vec2(0), 0); }
vec3 eye_of(vec2 pixel) { return eye + mat3(tank_from_view) * view_origin(pixel); }

vec4 clip_from_view(vec3 p) {
    float near = 1e-4 * stage.tank_size.w, w = divisor(-p.z);
    float z = has(HAS_PARALLEL_RAYS) ? w * (-2.0 * p.z / far - 1.0) : w - 2.0 * near;
    return vec4(p.xy / lens + vec2(lens_shift * w, 0), z, w);
}

// Texture coordinates and stored depth.
vec3 screen_from_tank(vec3 p) {
    vec3 seen = (view_from_tank * vec4(p, 1)).xyz;
    vec4 clip = clip_from_view(seen);
    return vec3(0.5 + 0.5 * clip.xy / clip.w, -seen.z / far);
}

// The width of a pixel at a depth.
float pixel_size(float depth) { return 2.0 * lens.y * divisor(depth) / resolution.y; }

// Where a ray enters and leaves a box. It misses if the first is the larger.
vec2 span_within(vec3 low, vec3 high, vec3 origin, vec3 ray) {
    vec3 inverse_ray = 1.0 / mix(ray, vec3(1e-9), lessThan(abs(ray), vec3(1e-9)));
    vec3 a = (low - origin) * inverse_ray, b = (high - origin) * inverse_ray;
    return vec2(largest(min(a, b)), smallest(max(a, b)));
}

vec2 box_span(vec3 origin, vec3 ray) { return span_within(box_min, box_max, origin, ray); }

// The outward normal of the face through which a ray enters the box at `p`.
vec3 entry_face(vec3 p, vec3 ray) {
    vec3 gap = abs(p - mix(box_max, box_min, step(0.0, ray)));
    return -normalize((2.0 * step(0.0, ray) - 1.0) * step(gap, vec3(smallest(gap))));
}
