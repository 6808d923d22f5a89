// The light of lamps.

#include "picture/world/math.cl"

STRUCT(Incident) {
    float3 to_lamp;
    float distance;
    float3 light;       // the radiance of a white diffuse surface that faces it
    float spread;       // its angular radius
};

// The share of a lamp's intensity that leaves in a direction.
INLINE float beam(LampLight lamp, float3 outwards)
{
    float cosine = dot(outwards, lamp.axis.xyz), edge = lamp.axis.w;
    if (lamp.position.w == AREA_LAMP) return fmax(cosine, 0.0f);
    return lamp.position.w == SPOT_LAMP ? ease(edge, mix(edge, 1.0f, 0.3f), cosine) : 1.0f;
}

// The light at `p` from one point of a lamp. `on_lamp` runs from -1 to 1.
INLINE Incident lamp_light(LampLight lamp, float3 p, float2 on_lamp)
{
    Incident incident;
    float3 way = lamp.position.xyz + on_lamp.x * lamp.across.xyz + on_lamp.y * lamp.along.xyz - p;
    float radius = lamp.intensity.w, square = dot(way, way) + 0.5f * radius * radius;
    incident.to_lamp = direction(way);
    incident.distance = norm(way);
    incident.light = lamp.intensity.xyz * beam(lamp, -incident.to_lamp) / (M_PI_F * square);
    incident.spread = radius / native_sqrt(square);
    return incident;
}

// The radiance of a lamp along a reflected ray, whose cone has the angle `spread`, if it is nearer than `limit`.
INLINE float3 lamp_radiance(LampLight lamp, float3 origin, float3 ray, float spread, float limit)
{
    Incident incident = lamp_light(lamp, origin, vec2(0));
    if (incident.distance > limit) return vec3(0);
    if (lamp.position.w != AREA_LAMP) {
        float3 apart = ray - incident.to_lamp;
        float square = incident.spread * incident.spread + spread * spread;
        return incident.light * native_exp(-dot(apart, apart) / square) / square;
    }
    float t = dot(lamp.position.xyz - origin, lamp.axis.xyz) / fmin(dot(ray, lamp.axis.xyz), -1e-6f);
    float3 met = origin + t * ray - lamp.position.xyz;
    float2 sides = vec2(norm(lamp.across.xyz), norm(lamp.along.xyz));
    float2 at = fabs(vec2(dot(met, lamp.across.xyz), dot(met, lamp.along.xyz))) / sides;
    float blur = t * spread + 0.05f * fmin(sides.x, sides.y);
    float2 cover = clamp(fmin(0.5f * (sides + blur - at), sides) / blur, 0.0f, 1.0f);
    return t > 0 ? lamp.intensity.xyz * cover.x * cover.y / (4 * sides.x * sides.y) : vec3(0);
}
