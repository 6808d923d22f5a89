// One direction of the narrow-range filter (Truong and Yuksel 2018). Samples on a nearer surface
// are left out, with their mirror images; samples on a farther one are clamped.
// Reads the liquid's depth, and writes it smoothed.

#ifdef FRAGMENT
uniform sampler2D liquid_depth;
uniform vec4 parameters;    // xy: the direction, z: the radius in spacings, w: the most pixels
out float result;

const float RANGE = 2.0;    // δ, in spacings
const float CLAMP = 0.6;    // μ

float depth_at(vec2 offset) {
    return texelFetch(liquid_depth, ivec2(clamp(gl_FragCoord.xy + offset, vec2(0), resolution - 1.0)), 0).r;
}

void main() {
    float middle = depth_at(vec2(0));
    result = middle;
    if (middle >= EMPTY_DEPTH) return;

    float radius = min(parameters.z * spacing / pixel_size(middle * far), parameters.w);
    float stride = max(radius / float(filter_taps), 1.0);
    float range = max(RANGE * spacing, 3.0 * stride * pixel_size(middle * far)) / far;
    // The range follows the surface outwards on each side, so a steep slope stays one surface.
    vec2 nearest = vec2(-range), farthest = vec2(range);
    float sum = 0.0, total = 1.0;
    for (int tap = 1; tap <= filter_taps; tap++) {
        float pixels = round(float(tap) * stride), x = pixels / (radius + 1.0);
        if (x >= 1.0) break;
        vec2 offset = pixels * parameters.xy;
        vec2 pair = vec2(depth_at(offset), depth_at(-offset)) - middle;
        if (any(lessThan(pair, nearest))) continue;
        bvec2 beyond = greaterThan(pair, farthest);
        nearest = mix(min(nearest, pair - range), nearest, beyond);
        farthest = mix(max(farthest, pair + range), farthest, beyond);
        pair = mix(pair, vec2(CLAMP * spacing / far), beyond);
        float weight = (1.0 - x * x) * (1.0 - x * x);
        sum += weight * (pair.x + pair.y);
        total += 2.0 * weight;
    }
    result = middle + sum / total;
}
#endif
