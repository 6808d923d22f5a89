// Makes solid.glsl draw only rock and turf, which spares it the other textures' work.

#include "picture/world/textures.cl"

#define TEXTURE TERRAIN_SOIL
