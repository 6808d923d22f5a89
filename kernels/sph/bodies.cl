// The pressure solve sees a body answer its impulses at every iteration. If it answered only once a
// step, a body lighter than water would shake itself apart.
//
// These functions read `solids` and `impulses`, and write nothing.

#include "solids/bodies.cl"

// How fast the impulses so far make the nearest body recede along `contact`, which is a `Walls.body`.
INLINE float body_recession(global const Solid* solids, global const Sum* impulses, float4 contact, float3 point) {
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
