//! The water beyond the tank: a sea to the horizon, or the rivers that come and go over the land.
//! It is a grid of heights, which carries on those that the simulated water has at the tank's edges.

use nalgebra::Isometry3;

use super::layout::{WATER_CELLS, WATER_MARGIN, WATER_NODES, WaterGrid};
use super::outskirts::{Outskirts, Place, ease, interpolate};
use crate::launch::{Float2, Float4};
use crate::scene::Scene;

/// How far the sea and a river reach, in the tank's diagonals.
pub const SEA_REACH: f64 = 400.0;
pub const RIVER_REACH: f64 = 2.0;
/// A river is widened by this share of its side at each bank, so that its edge lies within the ground.
const OVERLAP: f64 = 0.04;

/// The simulated water where the open water begins.
#[derive(Clone)]
pub struct Edges {
    pub bounds: Outskirts,
    /// Its heights along each side, which are negative where it is dry.
    pub heights: [Vec<f64>; 4],
}

impl Edges {
    /// They lie a little inside the tank, clear of its walls and of the waves' paddle.
    pub fn bounds(scene: &Scene, solids: &[Isometry3<f64>], spacing: f64) -> Outskirts {
        let size = scene.world.tank.size.xz();
        let mut low = size.map(|side| (2.0 * spacing).min(0.2 * side));
        let high = size - low;
        if let Some(paddle) = scene.world.waves.and(solids.get(scene.world.solids.len())) {
            low.x = (low.x + (paddle.translation.x + 0.25 * size.x).max(0.0)).min(0.5 * size.x);
        }
        Outskirts { low, high }
    }
}

pub struct OpenWater {
    pub grid: WaterGrid,
    /// Each node's height and wetness, and its slopes along x and z.
    pub nodes: Vec<Float4>,
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

impl OpenWater {
    /// The waves at the edges die away to the mean level. A paddle's have long crests, which run on sideways.
    pub fn sea(edges: &Edges, has_paddle: bool) -> Self {
        let level =
            mean(edges.heights.iter().flatten().copied().filter(|&it| it >= 0.0)).unwrap_or(0.0);
        let raised = |&height: &f64| if height < 0.0 { 0.0 } else { height - level };
        let waves = edges.heights.each_ref().map(|side| Vec::from_iter(side.iter().map(raised)));
        let decay =
            edges.bounds.size().norm() * Place::new(0.06, if has_paddle { 0.8 } else { 0.06 });
        Self::new(edges.bounds, SEA_REACH, |place| {
            let beyond = edges.bounds.locate(place);
            let kept = (-beyond.gaps.component_div(&decay).norm()).exp();
            [level + kept * interpolate(&waves[beyond.side], beyond.along), 1.0]
        })
    }

    /// Each wet stretch of an edge goes on at its own mean level. `None` if they are all dry.
    pub fn rivers(edges: &Edges) -> Option<Self> {
        let lowest =
            edges.heights.iter().flatten().copied().filter(|&it| it >= 0.0).reduce(f64::min)?;
        let sides = edges.heights.each_ref().map(|side| River::along(side, lowest));
        let diagonal = edges.bounds.size().norm();
        Some(Self::new(edges.bounds, RIVER_REACH, |place| {
            let beyond = edges.bounds.locate_winding(place);
            let (river, away) = (&sides[beyond.side], beyond.gaps.norm() / diagonal);
            let [near, far, wet] = [&river.heights, &river.levels, &river.wetness]
                .map(|it| interpolate(it, beyond.along));
            [near + (far - near) * ease(0.0, 0.05, away), wet * f64::from(away < 0.9 * RIVER_REACH)]
        }))
    }

    /// `surface` gives a place's height and wetness.
    fn new(bounds: Outskirts, reach: f64, surface: impl Fn(Place) -> [f64; 2]) -> Self {
        let cell = bounds.size() / WATER_CELLS as f64;
        let growth =
            cell.map(|cell| (reach * bounds.size().norm() / cell).ln_1p() / WATER_MARGIN as f64);
        // The inverse of `water_node` in kernels/picture/world/waves.cl.
        let lines = [0, 1].map(|axis| {
            Vec::from_iter((0..WATER_NODES).map(|node| {
                let cells = node as f64 - WATER_MARGIN as f64;
                let within = cells.clamp(0.0, WATER_CELLS as f64);
                let beyond =
                    (growth[axis] * (cells - within).abs()).exp_m1().copysign(cells - within);
                bounds.low[axis] + cell[axis] * (within + beyond)
            }))
        });
        let indices =
            || (0..WATER_NODES.pow(2)).map(|index| [index % WATER_NODES, index / WATER_NODES]);
        let values =
            Vec::from_iter(indices().map(|[x, z]| surface(Place::new(lines[0][x], lines[1][z]))));
        let node = |at: [usize; 2]| {
            let index = at[0] + WATER_NODES * at[1];
            let [along_x, along_z] = [(0, 1), (1, WATER_NODES)].map(|(axis, stride)| {
                let (back, on) = (at[axis].min(1), (WATER_NODES - 1 - at[axis]).min(1));
                let [[low, wet], [high, also_wet]] =
                    [values[index - back * stride], values[index + on * stride]];
                wet.min(also_wet) * (high - low)
                    / (lines[axis][at[axis] + on] - lines[axis][at[axis] - back])
            });
            Float4([values[index][0], values[index][1], along_x, along_z].map(|it| it as f32))
        };
        let (heights, margin) = (values.iter().map(|[height, _]| *height), 0.01 * cell.min());
        let range = [
            heights.clone().fold(f64::MAX, f64::min) - margin,
            heights.fold(0.0, f64::max) + margin,
        ];
        let grid = WaterGrid {
            bounds: Float4(
                [bounds.low.x, bounds.low.y, bounds.high.x, bounds.high.y].map(|it| it as f32),
            ),
            growth: Float2(growth.cast().into()),
            heights: Float2(range.map(|it| it as f32)),
        };
        Self { grid, nodes: indices().map(node).collect() }
    }
}

/// The water along one side. A dry place has the values of the nearest wet one.
struct River {
    heights: Vec<f64>,
    /// The mean height of each wet stretch.
    levels: Vec<f64>,
    wetness: Vec<f64>,
}

impl River {
    fn along(side: &[f64], if_dry: f64) -> Self {
        let stretches = side.chunk_by(|a, b| (*a < 0.0) == (*b < 0.0));
        let level =
            |stretch: &[f64]| vec![mean(stretch.iter().copied()).unwrap_or(if_dry); stretch.len()];
        let levels = Vec::from_iter(stretches.flat_map(level));
        let wet = Vec::from_iter((0..side.len()).filter(|&at| side[at] >= 0.0));
        let nearest = Vec::from_iter(
            (0..side.len()).map(|at| wet.iter().copied().min_by_key(|it| it.abs_diff(at))),
        );
        let spread =
            |values: &[f64]| nearest.iter().map(|it| it.map_or(if_dry, |it| values[it])).collect();
        let is_near = |(at, wet): (usize, &Option<usize>)| {
            f64::from(wet.is_some_and(|wet| wet.abs_diff(at) as f64 <= OVERLAP * side.len() as f64))
        };
        Self {
            heights: spread(side),
            levels: spread(&levels),
            wetness: nearest.iter().enumerate().map(is_near).collect(),
        }
    }
}
