//! What the voxeliser works on.

/// Held in a SIMD register, and so fast even in a build that is hardly optimised.
pub type Vector = rapier3d::glamx::Vec3A;
pub type Triangle = [Vector; 3];
