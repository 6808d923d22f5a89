// Rays against the solids as they are drawn: analytic shapes and triangles, in two levels of
// bounding volume hierarchies.

#include "surface/lattice.cl"

#define NOWHERE 1e30f

#define BODIES \
    uint body_count, global const Body* restrict bodies, global const Node* restrict body_nodes, \
    global const Node* restrict mesh_nodes, global const float4* restrict corners
#define GATHER_BODIES (Bodies){body_count, bodies, body_nodes, mesh_nodes, corners}

typedef struct {
    uint count;
    global const Body* list;
    global const Node* nodes;
    global const Node* mesh_nodes;
    global const float4* corners;   // three to a triangle, each with a packed normal in w
} Bodies;

typedef struct {
    float t;
    int body, triangle;
} Hit;

INLINE float3 turned(float4 q, float3 v) { return v + 2 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }
INLINE float3 turned_back(float4 q, float3 v) { return turned((float4)(-q.xyz, q.w), v); }
INLINE float3 reciprocal(float3 ray) { return 1 / select(ray, (float3)(1e-12f), fabs(ray) < 1e-12f); }

// Where a ray enters and leaves a box. It misses if the first is the larger.
INLINE float2 box_span(float3 low, float3 high, float3 origin, float3 inverse_ray)
{
    float3 a = (low - origin) * inverse_ray, b = (high - origin) * inverse_ray;
    return (float2)(largest(fmin(a, b)), smallest(fmax(a, b)));
}

// The same for a ball about the origin.
INLINE float2 ball_span(float radius, float3 origin, float3 ray)
{
    float square = fmax(dot(ray, ray), 1e-20f), nearest = -dot(origin, ray) / square;
    float3 beside = origin + nearest * ray;
    float depth = radius * radius - dot(beside, beside);
    return depth < 0 ? (float2)(NOWHERE, -NOWHERE) : nearest + (float2)(-1, 1) * sqrt(depth / square);
}

INLINE float2 shape_span(int shape, float3 size, float3 origin, float3 ray)
{
    float2 box = box_span(-size, size, origin, reciprocal(ray));
    if (shape == BOX) return box;
    float3 mask = (float3)(1, shape == SPHERE ? 1 : 0, 1);
    float2 ball = ball_span(size.x, mask * origin, mask * ray);
    return (float2)(fmax(box.x, ball.x), fmin(box.y, ball.y));
}

// The distance to a triangle, and the weights of its second and third corners (Möller and Trumbore 1997).
INLINE float3 meet_triangle(global const float4* corners, float3 origin, float3 ray)
{
    float3 a = corners[0].xyz, ab = corners[1].xyz - a, ac = corners[2].xyz - a;
    float3 p = cross(ray, ac), q = cross(origin - a, ab);
    return (float3)(dot(ac, q), dot(origin - a, p), dot(ray, q)) * (1 / dot(ab, p));
}

INLINE float entry_of(global const Node* node, float3 origin, float3 inverse_ray, float limit)
{
    float2 span = box_span(node->low.xyz, node->high.xyz, origin, inverse_ray);
    return fmax(span.x, 0.0f) <= fmin(span.y * 1.000001f, limit) ? span.x : NOWHERE;
}

// Runs `LEAF` for each `item` in a leaf that the ray meets before `limit`, the nearer child first, until `is_done`.
#define TRAVERSE(nodes, item, origin, ray, limit, is_done, LEAF)                                 \
    {                                                                                            \
        float3 inverse_ = reciprocal(ray);                                                       \
        int stack_[TREE_DEPTH], waiting_ = 0, at_ = entry_of(nodes, origin, inverse_, limit) < NOWHERE ? 0 : -1; \
        while (at_ >= 0 && !(is_done)) {                                                         \
            int link_ = as_int((nodes)[at_].low.w), count_ = as_int((nodes)[at_].high.w), next_ = -1; \
            if (count_ == 0) {                                                                   \
                float left_ = entry_of(nodes + at_ + 1, origin, inverse_, limit);                \
                float right_ = entry_of(nodes + link_, origin, inverse_, limit);                 \
                if (fmin(left_, right_) < NOWHERE) next_ = left_ <= right_ ? at_ + 1 : link_;    \
                if (fmax(left_, right_) < NOWHERE) stack_[waiting_++] = left_ <= right_ ? link_ : at_ + 1; \
            }                                                                                    \
            for (int item = link_; item < link_ + count_; item++) LEAF                           \
            at_ = next_ >= 0 ? next_ : waiting_ > 0 ? stack_[--waiting_] : -1;                   \
        }                                                                                        \
    }

