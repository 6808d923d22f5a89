// The ledger of one step: what the liquid lost to each party, and by what cause. src/sim/ledger has the rest.
//
// These functions add to `ledger`, which has a line for each party and cause. A line is eight sums: momentum,
// angular momentum about the tank's origin, volume and kinetic energy.

#include "solids/bodies.cl"

// Work groups take turns over several copies of a line, so that fewer wait for one address.
INLINE global Sum* line_of(global Sum* ledger, int party, int cause) {
    return ledger + ((party * CAUSES + cause) * LEDGER_COPIES + get_group_id(0) % LEDGER_COPIES) * LINE_SUMS;
}

INLINE void enter_push(global Sum* ledger, int party, int cause, float3 point, float3 impulse) {
    add_load(line_of(ledger, party, cause), point, LEDGER_SCALE * impulse);
}

// The party that is the tank's side along an axis, the low one if `sign` is negative.
INLINE int wall_party(int axis, float sign) {
    return 2 * axis + (sign > 0.0f);
}

// The same for a vector along one axis, out of the tank.
INLINE int wall_facing(float3 outwards) {
    return wall_party(outwards.x != 0.0f ? 0 : outwards.y != 0.0f ? 1 : 2, outwards.x + outwards.y + outwards.z);
}
