// The vertex stage of every pass that covers its target: one triangle.

#ifdef VERTEX
void main() {
    gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1);
}
#endif
