// The one kernel that touches OpenGL's buffers. It runs between acquire and release, once a frame,
// so everything slow has been done before it, on the solver's thread.

kernel void hand_over(
    uint splat_count, global const Splat* splats, global Splat* gl_splats,
    uint texel_count, global const uint* texels, global uint* gl_texels,
    uint diffuse_slots, global const float4* diffuse, global const uint* diffuse_count,
    global float4* gl_diffuse, global uint* gl_command)
{
    size_t i = get_global_id(0);
    if (i < splat_count) gl_splats[i] = splats[i];
    if (i < texel_count) gl_texels[i] = texels[i];

    uint alive = diffuse_slots > 0 ? *diffuse_count : 0;
    if (i < diffuse_slots) gl_diffuse[i] = i < alive ? diffuse[i] : (float4)(0);
    // What glDrawArraysIndirect reads: vertices, instances, first vertex, first instance.
    if (i < COMMAND_WORDS) gl_command[i] = i == 0 ? alive : i == 1 ? 1 : 0;
}
