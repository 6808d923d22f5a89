// Makes the passes after it refract between liquids, and give grains and melts their finish. A GPU pays for that
// code even where it never runs.

#define HAS_LAYERS
