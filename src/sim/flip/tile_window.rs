//! The box of tiles that a step searches for liquid, so that the rest of a large tank costs nothing. It changes no
//! result: tiles have the same order in any box.

use nalgebra::Vector3;

use super::tile_box::TileBox;
use crate::launch::Int4;

/// The tiles that a new window has around those in use. It is renewed once half of them are left.
const MARGIN: i32 = 4;
/// It is also renewed when it has this many times the tiles of a new one.
const MOST_WASTE: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub struct TileWindow {
    pub tiles: TileBox,
    pub tank: TileBox,
    /// It spans each periodic axis.
    pub is_periodic: Vector3<bool>,
}

impl TileWindow {
    pub fn least(tank: TileBox, is_periodic: Vector3<bool>) -> Self {
        let end =
            tank.end.zip_map(&is_periodic, |end, is_periodic| if is_periodic { end } else { 1 });
        Self { tiles: TileBox { end, ..tank }, tank, is_periodic }
    }

    /// It grows to hold these tiles too, and a margin round them.
    pub fn including(self, tiles: TileBox) -> Self {
        let more = tiles.padded(Vector3::repeat(MARGIN)).intersection(self.tank);
        Self { tiles: self.tiles.union(more), ..self }
    }

    /// The window for the next step. It holds all that `used` does, whose slots that step has to clear.
    pub fn following(self, used: TileBox) -> Self {
        let around = |margin| used.padded(Vector3::repeat(margin)).intersection(self.tank);
        let (needed, fresh) = (around(MARGIN / 2), around(MARGIN));
        let suits = self.tiles.union(needed) == self.tiles
            && self.tiles.count() <= MOST_WASTE * fresh.count();
        if suits || used.count() == 0 { self } else { Self { tiles: fresh, ..self } }
    }

    /// The tiles whose neighbours it has too, or that have none.
    pub fn interior(self) -> TileBox {
        let Self { tiles, tank, .. } = self;
        let inset =
            |own: Vector3<i32>, limit| own.zip_map(limit, |own, limit| i32::from(own != limit));
        TileBox {
            first: tiles.first + inset(tiles.first, &tank.first),
            end: tiles.end - inset(tiles.end, &tank.end),
        }
    }

    /// Its tiles along each axis on each of so many levels, with the number of the first in w. A last entry has
    /// no tiles, and its w is the total of all levels.
    pub fn levels(self, count: usize) -> Vec<Int4> {
        let (mut levels, mut total) = (Vec::new(), 0);
        for level in 0..count {
            let extent = self
                .tiles
                .first
                .zip_map(&self.tiles.end, |first, end| ((end - 1) >> level) - (first >> level) + 1);
            levels.push(Int4([extent.x, extent.y, extent.z, total]));
            total += extent.product();
        }
        levels.push(Int4([0, 0, 0, total]));
        levels
    }
}
