//! The particles sorted into buckets, for the kernels that sum over neighbours.

use anyhow::Result;

use super::buffers::reserve;
use crate::compute::{Buffer, Context, Queue};
use crate::launch::{Int4, PrefixSum, arguments};
use crate::scene::Vec3;

arguments! {
    /// The kernels' `NEIGHBOURS`.
    Neighbours { plane: u32, starts: [u32], sorted: [f32] }
}

/// The planes of `sorted`, and how far past a plane's last particle a search may read.
const PLANES: usize = 6;
const OVERRUN: usize = 8;
const MAX_BUCKETS: i32 = 1 << 21;
/// With this many rows along an axis, a search never meets the same one twice.
const MIN_ROWS: i32 = 4;

/// The buckets along each axis of a tank, and in w their number.
pub fn buckets_over(size: Vec3, spacing: f64) -> Int4 {
    let most = f64::from(MAX_BUCKETS / MIN_ROWS.pow(2));
    let [x, y, z] = size.map(|side| (side / (2.0 * spacing) + 1.0).min(most) as u32).into();
    let mut rows = [y, z].map(|count| (count.next_power_of_two() as i32).max(MIN_ROWS));
    while i64::from(x) * i64::from(rows[0]) * i64::from(rows[1]) > MAX_BUCKETS.into() {
        rows[usize::from(rows[1] > rows[0])] /= 2;
    }
    Int4([x as i32, rows[0], rows[1], x as i32 * rows[0] * rows[1]])
}

pub struct Buckets {
    /// Each bucket's count, until a prefix sum makes that its first particle.
    pub starts: Buffer<u32>,
    sorted: Buffer<f32>,
}

impl Buckets {
    pub fn new(context: &Context, buckets: Int4) -> Result<Self> {
        let starts = Buffer::new(context, PrefixSum::padded(buckets.0[3] as usize + 1))?;
        Ok(Self { starts, sorted: Buffer::new(context, 0)? })
    }

    /// Empties them, and makes room for so many particles.
    pub fn clear(&mut self, queue: &Queue, particles: usize) -> Result<()> {
        reserve(queue.context(), &mut self.sorted, PLANES * (particles + OVERRUN))?;
        Ok(queue.clear(&self.starts)?)
    }

    pub fn arguments(&self) -> Neighbours<'_> {
        let plane = (self.sorted.len() / PLANES) as u32;
        Neighbours { plane, starts: &self.starts, sorted: &self.sorted }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tank_of_any_shape_gets_rows_that_wrap_and_a_bounded_table() {
        assert_eq!(buckets_over(Vec3::new(3.2, 1.6, 0.01), 0.05).0, [33, 32, 4, 33 * 32 * 4]);
        for size in [[1e6, 1.0, 1.0], [1e4, 1e4, 1e4], [1.0, 1e9, 1.0]] {
            let [x, y, z, all] = buckets_over(size.into(), 0.5).0;
            assert!(x * y * z == all && all <= MAX_BUCKETS, "{size:?}");
            assert!([y, z].iter().all(|rows| rows.count_ones() == 1 && *rows >= MIN_ROWS));
        }
    }
}
