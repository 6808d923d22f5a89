// The depth of the solids' far side, which tells a refracted ray inside one from a ray behind it.

#ifdef FRAGMENT
void main() { gl_FragDepth = screen_from_tank(position).z; }
#endif
