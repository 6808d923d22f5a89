// Follows a ray through the liquid, for liquid.glsl. Reads the volume, and the solids' colour and depths.

#ifdef FRAGMENT
uniform sampler2D solid_back;   // the depth of the solids' far side

const float CRITICAL_COSINE = 0.661;
const float BUBBLE_FILL = 0.6;      // over a half, since the volume blurs a small bubble
const float CLEAR_DEPTH = 0.1;      // a stretch with less optical depth of scattering counts as clear
const float BEND_KEPT = 0.45;       // the share of the refraction that a ray keeps after it leaves by the free surface

// How far a point lies behind the solid that the picture shows in its place.
float behind_solid(vec3 at) { return at.z - textureLod(solid_depth, at.xy, 0.0).r; }

// Where a ray enters and leaves the box that the solids are in. If it misses, no stretch lies between the two.
vec2 solids_span(vec3 origin, vec3 ray) {
    vec2 span = span_within(solids_min.xyz, solids_max.xyz, origin, ray);
    return has(HAS_SOLIDS) && span.x <= span.y ? span : vec2(1e9, -1e9);
}

// Whether a stretch of a ray ends in a solid. If so, its colour.
bool hits_solid(vec3 from, vec3 to, out vec4 color) {
    vec3 b = screen_from_tank(to);
    color = vec4(0);
    if (behind_solid(b) < 0.0) return false;
    vec3 a = screen_from_tank(from);
    // The ground has no far side.
    float back = textureLod(solid_back, b.xy, 0.0).r;
    if (back > 0.0 && a.z > back + spacing / far) return false;
    // Far behind a solid's face, the far side may be that of another, which it hides.
    if (a.z > textureLod(solid_depth, b.xy, 0.0).r + 2.5 * tile / far) return false;
    for (int i = 0; i < 4; i++) {
        vec3 middle = 0.5 * (a + b);
        if (behind_solid(middle) < 0.0) a = middle; else b = middle;
    }
    // Beyond its border the picture is mirrored, since clamping would draw streaks.
    vec2 mirrored = 1.0 - abs(1.0 - abs(b.xy));
    color = texelFetch(solid_color, ivec2(clamp(mirrored * resolution, vec2(0), resolution - 1.0)), 0);
    return true;
}

struct Path {
    Attenuation attenuation;
    float thickness;    // of the liquid along it
    float settled;      // how much of that `attenuation` accounts for
    vec4 unsettled;     // the optical depth of the rest, in a mixture
    vec3 end, heading;
    vec4 solid;         // the pixel of `solid_color` that it ends in, or zero
    bool is_submerged;  // whether it ends in the liquid
};

void settle(inout Path path) {
    float stretch = path.thickness - path.settled;
#ifdef IS_MIXTURE
    vec4 optics = path.unsettled / max(stretch, 1e-6 * spacing);
#else
    vec4 optics = liquids.optics;
#endif
    path.attenuation = attenuated(path.attenuation, optics, liquids.haze, path.settled, stretch);
    path.settled = path.thickness;
    path.unsettled = vec4(0);
}

// Adds a stride of the path, of which the liquid fills the share `fill`.
void advance(inout Path path, float stride, float fill) {
#ifdef IS_MIXTURE
    vec3 quarter = 0.25 * stride * path.heading;
    vec4 depth = 0.5 * fill * stride * (optics_at(path.end + quarter) + optics_at(path.end + 3.0 * quarter));
    // Absorption adds up in any order, so strides are settled one by one only where they scatter.
    if (path.unsettled.a + depth.a > CLEAR_DEPTH) settle(path);
    path.unsettled += depth;
#endif
    path.thickness += fill * stride;
    path.end += stride * path.heading;
}

// Adds a length of the liquid that is where the path ends, and leaves the end there.
void thicken(inout Path path, float extra) {
    path.unsettled += extra * optics_at(path.end);
    path.thickness += extra;
}

// A blob is a lens, whose far side refracts the ray again, or mirrors it (after Wyman 2005). The volume has that side's
// normal only if the blob is a few cells `across`.
void bend_at_far_side(inout Path path, vec3 exit, vec3 bent, float index, float across) {
    vec3 to_walls = min(exit - box_min, box_max - exit);
    float trust = smoothstep(1.5, 3.0, across / cell) * smoothstep(1.0, 2.0, smallest(to_walls) / cell);
    if (path.is_submerged || path.solid.a > 0.0 || trust == 0.0) return;
    vec3 slope = fill_slope(exit), normal = direction(slope + 1e-6 * bent);
    trust *= smoothstep(0.2, 0.4, length(slope));
    vec4 onward = refraction(bent, -normal, index);
    path.heading = normalize(mix(path.heading, onward.w < 1.0 ? onward.xyz : reflect(bent, normal), trust));
    path.end = mix(path.end, exit, trust);
}

