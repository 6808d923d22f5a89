//! A fluid's domain: the part of its region that is inside the tank, and outside the solids and the
//! earlier fluids.

use super::flood::Flood;
use super::lattice::Lattice;
use crate::scene::{Fluid, Region, Vec3, World};
use crate::sim::geometry::{Surface, Walls};

/// A fluid's region.
pub enum Volume {
    Shape(Surface),
    Flood(Flood),
}

impl Volume {
    /// A flood fill runs on the `lattice`. `spacing` sets the resolution of a mesh's distance
    /// field.
    pub fn new(
        world: &World,
        fluid: &Fluid,
        lattice: Lattice,
        walls: &Walls,
        spacing: f64,
    ) -> Self {
        match &fluid.region {
            Region::Shape(shape) => Self::Shape(Surface::of_volume(shape, spacing)),
            Region::Fill(fill) => Self::Flood(Flood::new(*fill, lattice, &world.tank, walls)),
        }
    }

    fn distance(&self, point: Vec3, walls: &Walls) -> f64 {
        match self {
            Self::Shape(surface) => surface.distance(point),
            Self::Flood(flood) if flood.reaches(point, walls) => point.y - flood.level,
            Self::Flood(_) => f64::MAX,
        }
    }
}

#[derive(Clone, Copy)]
pub struct FluidDomain<'a> {
    pub tank: Vec3,
    pub walls: &'a Walls,
    pub own: &'a Volume,
    pub earlier: &'a [Volume],
}

impl FluidDomain<'_> {
    /// How far inside the domain a point is. Outside, the result is negative, and only roughly the
    /// distance.
    pub fn depth(&self, point: Vec3) -> f64 {
        self.bounded(-self.own.distance(point, self.walls), point)
    }

    /// A quicker `depth`, for a point that is known to belong to the domain.
    pub fn depth_within(&self, point: Vec3) -> f64 {
        match self.own {
            Volume::Shape(_) => self.depth(point),
            Volume::Flood(flood) => self.bounded(flood.level - point.y, point),
        }
    }

    /// Whether the fluid is a fill that has flooded a node next to this point.
    pub fn borders(&self, point: Vec3) -> bool {
        matches!(self.own, Volume::Flood(flood) if flood.borders(point))
    }

    /// The distance to the tank's sides, the solids and the earlier fluids.
    pub fn clearance(&self, point: Vec3) -> f64 {
        let walls = point.inf(&(self.tank - point)).min().min(self.walls.distance(point));
        self.earlier.iter().map(|volume| volume.distance(point, self.walls)).fold(walls, f64::min)
    }

    fn bounded(&self, depth: f64, point: Vec3) -> f64 {
        if depth == -f64::MAX { depth } else { depth.min(self.clearance(point)) }
    }
}
