// The depth of the solids, from the sun. It comes before mesh.glsl.

#define FROM_THE_SUN

#ifdef FRAGMENT
void main() {}
#endif
