// Intersects rays with the solids as they are drawn: analytic shapes and triangles, in two levels of bounding volume
// hierarchies. Reads the buffers in BODIES, and writes none.

#include "picture/surface/lattice.cl"

#define T_MAX 1e30f       // stands for an infinite distance, such as that of a miss

#define BODIES \
    uint body_count, global const Body* restrict bodies, global const Node* restrict body_nodes, \
    global const Node* restrict mesh_nodes, global const float4* restrict corners, global const uint* restrict paint_texels
#define GATHER_BODIES (Bodies){body_count, bodies, body_nodes, mesh_nodes, corners, paint_texels}

typedef struct {
    uint count;
    global const Body* list;
    global const Node* nodes;
    global const Node* mesh_nodes;
    global const float4* corners;   // three to a triangle, each with a packed normal in w
    global const uint* paint_texels;
} Bodies;

typedef struct {
    float t;
    int body, triangle;
} Hit;

INLINE float3 rotated(float4 q, float3 v) { return v + 2 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }
INLINE float3 unrotated(float4 q, float3 v) { return rotated((float4)(-q.xyz, q.w), v); }
INLINE float3 reciprocal(float3 ray) { return 1 / select(ray, (float3)(1e-12f), fabs(ray) < 1e-12f); }

// Where a ray enters and leaves a box. It misses if the first is the larger.
INLINE float2 box_span(float3 low, float3 high, float3 origin, float3 inverse_ray)
{
    float3 a = (low - origin) * inverse_ray, b = (high - origin) * inverse_ray;
    return (float2)(largest(fmin(a, b)), smallest(fmax(a, b)));
}

// The same for a ball about the origin.
INLINE float2 sphere_span(float radius, float3 origin, float3 ray)
{
    float square = fmax(dot(ray, ray), 1e-20f), nearest = -dot(origin, ray) / square;
    float3 beside = origin + nearest * ray;
    float depth = radius * radius - dot(beside, beside);
    return depth < 0 ? (float2)(T_MAX, -T_MAX) : nearest + (float2)(-1, 1) * sqrt(depth / square);
}

INLINE float2 shape_span(int shape, float3 size, float3 origin, float3 ray)
{
    float2 box = box_span(-size, size, origin, reciprocal(ray));
    if (shape == BOX) return box;
    float3 mask = (float3)(1, shape == SPHERE ? 1 : 0, 1);
    float2 ball = sphere_span(size.x, mask * origin, mask * ray);
    return (float2)(fmax(box.x, ball.x), fmin(box.y, ball.y));
}

// The distance to a triangle, and the weights of its second and third corners (Möller and Trumbore 1997).
INLINE float3 intersect_triangle(global const float4* corners, float3 origin, float3 ray)
{
    float3 a = corners[0].xyz, ab = corners[1].xyz - a, ac = corners[2].xyz - a;
    float3 p = cross(ray, ac), q = cross(origin - a, ab);
    return (float3)(dot(ac, q), dot(origin - a, p), dot(ray, q)) * (1 / dot(ab, p));
}

INLINE float node_entry(global const Node* node, float3 origin, float3 inverse_ray, float limit)
{
    float2 span = box_span(node->low.xyz, node->high.xyz, origin, inverse_ray);
    return fmax(span.x, 0.0f) <= fmin(span.y * 1.000001f, limit) ? span.x : T_MAX;
}

// Runs `LEAF` for each `item` in a leaf that the ray meets before `limit`, the nearer child first, until `is_done`.
#define TRAVERSE(nodes, item, origin, ray, limit, is_done, LEAF)                                 \
    {                                                                                            \
        float3 inverse_ = reciprocal(ray);                                                       \
        int stack_[TREE_DEPTH], waiting_ = 0, at_ = node_entry(nodes, origin, inverse_, limit) < T_MAX ? 0 : -1; \
        while (at_ >= 0 && !(is_done)) {                                                         \
            int link_ = as_int((nodes)[at_].low.w), count_ = as_int((nodes)[at_].high.w), next_ = -1; \
            if (count_ == 0) {                                                                   \
                float left_ = node_entry(nodes + at_ + 1, origin, inverse_, limit);                \
                float right_ = node_entry(nodes + link_, origin, inverse_, limit);                 \
                if (fmin(left_, right_) < T_MAX) next_ = left_ <= right_ ? at_ + 1 : link_;    \
                if (fmax(left_, right_) < T_MAX) stack_[waiting_++] = left_ <= right_ ? link_ : at_ + 1; \
            }                                                                                    \
            for (int item = link_; item < link_ + count_; item++) LEAF                           \
            at_ = next_ >= 0 ? next_ : waiting_ > 0 ? stack_[--waiting_] : -1;                   \
        }                                                                                        \
    }

