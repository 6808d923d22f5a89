//! Makes the shot of each frame of an export.

use anyhow::Result;

use super::baker;
use super::data::{Shot, Sky};
use super::lighting::{self, rows};
use super::props::{Asset, Props, Store};
use crate::launch::Launcher;
use crate::picture::world::{Frame, View, World, WorldCache};
use crate::scene::Scene;

/// The picture that the camera frames the tank for. It is the default of `millrace render`.
const SIZE: [u32; 2] = [1280, 720];

pub struct Describer {
    cache: WorldCache,
    props: Props,
    sky: Option<String>,
}

impl Describer {
    pub fn new(scene: &Scene) -> Self {
        let (mut cache, frame) = (WorldCache::default(), Frame::at_rest(scene));
        let view = View::new(&frame.scene, SIZE);
        let start = World::new(frame, view, &mut cache);
        if let Some(problem) = cache.problem() {
            tracing::warn!("{problem}. The export has a built-in sky instead");
        }
        Self { cache, props: Props::new(start), sky: None }
    }

    pub fn world(&mut self, frame: Frame) -> World {
        let view = View::new(&frame.scene, SIZE);
        World::new(frame, view, &mut self.cache)
    }

    pub fn describe(&mut self, launcher: &Launcher, world: &World, store: Store) -> Result<Shot> {
        let [solids, scenery] = self.props.in_tank(launcher, world, store)?;
        let ground = Vec::from_iter(self.props.ground(launcher, world, store)?);
        let (start, World { frame, light, .. }) = (self.props.start(), world);
        let file = match self.sky.take() {
            Some(file) => file,
            None => store(Asset::Sky(&baker::sky(launcher, start)?))?,
        };
        Ok(Shot {
            solids,
            scenery,
            ground,
            time: frame.time,
            tank: rows(frame.tank.to_matrix()),
            tank_size: world.tank.size.into(),
            spacing: frame.spacing,
            liquids: lighting::liquids(world),
            ripples: frame.scene.presentation.look.ripples,
            camera: lighting::camera(world),
            film: lighting::film(world),
            sky: Sky {
                file: self.sky.insert(file).clone(),
                strength: light.sky.strength,
                turn: light.sky.sun_azimuth - start.light.sky.sun_azimuth,
            },
            sun: lighting::sun(world),
            lamps: frame.scene.presentation.lamps.iter().map(lighting::lamp).collect(),
        })
    }
}
