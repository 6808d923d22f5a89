// The fluid's push on bodies. Each body has six sums: the linear and the angular impulse that it
// has taken since the host last moved it. The pressure solve sees the body answer these at every
// iteration; if it answered only once a step, a body lighter than water would shake itself apart.

INLINE void push_body(global const Solid* solids, global Sum* impulses, int body, float3 point, float3 impulse) {
    global Sum* sums = impulses + 6 * body;
    float3 angular = cross(point - solids[body].centre.xyz, impulse);
    add_to_sum(sums + 0, impulse.x);
    add_to_sum(sums + 1, impulse.y);
    add_to_sum(sums + 2, impulse.z);
    add_to_sum(sums + 3, angular.x);
    add_to_sum(sums + 4, angular.y);
    add_to_sum(sums + 5, angular.z);
}

INLINE float3 three_sums(global const Sum* sums) {
    return (float3)(value_of(sums[0]), value_of(sums[1]), value_of(sums[2]));
}

// How these impulses change the body's velocity at a point.
INLINE float3 body_response(global const Solid* body, float3 point, float3 linear, float3 angular) {
    float3 spin = (float3)(dot(body->inverse_inertia_x.xyz, angular), dot(body->inverse_inertia_y.xyz, angular),
                           dot(body->inverse_inertia_z.xyz, angular));
    return body->inverse_mass * linear + cross(spin, point - body->centre.xyz);
}

// How fast the nearest body has come to give way along `contact`, a `Walls.body`.
INLINE float body_retreat(global const Solid* solids, global const Sum* impulses, float4 contact, float3 point) {
    if (contact.w < 0.0f) return 0.0f;
    global const Sum* sums = impulses + 6 * (int)contact.w;
    return dot(contact.xyz, body_response(solids + (int)contact.w, point, three_sums(sums), three_sums(sums + 3)));
}

// How much the body gives way to a unit of pressure, supposing a whole side of it pushes alike.
INLINE float body_compliance(global const Solid* solids, float4 contact, float3 point) {
    if (contact.w < 0.0f) return 0.0f;
    global const Solid* body = solids + (int)contact.w;
    float3 angular = cross(point - body->centre.xyz, contact.xyz);
    return body->side_area * dot(contact.xyz, body_response(body, point, contact.xyz, angular));
}
