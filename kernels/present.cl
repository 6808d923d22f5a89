// The one kernel that touches OpenGL's buffers. It runs between acquire and release, once a frame,
// so everything slow has been done before it, on the solver's thread.

kernel void present(
    uint splat_vectors, global const float4* splats, global float4* gl_splats,
    uint texel_count, global const uint* texels, global uint* gl_texels,
    uint mote_slots, global const float4* motes, global const uint* mote_count,
    global float4* gl_motes, global uint* gl_command)
{
    size_t i = get_global_id(0);
    if (i < splat_vectors) gl_splats[i] = splats[i];
    if (i < texel_count) gl_texels[i] = texels[i];

    uint alive = mote_slots > 0 ? *mote_count : 0;
    if (i < mote_slots) gl_motes[i] = i < alive ? motes[i] : (float4)(0);
    // What glDrawArraysIndirect reads: vertices, instances, first vertex, first instance.
    if (i < 4) gl_command[i] = i == 0 ? alive : i == 1 ? 1 : 0;
}
