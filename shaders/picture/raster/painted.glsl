// Makes mesh.glsl and solid.glsl draw the colours and textures of a mesh's file.

#define PAINTED
