//! The camera, the film, the lights and the liquids of a world, in the terms that other renderers use.

use std::f64::consts::PI;

use nalgebra::{Isometry3, Matrix4, UnitQuaternion};

use super::data::{Camera, Film, Lamp, LampShape, Liquid, Matrix, Sun};
use crate::picture::world::layout::FILMIC_CURVE;
use crate::picture::world::{World, optics};
use crate::scene::{self, Emitter, LampKind, Vec3, linear};

/// A liquid is opaque if light scatters so many times across the tank.
const OPAQUE_DEPTH: f64 = 50.0;

pub fn rows(matrix: Matrix4<f64>) -> Matrix {
    matrix.transpose().into()
}

/// The pose of a light at a position, which shines along a direction.
fn aimed(position: Vec3, direction: Vec3) -> Matrix {
    // An area lamp is turned as a nozzle is, which points along its own y.
    let rotation = Emitter { direction, ..Emitter::default() }.pose().rotation
        * UnitQuaternion::from_axis_angle(&Vec3::x_axis(), PI / 2.0);
    rows(Isometry3::from_parts(position.into(), rotation).to_matrix())
}

pub fn camera(World { view, frame, tank, .. }: &World) -> Camera {
    let (orbit, focus) = (view.orbit, view.orbit.distance());
    Camera {
        matrix: rows(orbit.view_from_world().inverse().to_matrix()),
        fov: 2.0 * orbit.lens(1.0).y.atan().to_degrees(),
        orthographic: orbit.is_parallel(),
        focus,
        aperture: if orbit.is_parallel() {
            0.0
        } else {
            frame.scene.presentation.look.aperture * focus
        },
        range: [0.01 * focus.min(tank.diagonal), focus + 1000.0 * tank.diagonal],
    }
}

pub fn film(World { view, frame, light, .. }: &World) -> Film {
    let (presentation, film) = (&frame.scene.presentation, light.film(false));
    Film {
        size: view.size,
        time_scale: presentation.time_scale,
        shutter: presentation.look.shutter,
        exposure: presentation.look.exposure,
        filmic: film.curve == FILMIC_CURVE,
        vignette: film.vignette,
        transparent: light.is_transparent,
    }
}

pub fn sun(World { light, .. }: &World) -> Sun {
    Sun {
        matrix: aimed(Vec3::zeros(), -light.sky.sun),
        irradiance: (PI * light.sunlight).into(),
        angle: 2.0 * light.sun_radius.to_degrees(),
    }
}

pub fn lamp(lamp: &scene::Lamp) -> Lamp {
    let &scene::Lamp { position, direction, power, color, radius, angle, width, height, kind } =
        lamp;
    let shape = match kind {
        LampKind::Point => LampShape::Point { radius },
        LampKind::Spot => LampShape::Spot { radius, angle },
        LampKind::Area => LampShape::Area { width, height },
    };
    Lamp { matrix: aimed(position, direction), color: color.map(linear), power, shape }
}

pub fn liquids(World { frame, liquids, tank, .. }: &World) -> Vec<Liquid> {
    let materials = frame.scene.world.materials.iter().enumerate().filter(|(_, it)| !it.is_air);
    let liquid = |(index, material): (usize, &scene::Material)| {
        let [red, green, blue, scattering] = optics(material, &frame.scene, frame.spacing).0;
        Liquid {
            index,
            name: material.name.clone(),
            color: material.color.map(linear),
            refractive_index: material.refractive_index,
            absorption: [red, green, blue],
            scattering: scattering + liquids.haze,
            opaque: f64::from(scattering) * tank.diagonal > OPAQUE_DEPTH,
            roughness: if material.is_granular() { 1.0 } else { 0.0 },
        }
    };
    materials.map(liquid).collect()
}
