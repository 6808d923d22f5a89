//! What the pointer does to the camera, the water, the solids and the tank.

use std::time::Instant;

use egui::{PointerButton, Response};
use nalgebra::{Point3, Vector2};

use super::desk::{Desk, Tool};
use super::stage::Stage;
use crate::render::{Frame, Part, Pick, View};
use crate::scene::{Emitter, Opening, Scene, Vec3};
use crate::sim::Hand;

const STEEPEST_TILT: f64 = 60.0;

enum Grip {
    Orbit,
    Pan,
    Tilt,
    Pour,
    /// In the water, at a depth along the view.
    Water {
        depth: f64,
    },
    /// `offset` leads from the point that was taken to the part's own position.
    Part {
        part: Part,
        depth: f64,
        offset: Vec3,
    },
}

/// Positions are in the tank's frame.
#[derive(Default)]
pub struct Hands {
    grip: Option<Grip>,
    pixel: Vector2<f64>,
    /// Where the hand or the nozzle is.
    place: Vec3,
    /// The hand as the solver last had it, and when.
    felt: Option<(Vec3, Vec3, Instant)>,
}

impl Hands {
    /// Follows the pointer over the picture, whose response this is.
    pub fn follow(
        &mut self,
        picture: &Response,
        desk: &mut Desk,
        view: &mut View,
        stage: &mut Stage,
    ) {
        let scale = picture.ctx.pixels_per_point();
        let pixel =
            |point: egui::Pos2| Vector2::new(point.x, point.y).cast::<f64>() * f64::from(scale);
        let input = picture.ctx.input(Clone::clone);
        if picture.hovered() {
            view.orbit
                .zoom(f64::from(input.zoom_delta() * (input.smooth_scroll_delta.y / 400.0).exp()));
        }
        if picture.double_clicked() && desk.tool == Tool::Tilt {
            desk.document.scene.tank.tilt = Vec3::zeros();
        }
        let Some(origin) =
            input.pointer.press_origin().filter(|_| picture.is_pointer_button_down_on())
        else {
            (self.grip, self.felt, view.hand) = (None, None, None);
            return;
        };
        let Some(frame) = stage.frame().cloned() else { return };

        if self.grip.is_none() {
            self.pixel = pixel(origin);
            self.grip = Some(
                if input.pointer.button_down(PointerButton::Middle) || input.modifiers.shift {
                    Grip::Pan
                } else if input.pointer.button_down(PointerButton::Secondary) {
                    Grip::Orbit
                } else {
                    self.take_hold(desk, view, stage, &frame)
                },
            );
        }
        let now = input.pointer.latest_pos().map_or(self.pixel, pixel);
        let moved = now - std::mem::replace(&mut self.pixel, now);
        self.drag(
            Vector2::new(moved.x, -moved.y) * 2.0 / f64::from(view.size[1]),
            desk,
            view,
            &frame,
        );
    }

    fn take_hold(&self, desk: &mut Desk, view: &View, stage: &mut Stage, frame: &Frame) -> Grip {
        let depth_of = |point: Vec3| (view.orbit.eye() - point).dot(&view.orbit.axes()[2]);
        let scene = &desk.document.scene;
        match (desk.tool, stage.pick(*view, self.pixel)) {
            (Tool::Tilt, _) => Grip::Tilt,
            (Tool::Pour, _) => Grip::Pour,
            (Tool::Stir, None) => {
                desk.selected = None;
                Grip::Orbit
            }
            (Tool::Stir, Some(Pick { point, part: Some(part) })) => {
                let own = match part {
                    Part::Solid(index) => {
                        scene.solids.get(index).map(|solid| match solid.density {
                            Some(_) => frame.solids[index].translation.vector,
                            None => solid.shape.pose.translation.vector,
                        })
                    }
                    Part::Emitter(index) => scene.emitters.get(index).map(|nozzle| nozzle.position),
                };
                let Some(own) = own else { return Grip::Orbit };
                desk.selected = Some(part);
                let depth = depth_of(point);
                Grip::Part { part, depth, offset: own - self.at_depth(depth, view, frame) }
            }
            // A little way in, or half the hand would be outside the water.
            (_, Some(pick)) => Grip::Water { depth: depth_of(pick.point) + 0.5 * radius(desk) },
            (_, None) => Grip::Water {
                depth: depth_of((frame.tank * Point3::from(scene.tank.size / 2.0)).coords),
            },
        }
    }

