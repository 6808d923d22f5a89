// Antialiases `picture` into the final image: by averaging if it is supersampled, and otherwise by blurring along
// each edge, after FXAA (Lottes 2009).

#ifdef FRAGMENT
uniform sampler2D picture;
uniform vec4 parameters;    // xy: the size of the result
out vec4 result;

vec2 uv_at(vec2 offset) { return gl_FragCoord.xy / parameters.xy + offset / resolution; }
vec4 color_at(vec2 offset) { return textureLod(picture, uv_at(offset), 0.0); }
float luma(vec4 color) { return dot(color, vec4(0.299, 0.587, 0.114, 0.5)); }

void main() {
    vec4 a = color_at(vec2(-0.5, -0.5)), b = color_at(vec2(0.5, -0.5));
    vec4 c = color_at(vec2(-0.5, 0.5)), d = color_at(vec2(0.5, 0.5)), middle = color_at(vec2(0));
    if (parameters.x < resolution.x) {
        result = sqrt((a * a + b * b + c * c + d * d + 4.0 * middle * middle) / 8.0);
        return;
    }
    vec4 corners = vec4(luma(a), luma(b), luma(c), luma(d));
    vec2 gradient = vec2(dot(corners, vec4(-1, 1, -1, 1)), dot(corners, vec4(-1, -1, 1, 1)));
    float contrast = length(gradient);
    result = middle;
    if (contrast < 0.04) return;

    // The closer an edge is to an axis, the longer its stairs.
    vec2 along = vec2(-gradient.y, gradient.x) / contrast;
    along *= min(0.6 / (min(abs(along.x), abs(along.y)) + 0.05), 2.0);
    vec4 blurred = 0.3 * (color_at(0.4 * along) + color_at(-0.4 * along))
        + 0.2 * (color_at(1.2 * along) + color_at(-1.2 * along));
    vec4 low = min(middle, min(min(a, b), min(c, d))), high = max(middle, max(max(a, b), max(c, d)));
    result = mix(middle, clamp(blurred, low, high), smoothstep(0.04, 0.12, contrast));
}
#endif