// Brings `hit` nearer if the ray meets this body, from outside or from inside.
INLINE void intersect_body(const Bodies* bodies, int index, float3 from, float3 along, bool any_hit, Hit* hit)
{
    global const Body* body = bodies->list + index;
    float3 origin = unrotated(body->rotation, from - body->position.xyz), ray = unrotated(body->rotation, along);
    if (body->shape != MESH) {
        float2 span = shape_span(body->shape, body->size.xyz, origin, ray);
        float t = span.x > 0 ? span.x : span.y;
        if (span.x <= span.y && t > 0 && t < hit->t) *hit = (Hit){t, index, 0};
        return;
    }
    global const Node* nodes = bodies->mesh_nodes + body->first_node;
    TRAVERSE(nodes, triangle, origin, ray, hit->t, any_hit && hit->body >= 0, {
        float3 met = intersect_triangle(bodies->corners + 3 * triangle, origin, ray);
        if (met.x > 0 && met.x < hit->t && fmin(met.y, met.z) >= -1e-5f && met.y + met.z <= 1.00001f) {
            hit->t = met.x;
            hit->body = index;
            hit->triangle = triangle;
        }
    })
}

// A body before `limit` that has none of the `ignored` flags. If there is none, `body` is −1.
INLINE Hit traverse_bodies(const Bodies* bodies, float3 origin, float3 ray, float limit, int ignored, bool any_hit)
{
    Hit hit = {limit, -1, 0};
    if (bodies->count > 0) {
        TRAVERSE(bodies->nodes, index, origin, ray, hit.t, any_hit && hit.body >= 0, {
            if (!(bodies->list[index].flags & ignored)) intersect_body(bodies, index, origin, ray, any_hit, &hit);
        })
    }
    return hit;
}

// The closest hit.
INLINE Hit intersect_bodies(const Bodies* bodies, float3 origin, float3 ray, float limit, int ignored)
{
    return traverse_bodies(bodies, origin, ray, limit, ignored, false);
}

// Any hit on a body that casts a shadow.
INLINE Hit find_occluder(const Bodies* bodies, float3 origin, float3 ray, float limit)
{
    return traverse_bodies(bodies, origin, ray, limit, THIN | CLEAR, true);
}

// Ten bits for each component, in a float's place.
INLINE float pack_normal(float3 normal)
{
    uint3 bits = convert_uint3(511 * normal + 511.5f);
    return as_float(bits.x | bits.y << 10 | bits.z << 20 | 1u << 30);
}

INLINE float3 unpack_normal(float bits)
{
    return convert_float3(((uint3)(as_uint(bits)) >> (uint3)(0, 10, 20)) & 1023) - 511;
}

// Returns the outward geometric normal at a hit, and sets the normal to shade with.
INLINE float3 normal_at(const Bodies* bodies, Hit hit, float3 from, float3 along, float3* shading_normal)
{
    global const Body* body = bodies->list + hit.body;
    float3 origin = unrotated(body->rotation, from - body->position.xyz), ray = unrotated(body->rotation, along);
    float3 p = origin + hit.t * ray;
    float3 size = body->size.xyz;
    float3 face_normal = p, curved = p;
    if (body->shape == MESH) {
        global const float4* corners = bodies->corners + 3 * hit.triangle;
        float3 met = intersect_triangle(corners, origin, ray);
        face_normal = cross(direction(corners[1].xyz - corners[0].xyz), direction(corners[2].xyz - corners[0].xyz));
        curved = (1 - met.y - met.z) * unpack_normal(corners[0].w) + met.y * unpack_normal(corners[1].w)
            + met.z * unpack_normal(corners[2].w);
    } else if (body->shape != SPHERE) {
        // The shading normal is bevelled, since perfectly sharp edges catch no highlight and look artificial.
        float bevel = 0.05f * smallest(size);
        float3 beyond = fabs(p) - size, outwards = sign(p);
        if (body->shape == CYLINDER) {
            float3 radial = (float3)(p.x, 0, p.z);
            beyond.xz = norm(radial) - size.x;
            outwards.xz = direction(radial).xz;
        }
        face_normal = select((float3)(0), outwards, beyond >= largest(beyond));
        curved = outwards * fmax(beyond + bevel, 0.0f) + 1e-3f * bevel * face_normal;
        curved /= bevel;
    }
    *shading_normal = rotated(body->rotation, direction(curved));
    return rotated(body->rotation, direction(face_normal));
}