    /// `drag` is in half heights of the picture, y up.
    fn drag(&mut self, drag: Vector2<f64>, desk: &mut Desk, view: &mut View, frame: &Frame) {
        let size = frame.scene.tank.size;
        let inside = |point: Vec3, margin: Vec3| point.sup(&margin).inf(&(size - margin));
        match self.grip {
            None => {}
            Some(Grip::Orbit) => view.orbit.turn(drag),
            Some(Grip::Pan) => view.orbit.pan(drag),
            Some(Grip::Tilt) => {
                let right = view.orbit.axes()[0];
                let tilt = &mut desk.document.scene.tank.tilt;
                let turn = 30.0 * (Vec3::y().cross(&right) * drag.x - right * drag.y);
                if turn != Vec3::zeros() {
                    *tilt = (*tilt + turn).cap_magnitude(STEEPEST_TILT);
                }
            }
            Some(Grip::Pour) => {
                // The upright plane through the tank's middle that faces the camera.
                let normal = view.orbit.axes()[0].cross(&Vec3::y());
                let middle = (frame.tank * Point3::from(size / 2.0)).coords;
                let depth = (middle - view.orbit.eye()).dot(&normal)
                    / view.ray(self.pixel).dot(&normal).min(-0.1);
                let margin = Vec3::repeat(nozzle_width(desk)).inf(&(size / 2.0));
                self.place = inside(self.at_depth(depth, view, frame), margin);
            }
            Some(Grip::Water { depth }) => {
                self.place = inside(self.at_depth(depth, view, frame), Vec3::zeros());
                view.hand = Some((self.place, radius(desk)));
            }
            Some(Grip::Part { part, depth, offset }) => {
                self.place = self.at_depth(depth, view, frame) + offset;
                let scene = &mut desk.document.scene;
                let position = match part {
                    Part::Solid(index) => (scene.solids.get_mut(index))
                        .filter(|solid| solid.density.is_none())
                        .map(|solid| &mut solid.shape.pose.translation.vector),
                    Part::Emitter(index) => {
                        scene.emitters.get_mut(index).map(|emitter| &mut emitter.position)
                    }
                };
                if let Some(position) = position.filter(|_| drag != Vector2::zeros()) {
                    *position = self.place.map(|x| (x * 1e4).round() / 1e4);
                }
            }
        }
    }

    fn at_depth(&self, depth: f64, view: &View, frame: &Frame) -> Vec3 {
        let point = view.orbit.eye() + view.ray(self.pixel) * depth;
        frame.tank.inverse_transform_point(&Point3::from(point)).coords
    }

    /// The hand for the next frame. Its velocity is measured from one call to the next.
    pub fn hand(&mut self, desk: &Desk) -> Option<Hand> {
        let Some(Grip::Water { .. }) = self.grip else { return None };
        let scene = &desk.document.scene;
        let gravity = scene.gravity.norm().max(3.0);
        let velocity = self.felt.map_or(Vec3::zeros(), |(place, velocity, when)| {
            let latest = (self.place - place) / when.elapsed().as_secs_f64().max(1e-3);
            // Pointers report unevenly, and a flick must not outrun the solver.
            velocity.lerp(&latest, 0.5).cap_magnitude((gravity * scene.tank.size.norm()).sqrt())
        });
        self.felt = Some((self.place, velocity, Instant::now()));
        let pull = match desk.tool {
            Tool::Push => -8.0 * gravity,
            Tool::Pull => 6.0 * gravity,
            _ => 0.0,
        };
        Some(Hand { position: self.place, velocity, radius: radius(desk), pull })
    }

    /// The body that is held, and where it is wanted.
    pub fn hold(&self, scene: &Scene) -> Option<(usize, Vec3)> {
        let Some(Grip::Part { part: Part::Solid(index), .. }) = self.grip else { return None };
        scene
            .solids
            .get(index)?
            .density
            .map(|_| (index, self.place.sup(&Vec3::zeros()).inf(&scene.tank.size)))
    }

    /// The scene to simulate: the document's, and while pouring a nozzle that is never saved.
    pub fn with_nozzle(&self, desk: &mut Desk) -> Scene {
        let is_pouring = matches!(self.grip, Some(Grip::Pour));
        let material =
            is_pouring.then(|| desk.document.scene.material_index(&desk.poured).unwrap_or(0));
        let mut scene = desk.document.scene.clone();
        scene.emitters.extend(material.map(|material| Emitter {
            position: self.place,
            direction: -Vec3::y(),
            opening: Opening::Round { diameter: nozzle_width(desk) },
            speed: 1.1 * scene.tank.size.norm().sqrt(),
            material,
            ..Emitter::default()
        }));
        scene
    }
}

fn radius(desk: &Desk) -> f64 {
    (desk.reach * desk.document.scene.tank.size.norm()).max(2.0 * desk.measures.status.spacing)
}

fn nozzle_width(desk: &Desk) -> f64 {
    (0.6 * radius(desk)).max(2.5 * desk.measures.status.spacing)
}
