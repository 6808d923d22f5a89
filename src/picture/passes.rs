//! The passes that a compositor wants beside the light: depth, normals, motion vectors and masks.

use nalgebra::{Isometry3, Point3};

use super::masks::{Coverage, Masks, Subject};
use super::world::{Orbit, View, World};
use crate::scene::Vec3;

/// The depth of the sky, as Blender writes it.
const SKY_DEPTH: f32 = 1e10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    Depth,
    Normal,
    Motion,
    Masks,
}

/// A picture of floats, as named channels. Each goes row by row from the top.
pub struct Channels {
    pub size: [u32; 2],
    pub channels: Vec<(String, Vec<f32>)>,
    /// Text for the file's header, by name.
    pub attributes: Vec<(String, String)>,
}

/// What the ray through a pixel's middle meets, in the tank's frame.
pub struct Seen {
    pub subject: Subject,
    pub position: Vec3,
    pub normal: Vec3,
    /// Of the liquid.
    pub velocity: Vec3,
    pub coverage: Coverage,
}

/// Adds some passes to a picture. Motion is over the `seconds` from one frame to the next.
pub fn add(picture: &mut Channels, passes: &[Pass], world: &World, pixels: &[Seen], seconds: f64) {
    let (view, tank) = (&world.view, world.tank.pose);
    let mut add = |name: String, value: &dyn Fn(&Seen) -> f64| {
        picture.channels.push((name, pixels.iter().map(|seen| value(seen) as f32).collect()));
    };
    if passes.contains(&Pass::Depth) {
        add("Z".into(), &|seen| match seen.subject {
            Subject::Sky => SKY_DEPTH.into(),
            _ => view.depth(moved(&tank, seen.position)),
        });
    }
    for (axis, name) in ["X", "Y", "Z"].into_iter().enumerate() {
        if passes.contains(&Pass::Normal) {
            add(format!("normal.{name}"), &|seen| {
                f64::from(seen.subject != Subject::Sky) * (tank * seen.normal)[axis]
            });
        }
        if passes.contains(&Pass::Motion) && axis < 2 {
            let motion = Motion::new(world, seconds);
            add(format!("motion.{name}"), &|seen| motion.of(seen)[axis]);
        }
    }
    if passes.contains(&Pass::Masks) {
        let masks = Masks::of(world);
        picture
            .channels
            .extend(masks.channels(&Vec::from_iter(pixels.iter().map(|it| it.coverage))));
        picture.attributes.extend(masks.attributes());
    }
}

fn moved(pose: &Isometry3<f64>, point: Vec3) -> Vec3 {
    (pose * Point3::from(point)).coords
}

/// How things have moved across the picture since the frame before.
struct Motion<'a> {
    world: &'a World,
    /// The view and the poses of that frame, and how long ago it was.
    view: View,
    tank: Isometry3<f64>,
    solids: &'a [Isometry3<f64>],
    elapsed: f64,
    seconds: f64,
}

impl<'a> Motion<'a> {
    fn new(world: &'a World, seconds: f64) -> Self {
        let frame = &world.frame;
        let Some(before) = frame.before.as_ref().filter(|before| before.time < frame.time) else {
            return Self {
                world,
                view: world.view,
                tank: frame.tank,
                solids: &frame.solids,
                elapsed: seconds,
                seconds,
            };
        };
        let mut scene = (*frame.scene).clone();
        scene.presentation.camera = before.camera;
        let has_moved = before.camera != frame.scene.presentation.camera;
        let orbit = if has_moved {
            Orbit::for_scene(&scene, world.view.aspect())
        } else {
            world.view.orbit
        };
        let (view, elapsed) = (View { orbit, ..world.view }, frame.time - before.time);
        Self { world, view, tank: before.tank, solids: &before.solids, elapsed, seconds }
    }

    /// In pixels a frame, to the right and down.
    fn of(&self, seen: &Seen) -> nalgebra::Vector2<f64> {
        let now = moved(&self.world.tank.pose, seen.position);
        let then = match seen.subject {
            Subject::Sky => now,
            // The ground stays where it is, and the rest of the scenery moves with the tank.
            Subject::Scenery
                if now.y
                    < f64::from(self.world.stage().ground) + 1e-4 * self.world.tank.diagonal =>
            {
                now
            }
            Subject::Solid(index) => {
                let index = usize::from(index);
                let (frame, before) = (&self.world.frame, self.solids[index]);
                // A periodic tank may show a second image of the solid.
                let pose = frame.solids[index];
                let bounds = frame.scene.world.solids[index].shape.geometry.bounds_at(pose);
                let image = frame.scene.world.tank.periods().window(bounds).image(seen.position);
                let earlier = moved(&(before * pose.inverse()), image);
                moved(&self.tank, earlier + seen.position - image)
            }
            _ => moved(&self.tank, seen.position - self.elapsed * seen.velocity),
        };
        (self.world.view.pixel(now) - self.view.pixel(then)) * self.seconds / self.elapsed
    }
}
