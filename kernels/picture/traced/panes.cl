// The tank's panes of glass, and the drops that cling to them. Reads the world, and writes no buffer.

#include "picture/traced/world.cl"
#include "picture/world/textures.cl"

// Drops that cling to a pane, one in each unit square at most, and shrink as it dries. z is how much of
// the ray meets one, and xy where, in radii from its middle.
INLINE float3 clinging_drop(float2 p, float wet, float blur)
{
    p.y += random_at((int3)((int)floor(p.x), 0, 5));
    float3 random = unit_float3(hash_of((int3)(convert_int2(floor(p)), 11)));
    float patches = value_noise((float3)(0.21f * p.x, 0.06f * p.y, 0)).w;
    float radius = 0.36f * wet * pown(saturated(1.6f * random.z - 0.75f + 0.5f * patches), 2);
    float2 in_square = p - floor(p);
    float2 middle = mix((float2)(radius + blur), (float2)(1 - radius - blur), random.xy);
    float2 from_middle = (in_square - middle) * (float2)(1.15f, 1);
    float cover = saturated(0.5f + (radius - length(from_middle)) / blur) * saturated(2 * radius / blur - 0.5f);
    return (float3)(from_middle / fmax(radius, 0.5f * blur), cover);
}

// The radiance from the tank's panes that a ray passes before `limit`, which also lower its weight. They are too
// thin to refract it.
INLINE float3 pass_panes(const World* world, Ray* ray, float limit)
{
    float3 size = world->params.stage.tank_size.xyz, light = 0;
    float thickness = 0.0022f * world->params.scale;
    float2 span = box_span((float3)(-ray_offset(world)), size + ray_offset(world), ray->origin, reciprocal(ray->dir));
#pragma unroll 1
    for (int i = 0; i < 2 && span.x < span.y; i++) {
        float t = i == 0 ? span.x : span.y;
        if (t <= 0 || t > limit) continue;
        float3 p = ray->origin + t * ray->dir, gaps = fmin(p, size - p);
        int axis = gaps.y <= smallest(gaps) ? 1 : gaps.x < gaps.z ? 0 : 2;
        float3 normal = (float3)(axis == 0, axis == 1, axis == 2);
        if (!((world->params.panes >> (2 * axis + (dot(normal, p - 0.5f * size) > 0))) & 1)) continue;

        float cosine = fabs(dot(ray->dir, normal));
        float width = (ray->width + t * ray->spread) / fmax(cosine, 0.3f);
        float reflected = 0.02f + 0.5f * pown(1 - cosine, 5);
        float to_edge = fmin(size.y - p.y, axis == 0 ? gaps.z : gaps.x);
        float edge = saturated(0.5f + (thickness - to_edge) / width) * fmin(2 * thickness / width, 1.0f);
        float3 glow = glass_edge_glow(world->params.stage, world->skylight);
        float3 image = sky_radiance(world->sky, to_world(world, reflection(ray->dir, normal)), ray->spread);
        light += ray->weight * mix(reflected * fmin(image, 1.5f), glow, 0.7f * edge);

        // Each drop is a lens, which shows the surroundings upside down.
        bool shows_drops = ray->depth == 0 && t < limit - ray_offset(world) * 50
            && all(p < world->params.box_max.xyz + thickness);
        float wet = shows_drops ? scalar_at(world->params.grid, world->wetness, p) : 0;
        float density = 0.9f * DETAIL / world->params.scale;
        float3 drop = wet > 0 ? clinging_drop(density * on_face(p, normal), wet, density * width) : 0;
        if (drop.z > 0) {
            float3 bent = direction(ray->dir - 0.9f * (float3)(normal.z * drop.x, drop.y, normal.x * drop.x));
            float3 seen = fmin(sky_radiance(world->sky, to_world(world, bent), 0.2f), 0.9f);
            // A drop of a cloudy liquid has its colour.
            float4 own = world->params.liquids.optics;
            float3 cloudy = diffuse_albedo(own) * (world->skylight + 0.3f * world->sunlight);
            light += ray->weight * 0.8f * drop.z * mix(cloudy, seen, native_exp(-0.5f * own.w / density));
            ray->weight *= 1 - 0.8f * drop.z;
        }
        ray->weight *= (1 - reflected) * (1 - 0.7f * edge) * (float3)(0.975f, 0.995f, 0.988f);
    }
    return light;
}
