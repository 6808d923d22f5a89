// The vertex stage of every pass that covers its target: one triangle, at the depth that the model moves it to.

#ifdef VERTEX
uniform mat4 tank_from_model;

void main() {
    gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 2.0 * tank_from_model[3].z - 1.0, 1);
}
#endif
