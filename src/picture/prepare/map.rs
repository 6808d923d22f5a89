//! A flood map as tiles to draw. It reads the simulation's maps, which are small enough for the host.

use anyhow::Result;

use crate::picture::world::{MapTile, MapTiles};
use crate::scene::Style;
use crate::sim::{Peaks, Simulation};

/// `None` if the style is no map, or the solver makes none.
pub fn map_tiles(simulation: &mut Simulation, style: Style) -> Result<Option<MapTiles>> {
    let value: fn(&Peaks) -> f64 = match style {
        Style::DepthMap => |peaks| peaks.depth,
        Style::LevelMap => |peaks| peaks.level,
        Style::SpeedMap => |peaks| peaks.speed,
        Style::ArrivalMap => |peaks| peaks.arrival,
        _ => return Ok(None),
    };
    simulation.keep_maps()?;
    let Some(maps) = simulation.maps()? else { return Ok(None) };
    let (columns, size) = (maps.size[0], simulation.scene().world.tank.size);
    let tile = |(index, peaks): (usize, Option<Peaks>)| {
        let (peaks, [x, z]) =
            (peaks?, [index % columns, index / columns].map(|it| it as f64 * maps.cell));
        let low = [x, peaks.level - peaks.depth, z];
        let high = [(x + maps.cell).min(size.x), peaks.level, (z + maps.cell).min(size.z)];
        let [low, high] = [low, high].map(|corner| corner.map(|it| it as f32));
        Some(MapTile { low, value: value(&peaks) as f32, high, unused: 0.0 })
    };
    let tiles = maps.peaks.iter().copied().enumerate().filter_map(tile).collect();
    Ok(Some(MapTiles { tiles, since: maps.since }))
}