// The ray that enters at `p` is marched through the volume in growing strides, and straightens as it leaves the first
// body of liquid. The sea is taken to be deep.
Path refracted(vec3 p, vec3 ray, vec3 bent, float index, bool by_wall) {
    bool is_open = has_open_water(water);
    vec3 wider = is_open ? vec3(1e9, stage.surroundings == SEA ? 1e9 : 0.0, 1e9) : vec3(0);
    vec3 low = box_min - wider, high = box_max + wider * vec3(1, 0, 1), straightened = mix(ray, bent, BEND_KEPT);
    Path path = Path(unattenuated(), 0.0, 0.0, vec4(0), clamp(p, low, high), bent, vec4(0), true);
    // A sheet or a drop is thinner than the volume can show.
    thicken(path, 0.5 * spacing);
    float steps = float(march_steps), stride = 0.6 * cell, inside = 1.0, before = 0.0;
    float growth = max(2.0 * (0.8 * stage.tank_size.w / steps - stride) / steps, 0.0);
    float to_wall = span_within(low, high, path.end, bent).y;
    vec2 to_solids = solids_span(path.end, bent);
    vec3 exit = p;
    for (int i = 0; i < march_steps; i++) {
        float h = clamp(to_wall, 0.0, stride);
        vec3 middle = path.end + 0.5 * h * path.heading;
        vec4 here = fluid_at(middle);
        if (is_open && (inset_in(water, middle.xz) < 0.0 || middle.y < cell)) here.a = inside;
        bool is_blocked = to_solids.x < h && to_solids.y > 0.0
            && hits_solid(path.end, path.end + h * path.heading, path.solid);
        // From inside, the free surface is a mirror at a shallow angle, as in an aquarium.
        if (by_wall && before > 0.8 && here.a < 0.5 && bent.y > 0.0 && bent.y < CRITICAL_COSINE) {
            bent.y = -bent.y;
            straightened.y = -straightened.y;
            path.heading = bent;
            to_wall = span_within(low, high, path.end, bent).y;
            to_solids = solids_span(path.end, bent);
            continue;
        }
        advance(path, h, here.a);
        // A ray leaves about where it would if all that it has passed were solid liquid.
        exit += inside * here.a * h * bent;
        to_wall -= h;
        to_solids -= h;
        bool turns = h < stride || (here.a < 0.4 && inside > 0.0);
        inside = min(inside, smoothstep(0.05, 0.4, here.a));
        before = here.a;
        if (is_blocked) break;
#ifdef HAS_LAYERS
        float next = index_of(here);
        if (next != index && here.a > 0.7) {
            vec3 shift = vec3(cell, 0, 0);
            vec3 across = vec3(fluid_at(middle + shift).r, fluid_at(middle + shift.yxy).r,
                fluid_at(middle + shift.yyx).r) - here.r;
            across = direction(across + 1e-4 * (next - index) * bent);
            vec4 onward = refraction(bent, faceforward(across, bent, across), index / next);
            bent = onward.w < 1.0 ? onward.xyz : reflect(bent, across);
            index = next;
            turns = true;
        }
#endif
        if (h < stride) {
            vec3 wall = entry_face(path.end, -path.heading);
            if (wall.y != 0.0 || inside < 0.5) break;
            vec4 outward = refraction(path.heading, -wall, index);
            if (outward.w < 1.0) {
                path.heading = outward.xyz;
                inside = 0.0;
                break;
            }
            bent = reflect(bent, wall);
            straightened = reflect(straightened, wall);
        }
        if (turns) {
            path.heading = normalize(mix(straightened, bent, inside));
            to_wall = span_within(low, high, path.end, path.heading).y;
            to_solids = solids_span(path.end, path.heading);
        }
        stride += growth;
    }
    path.is_submerged = inside > 0.5;
    bend_at_far_side(path, exit, bent, index, distance(p, exit));
    if (path.solid.a == 0.0 && stage.surroundings == LAND) {
        // The bed that it meets is hidden from the camera, or outside the picture.
        path.solid = vec4(0.04 * (SKYLIGHT + 0.5 * SUNLIGHT), IS_SOLID);
        path.thickness = min(path.thickness, path.settled + tile);
    } else if (path.solid.a == 0.0 && is_open && path.is_submerged) {
#ifdef IS_MIXTURE
        settle(path);
#endif
        thicken(path, 100.0 * stage.tank_size.w);
    }
    settle(path);
    return path;
}

// Where a ray in the liquid meets a bubble: air with more liquid both behind it and above it.
bool hits_bubble(inout vec3 p, vec3 ray) {
    float reach = box_span(p, ray).y, stride = max(cell, reach / float(2 * march_steps));
    float before = 0.0, entry = -1.0;
    for (float t = 0.5 * cell; t < reach; t += stride) {
        float fill = fluid_at(p + t * ray).a;
        bool enters_air = entry < 0.0 && before > BUBBLE_FILL && fill <= BUBBLE_FILL;
        if (enters_air) entry = t - stride * (BUBBLE_FILL - fill) / (before - fill);
        if (entry >= 0.0 && fill > BUBBLE_FILL) {
            vec3 middle = p + 0.5 * (entry + t) * ray;
            vec3 up = transpose(mat3(world_from_tank))[1];
            p += entry * ray;
            for (float height = cell; height < 0.25 * tank_size.y; height *= 1.5) {
                if (fluid_at(middle + height * up).a > BUBBLE_FILL) return true;
            }
            return false;
        }
        before = fill;
    }
    return false;
}
#endif
