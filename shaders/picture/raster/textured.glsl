// Makes solid.glsl draw the solid's texture. Without this, it leaves that work out.

#include "picture/world/textures.cl"

#define TEXTURE int(finish.z)
