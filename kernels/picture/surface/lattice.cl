// Regular lattices over the tank: indexing, interpolation and scattering.
// The functions read or write only the buffer that they are given.

#include "picture/world/math.cl"

// Two unit vectors that are perpendicular to `n` and to each other (Duff et al. 2017).
INLINE void tangent_basis(float3 n, float3* u, float3* v)
{
    float side = n.y < 0 ? -1.0f : 1.0f, a = -1 / (side + n.y), b = n.x * n.z * a;
    *u = (float3)(1 + side * n.x * n.x * a, -side * n.x, side * b);
    *v = (float3)(b, -n.z, side + n.z * n.z * a);
}

INLINE int index_of(int4 nodes, int3 node) { return node.x + nodes.x * (node.y + nodes.y * node.z); }

INLINE int3 node_of(int4 nodes, uint index)
{
    uint row = index / nodes.x;
    return (int3)(index - row * nodes.x, row % nodes.y, row / nodes.y);
}

// A place is in lattice coordinates, which count nodes. A position is in metres.
INLINE float3 place_of(Lattice lattice, float3 position)
{
    return (position - lattice.origin.xyz) * (1 / lattice.origin.w);
}

INLINE float3 position_of(Lattice lattice, int3 node)
{
    return lattice.origin.xyz + lattice.origin.w * convert_float3(node);
}

// Clamps a place to where it has nodes on every side. A NaN becomes the lower limit.
INLINE float3 clamp_place(int4 nodes, float3 place)
{
    return fmin(fmax(place, 0.5f), convert_float3(nodes.xyz) - 1.51f);
}

#define LERP_X(READ, index, t) mix(READ(index), READ(index + 1), t)

// Sets `result` to the trilinear interpolation of `READ(index)`.
#define TRILINEAR(result, READ, nodes, place)                                                        \
    {                                                                                                \
        float3 at_ = clamp_place(nodes, place);                                                           \
        int3 low_ = convert_int3(at_);                                                               \
        float3 t_ = at_ - convert_float3(low_);                                                      \
        int i_ = index_of(nodes, low_), y_ = (nodes).x, z_ = (nodes).x * (nodes).y;                  \
        result = mix(                                                                                \
            mix(LERP_X(READ, i_, t_.x), LERP_X(READ, i_ + y_, t_.x), t_.y),                          \
            mix(LERP_X(READ, i_ + z_, t_.x), LERP_X(READ, i_ + y_ + z_, t_.x), t_.y),                \
            t_.z);                                                                                   \
    }

// Sets `result` to the gradient, and in w the value, of the quadratic B-spline over `READ(index)`.
#define QUADRATIC(result, READ, nodes, place)                                                        \
    {                                                                                                \
        float3 at_ = clamp_place(nodes, place);                                                           \
        int3 middle_ = convert_int3(at_ + 0.5f);                                                     \
        float3 t_ = at_ - convert_float3(middle_);                                                   \
        float3 w_[3] = {0.5f * (0.5f - t_) * (0.5f - t_), 0.75f - t_ * t_, 0.5f * (0.5f + t_) * (0.5f + t_)}; \
        float3 d_[3] = {t_ - 0.5f, -2 * t_, t_ + 0.5f};                                              \
        result = 0;                                                                                  \
        _Pragma("unroll") for (int k_ = 0; k_ < 9; k_++) {                                           \
            int y_ = k_ % 3, z_ = k_ / 3, i_ = index_of(nodes, middle_ + (int3)(0, y_ - 1, z_ - 1)); \
            float a_ = READ(i_ - 1), b_ = READ(i_), c_ = READ(i_ + 1);                               \
            float row_ = w_[0].x * a_ + w_[1].x * b_ + w_[2].x * c_, both_ = w_[y_].y * w_[z_].z;    \
            result += (float4)((d_[0].x * a_ + d_[1].x * b_ + d_[2].x * c_) * both_, row_ * d_[y_].y * w_[z_].z, \
                               row_ * w_[y_].y * d_[z_].z, row_ * both_);                            \
        }                                                                                            \
    }

INLINE float trilinear_at(int4 nodes, global const float* values, float3 place)
{
    float value;
#define READ(i) values[i]
    TRILINEAR(value, READ, nodes, place)
#undef READ
    return value;
}

// Shares `amount` among the eight nodes around a place. Integers add up alike in any order.
INLINE void scatter(int4 nodes, global int* sums, float3 place, float amount)
{
    float3 at = clamp_place(nodes, place), t = at - floor(at);
    for (int corner = 0; corner < 8; corner++) {
        int3 high = (int3)(corner & 1, (corner >> 1) & 1, corner >> 2);
        float3 shares = select(1 - t, t, high != 0);
        int index = index_of(nodes, convert_int3(at) + high);
        atomic_add(sums + index, (int)(amount * shares.x * shares.y * shares.z + 0.5f));
    }
}
