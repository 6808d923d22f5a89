//! An axis-aligned box of tiles.

use nalgebra::Vector3;

use crate::launch::Int4;

/// `end` is exclusive. The box is empty unless `end` exceeds `first` along every axis.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TileBox {
    pub first: Vector3<i32>,
    pub end: Vector3<i32>,
}

impl TileBox {
    /// All the tiles of a level.
    pub fn of_level(Int4([x, y, z, _]): Int4) -> Self {
        Self { first: Vector3::zeros(), end: Vector3::new(x, y, z) }
    }

    pub fn extent(self) -> Vector3<i32> {
        (self.end - self.first).sup(&Vector3::zeros())
    }

    pub fn count(self) -> usize {
        self.extent().map(|side| side as usize).product()
    }

    pub fn union(self, other: Self) -> Self {
        match (self.count(), other.count()) {
            (_, 0) => self,
            (0, _) => other,
            _ => Self { first: self.first.inf(&other.first), end: self.end.sup(&other.end) },
        }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { first: self.first.sup(&other.first), end: self.end.inf(&other.end) }
    }

    pub fn padded(self, margin: Vector3<i32>) -> Self {
        Self { first: self.first - margin, end: self.end + margin }
    }

    /// A tile's index in the box, with x running fastest, or `None` if the tile is outside.
    pub fn number_of(self, tile: Vector3<i32>) -> Option<usize> {
        let ([x, y, z], extent) = ((tile - self.first).into(), self.extent());
        (tile >= self.first && tile < self.end)
            .then(|| ((z * extent.y + y) * extent.x + x) as usize)
    }

    pub fn tile_of(self, number: usize) -> Vector3<i32> {
        let (number, [width, height, _]) = (number as i32, self.extent().into());
        self.first + Vector3::new(number % width, number / width % height, number / width / height)
    }

    /// Its first tile and its extent, for a kernel.
    pub fn arguments(self) -> [Int4; 2] {
        [self.first, self.extent()].map(|it| Int4([it.x, it.y, it.z, 0]))
    }
}
