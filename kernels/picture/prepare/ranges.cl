// Samples the particles' quantities into `values`, from which the range of the colour map is chosen.

// Speed, pressure, density and vorticity, of particles that are spread evenly over their order.
kernel void sample_values(
    uint count, uint samples, global const float4* velocities, global const float4* quantities, global float4* values)
{
    size_t slot = get_global_id(0);
    if (slot >= samples) return;
    // A fixed stride could keep to one layer of a lattice.
    ulong first = slot * (ulong)count / samples, next = (slot + 1) * (ulong)count / samples;
    size_t i = first + ((uint)slot * 0x9E3779B1u >> 8) % (uint)(next - first);
    values[slot] = (float4)(length(velocities[i].xyz), quantities[i].xyz);
}
