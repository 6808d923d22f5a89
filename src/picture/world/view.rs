//! How a frame is looked at, and what the pointer finds in it.

use nalgebra::{Isometry3, Point3, Vector2};

use super::camera::Orbit;
use super::frame::Frame;
use crate::scene::{Scene, Vec3};

/// A part of a scene that can be selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Solid(usize),
    Emitter(usize),
}

/// What lies under a pixel. Points are in the world's frame.
pub struct Pick {
    /// On the part if there is one, and otherwise on whatever is nearest.
    pub point: Vec3,
    /// The nearest solid or nozzle there, even if liquid covers it.
    pub part: Option<Part>,
    /// Where liquid is seen there, if any is.
    pub liquid: Option<Vec3>,
}

impl Pick {
    /// From a ray's first opaque solid, and the liquid in front of it.
    pub fn of(liquid: Option<Vec3>, solid: Option<Vec3>, part: Option<Part>) -> Option<Self> {
        let point = if part.is_some() { solid } else { liquid.or(solid) }?;
        Some(Self { point, part, liquid })
    }
}

/// What the look's `auto` settings stand for, from the cheapest picture to the finest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tier {
    Low,
    Medium,
    High,
    /// As `High`, and ray traced.
    Traced,
}

/// A camera, a picture's size, and what the window adds to the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub orbit: Orbit,
    pub size: [u32; 2],
    /// The share of each side that is drawn, and then stretched.
    pub resolution: f64,
    /// The canvas fills this in. `None` leaves it to what the devices report.
    pub tier: Option<Tier>,
    /// How far right of the picture's middle the target appears, in half widths.
    pub shift: f64,
    /// The rows of the window that lie under the picture.
    pub lift: u32,
    /// The centre and radius of the hand.
    pub hand: Option<(Vec3, f64)>,
    pub selected: Option<Part>,
    /// Whether drains are drawn, which are no real things.
    pub shows_drains: bool,
    /// Whether a picture that is refined in the window has the depth of field of a render.
    pub has_aperture: bool,
}

impl View {
    pub fn new(scene: &Scene, size: [u32; 2]) -> Self {
        let orbit = Orbit::for_scene(scene, f64::from(size[0]) / f64::from(size[1]));
        Self {
            orbit,
            size,
            resolution: 1.0,
            tier: None,
            shift: 0.0,
            lift: 0,
            hand: None,
            selected: None,
            shows_drains: false,
            has_aperture: false,
        }
    }

    /// The view at full resolution, without the panel's shift, the hand, the selection or the drains.
    pub fn plain(self) -> Self {
        Self {
            resolution: 1.0,
            shift: 0.0,
            hand: None,
            selected: None,
            shows_drains: false,
            ..self
        }
    }

    /// The tangents of half the field of view. It widens by the shift, so that what fills a whole
    /// picture also fits beside the panel.
    pub fn lens(&self) -> Vector2<f64> {
        self.orbit.lens(self.aspect()) / (1.0 - self.shift.min(0.8))
    }

    pub fn aspect(&self) -> f64 {
        f64::from(self.size[0]) / f64::from(self.size[1])
    }

    /// The point of the world that a pixel shows, at a depth along the view axis.
    pub fn point(&self, pixel: Vector2<f64>, depth: f64) -> Vec3 {
        let across = if self.orbit.is_parallel() { self.orbit.distance() } else { depth };
        self.orbit.eye() + self.ray(pixel) * across + self.orbit.axes()[2] * (across - depth)
    }

    /// How far a point of the world lies along the view axis.
    pub fn depth(&self, point: Vec3) -> f64 {
        (self.orbit.eye() - point).dot(&self.orbit.axes()[2])
    }

    /// The pixel that shows a point of the world, which must lie ahead.
    pub fn pixel(&self, point: Vec3) -> Vector2<f64> {
        let across =
            if self.orbit.is_parallel() { self.orbit.distance() } else { self.depth(point) };
        let [right, up, _] = self.orbit.axes().map(|axis| axis.dot(&(point - self.orbit.eye())));
        let slope = Vector2::new(right, -up) / (across * self.lens().y);
        (slope + Vector2::new((1.0 + self.shift) * self.aspect(), 1.0)) * f64::from(self.size[1])
            / 2.0
    }

    /// The world's ray through a pixel, counted from the top left, scaled to a depth of one.
    pub fn ray(&self, pixel: Vector2<f64>) -> Vec3 {
        let half_height = f64::from(self.size[1]) / 2.0;
        let across = pixel.x / half_height - (1.0 + self.shift) * self.aspect();
        let widening = self.lens().y / self.orbit.lens(1.0).y;
        self.orbit.ray(Vector2::new(across, 1.0 - pixel.y / half_height) * widening)
    }
}

/// A view's camera in the tank's frame, which is where both renderers work.
pub struct Camera {
    pub view_from_tank: Isometry3<f64>,
    pub eye: Vec3,
    /// Right, up and backwards.
    pub axes: [Vec3; 3],
    /// See [`View::lens`].
    pub lens: Vector2<f64>,
    /// See [`View::shift`].
    pub shift: f64,
    /// The target's depth. It is in focus, and it sets the scale of a parallel projection.
    pub focus: f64,
    pub is_parallel: bool,
}

impl Camera {
    pub(super) fn new(frame: &Frame, view: &View) -> Self {
        Self {
            view_from_tank: view.orbit.view_from_world() * frame.tank,
            eye: frame.tank.inverse_transform_point(&Point3::from(view.orbit.eye())).coords,
            axes: view.orbit.axes().map(|axis| frame.tank.inverse_transform_vector(&axis)),
            lens: view.lens(),
            shift: view.shift,
            focus: view.orbit.distance(),
            is_parallel: view.orbit.is_parallel(),
        }
    }
}
