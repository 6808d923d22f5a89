//! What Rust and the surface's kernels share.

use crate::launch::{Float4, Int4, shared};

shared! {
    /// A voxel holds two fixed-point shorts, in which this value stands for one.
    const VOXEL_UNIT: f32 = 2048.0;
    /// The value that stands for one in the lattices' fixed-point sums.
    const SUM_UNIT: f32 = 4096.0;
    /// Voxels along a brick's side.
    const BRICK: i32 = 4;
    const MOST_CLEARANCE: u32 = 12;
    /// The neighbour lists' buckets along each axis. They wrap around.
    const BUCKETS: usize = 128;
    const TREE_DEPTH: usize = 32;
    /// With fewer voxels than this to a spacing, a lone particle is left out of the surface, and drawn as spray.
    const FINEST_DROP: f32 = 1.5;

    // A body's shape.
    const BOX: i32 = 0;
    const SPHERE: i32 = 1;
    const CYLINDER: i32 = 2;
    const MESH: i32 = 3;

    // Its flags.
    /// The liquid passes through it.
    const NO_OBSTACLE: i32 = 1;
    const TERRAIN: i32 = 2;
    /// Glass that is too thin to bend light or cast a shadow.
    const THIN: i32 = 4;
    /// Glass that bends light and casts caustics.
    const CLEAR: i32 = 8;
    const SELECTED: i32 = 16;
    /// The pointer goes through it.
    const SCENERY: i32 = 32;
    const FLOOR: i32 = 64;
    /// The picture is transparent where it is.
    const HOLDOUT: i32 = 128;
    /// It only shows where something is.
    const MARKER: i32 = 256;
    /// The land around the terrain.
    const DISTANT: i32 = 512;
    ---
    struct Lattice {
        /// Along each axis, and in w their number.
        nodes: Int4,
        /// The first node, and in w the distance between two.
        origin: Float4,
    }

    /// A box in a tree. An inner node's first child follows it.
    struct Node {
        /// The bits of w: its second child, or a leaf's first item.
        low: Float4,
        /// The bits of w: how many items it has, which is none in an inner node.
        high: Float4,
    }

    struct Body {
        position: Float4,
        rotation: Float4,
        /// Half of each side, and in w the thickness of its shell if it is hollow.
        size: Float4,
        /// Linear, with the roughness in w.
        color: Float4,
        metal: f32,
        glass: f32,
        shape: i32,
        flags: i32,
        texture: i32,
        first_node: i32,
        /// How far its paints are after its corners, or 0 if it has one colour.
        paint_offset: i32,
        first_texel: i32,
        texture_side: i32,
        spare: i32,
        unused: crate::launch::Float2,
    }
}