// Brings `hit` nearer if the ray meets this body, from outside or from inside.
INLINE void meet_body(const Bodies* bodies, int index, float3 from, float3 along, bool takes_any, Hit* hit)
{
    global const Body* body = bodies->list + index;
    float3 origin = turned_back(body->rotation, from - body->position.xyz), ray = turned_back(body->rotation, along);
    if (body->shape != MESH) {
        float2 span = shape_span(body->shape, body->size.xyz, origin, ray);
        float t = span.x > 0 ? span.x : span.y;
        if (span.x <= span.y && t > 0 && t < hit->t) *hit = (Hit){t, index, 0};
        return;
    }
    global const Node* nodes = bodies->mesh_nodes + body->first_node;
    TRAVERSE(nodes, triangle, origin, ray, hit->t, takes_any && hit->body >= 0, {
        float3 met = meet_triangle(bodies->corners + 3 * triangle, origin, ray);
        if (met.x > 0 && met.x < hit->t && fmin(met.y, met.z) >= -1e-5f && met.y + met.z <= 1.00001f) {
            hit->t = met.x;
            hit->body = index;
            hit->triangle = triangle;
        }
    })
}

// A body before `limit` that has none of the `ignored` flags. If there is none, `body` is −1.
INLINE Hit search_bodies(const Bodies* bodies, float3 origin, float3 ray, float limit, int ignored, bool takes_any)
{
    Hit hit = {limit, -1, 0};
    if (bodies->count > 0) {
        TRAVERSE(bodies->nodes, index, origin, ray, hit.t, takes_any && hit.body >= 0, {
            if (!(bodies->list[index].flags & ignored)) meet_body(bodies, index, origin, ray, takes_any, &hit);
        })
    }
    return hit;
}

// The nearest.
INLINE Hit meet_bodies(const Bodies* bodies, float3 origin, float3 ray, float limit, int ignored)
{
    return search_bodies(bodies, origin, ray, limit, ignored, false);
}

// The first to be found that casts a shadow.
INLINE Hit meet_shade(const Bodies* bodies, float3 origin, float3 ray, float limit)
{
    return search_bodies(bodies, origin, ray, limit, THIN | CLEAR, true);
}

INLINE float3 unpack_normal(float bits)
{
    return convert_float3(((uint3)(as_uint(bits)) >> (uint3)(0, 10, 20)) & 1023) - 511;
}

// The outward normal at a hit, and in `smooth` the one to shade with.
INLINE float3 normal_at(const Bodies* bodies, Hit hit, float3 from, float3 along, float3* smooth)
{
    global const Body* body = bodies->list + hit.body;
    float3 origin = turned_back(body->rotation, from - body->position.xyz), ray = turned_back(body->rotation, along);
    float3 p = origin + hit.t * ray, size = body->size.xyz, flat = p, curved = p;
    if (body->shape == MESH) {
        global const float4* corners = bodies->corners + 3 * hit.triangle;
        float3 met = meet_triangle(corners, origin, ray);
        flat = cross(direction(corners[1].xyz - corners[0].xyz), direction(corners[2].xyz - corners[0].xyz));
        curved = (1 - met.y - met.z) * unpack_normal(corners[0].w) + met.y * unpack_normal(corners[1].w)
            + met.z * unpack_normal(corners[2].w);
    } else if (body->shape != SPHERE) {
        // No real edge is sharp, and the glint on a bevel is much of what makes a thing look real.
        float bevel = 0.05f * smallest(size);
        float3 beyond = fabs(p) - size, outwards = sign(p);
        if (body->shape == CYLINDER) {
            float3 radial = (float3)(p.x, 0, p.z);
            beyond.xz = norm(radial) - size.x;
            outwards.xz = direction(radial).xz;
        }
        flat = select((float3)(0), outwards, beyond >= largest(beyond));
        curved = outwards * fmax(beyond + bevel, 0.0f) + 1e-3f * bevel * flat;
        curved /= bevel;
    }
    *smooth = turned(body->rotation, direction(curved));
    return turned(body->rotation, direction(flat));
}
