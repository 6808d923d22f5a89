//! What the pointer does to the camera, the water, the solids and the tank.

use std::time::Instant;

use egui::{PointerButton, Response};
use nalgebra::{Point3, Vector2};

use super::picking::object_at;
use super::projection::Projection;
use super::state::Editor;
use super::tools::Tool;
use crate::app::camera::Camera;
use crate::app::solver_thread::Pour;
use crate::app::viewport::Viewport;
use crate::picture::{Frame, Part, Pick, View};
use crate::scene::{Mark, Object, Scene, Vec3};
use crate::sim::Hand;

const MAX_TILT_DEGREES: f64 = 60.0;

/// What a drag does, which is decided where it starts.
enum Drag {
    Orbit,
    Pan,
    Tilt,
    Pour,
    /// Acts on the water, at this depth along the view.
    Water {
        depth: f64,
    },
    /// Drags a body or a nozzle. `offset` leads from the grabbed point to the part's position.
    Part {
        part: Part,
        depth: f64,
        offset: Vec3,
    },
}

/// A click in the picture that asks for more than the pointer can do.
pub enum Click {
    Focus(Vec3),
    /// A point of the tank, and the object there.
    Probe(Vec3, Option<Object>),
}

/// The state of a drag over the picture. Positions are in the tank's frame.
#[derive(Default)]
pub struct Pointer {
    drag: Option<Drag>,
    pixel: Vector2<f64>,
    /// The position of the hand, which is the sphere in which a tool acts, or of the pouring
    /// nozzle.
    position: Vec3,
    /// The position and velocity of the hand that was last sent to the solver, and when it was
    /// sent.
    last_hand: Option<(Vec3, Vec3, Instant)>,
    inspected: Option<Vec3>,
}

/// The position of a part that Stir can grab: a body or a nozzle, but not a fixed solid.
fn grabbable_position(part: Part, scene: &Scene, frame: &Frame) -> Option<Vec3> {
    match part {
        _ if Object::from(part).has_mark(Mark::Locked, scene) => None,
        Part::Solid(index) => (scene.world.solids.get(index).filter(|solid| solid.is_body()))
            .and(frame.solids.get(index))
            .map(|pose| pose.translation.vector),
        Part::Emitter(index) => scene.world.emitters.get(index).map(|nozzle| nozzle.position),
    }
}

/// A point just inside the liquid that is seen, in the tank's frame. At the surface itself, half of
/// what a gauge averages over would be air.
fn point_in_liquid(pick: &Pick, view: &View, frame: &Frame) -> Option<Vec3> {
    let surface = pick.liquid?;
    let inside = surface + frame.spacing * (surface - view.orbit.eye()).normalize();
    Some(frame.tank.inverse_transform_point(&inside.into()).coords)
}

/// The plane of the tank's floor, which the picture's depths may not hold.
fn on_floor(position: egui::Pos2, projection: &Projection) -> Option<Pick> {
    let (origin, ray) = projection.ray(position);
    let distance = Some(-origin.y / ray.y).filter(|it| it.is_finite() && *it > 0.0)?;
    let point = projection.tank * Point3::from(origin + distance * ray);
    Pick::of(None, Some(point.coords), None)
}

impl Pointer {
    /// Handles the pointer's input. `picture` is egui's response for the picture's area, and `view` is
    /// the one that it shows. Returns a click that it leaves to others.
    pub fn follow(
        &mut self,
        picture: &Response,
        editor: &mut Editor,
        camera: &mut Camera,
        (viewport, view): (&mut Viewport, View),
    ) -> Option<Click> {
        let scale = picture.ctx.pixels_per_point();
        let pixel =
            |point: egui::Pos2| Vector2::new(point.x, point.y).cast::<f64>() * f64::from(scale);
        let input = picture.ctx.input(Clone::clone);
        if picture.hovered() {
            camera
                .orbit
                .zoom(f64::from(input.zoom_delta() * (input.smooth_scroll_delta.y / 400.0).exp()));
        }
        if picture.double_clicked() && editor.tools.active == Tool::Tilt {
            editor.document.scene.world.tank.tilt = Vec3::zeros();
        }
        let at_rest = || Frame::at_rest(&editor.document.scene);
        let frame = viewport.canvas.frame().cloned().unwrap_or_else(at_rest);
        let is_free = editor.drag.is_none();
        let is_measuring = editor.tools.active == Tool::Measure && !picture.dragged();
        let hovered = picture.hover_pos().filter(|_| is_measuring);
        let spot = hovered.and_then(|position| viewport.canvas.pick(view, pixel(position)));
        self.inspected = spot.and_then(|pick| point_in_liquid(&pick, &view, &frame));
        let mut click = None;
        if editor.tools.takes_clicks()
            && let Some(position) =
                picture.interact_pointer_pos().filter(|_| is_free && picture.clicked())
        {
            let projection = Projection { view, tank: frame.tank, pixels_per_point: scale };
            let pick = viewport.canvas.pick(view, pixel(position));
            let pick = pick.or_else(|| on_floor(position, &projection));
            if std::mem::take(&mut editor.tools.is_focusing) {
                click = pick.map(|pick| Click::Focus(pick.liquid.unwrap_or(pick.point)));
            } else if editor.tools.active == Tool::Measure {
                click = pick.map(|pick| {
                    let on_solid = frame.tank.inverse_transform_point(&pick.point.into()).coords;
                    let point = point_in_liquid(&pick, &view, &frame).unwrap_or(on_solid);
                    Click::Probe(point, pick.part.map(Into::into))
                });
            } else {
                let (seen, scene) =
                    (pick.and_then(|it| it.part), editor.document.scene.at(frame.time));
                let extends = input.modifiers.shift || input.modifiers.command;
                editor.pick(object_at(position, seen, &scene, &projection), extends);
            }
        }
        let Some(origin) =
            input.pointer.press_origin().filter(|_| is_free && picture.is_pointer_button_down_on())
        else {
            if let Some(pour) = self.pour(editor, frame.spacing) {
                editor.tools.last_pour = Some(pour);
            }
            (self.drag, self.last_hand) = (None, None);
            return click;
        };

        if self.drag.is_none() {
            self.pixel = pixel(origin);
            self.drag = Some(
                if input.pointer.button_down(PointerButton::Middle) || input.modifiers.shift {
                    Drag::Pan
                } else if input.pointer.button_down(PointerButton::Secondary)
                    || editor.tools.takes_clicks()
                {
                    Drag::Orbit
                } else {
                    self.start_drag(editor, &view, viewport, &frame)
                },
            );
        }
        if editor.tools.takes_clicks() && !picture.dragged() {
            // It may yet be a click, which must leave the view alone.
            return click;
        }
        let now = input.pointer.latest_pos().map_or(self.pixel, pixel);
        let moved = now - std::mem::replace(&mut self.pixel, now);
        self.continue_drag(
            Vector2::new(moved.x, -moved.y) * 2.0 / f64::from(view.size[1]),
            editor,
            camera,
            &frame,
        );
        click
    }

    /// The point of the liquid that Measure is over.
    pub fn inspected(&self) -> Option<Vec3> {
        self.inspected
    }

    fn start_drag(
        &self,
        editor: &mut Editor,
        view: &View,
        viewport: &mut Viewport,
        frame: &Frame,
    ) -> Drag {
        let scene = &editor.document.scene;
        match (editor.tools.active, viewport.canvas.pick(*view, self.pixel)) {
            (Tool::Tilt, _) => Drag::Tilt,
            (Tool::Pour, _) => Drag::Pour,
            (Tool::Stir, Some(Pick { point, part: Some(part), .. }))
                if let Some(own) = grabbable_position(part, scene, frame) =>
            {
                editor.select([part.into()]);
                let depth = view.depth(point);
                Drag::Part { part, depth, offset: own - self.at_depth(depth, view, frame) }
            }
            (Tool::Stir, None | Some(Pick { liquid: None, .. })) => {
                editor.select(None);
                Drag::Orbit
            }
            // Go below the surface, or half of the hand would be outside the water.
            (_, Some(Pick { point, liquid, .. })) => Drag::Water {
                depth: view.depth(liquid.unwrap_or(point))
                    + 0.5 * editor.tools.radius(scene, frame.spacing),
            },
            (_, None) => Drag::Water {
                depth: view.depth((frame.tank * Point3::from(scene.world.tank.size / 2.0)).coords),
            },
        }
    }

    /// `moved` is in half heights of the picture, y up.
    fn continue_drag(
        &mut self,
        moved: Vector2<f64>,
        editor: &mut Editor,
        camera: &mut Camera,
        frame: &Frame,
    ) {
        let (view, size) = (&camera.view(), frame.scene.world.tank.size);
        let inside = |point: Vec3, margin: Vec3| point.sup(&margin).inf(&(size - margin));
        match self.drag {
            None => {}
            Some(Drag::Orbit) => camera.orbit.turn(moved),
            Some(Drag::Pan) => camera.orbit.pan(moved),
            Some(Drag::Tilt) => {
                let right = view.orbit.axes()[0];
                let tilt = &mut editor.document.scene.world.tank.tilt;
                let turn = 30.0 * (Vec3::y().cross(&right) * moved.x - right * moved.y);
                if turn != Vec3::zeros() {
                    *tilt = (*tilt + turn).cap_magnitude(MAX_TILT_DEGREES);
                }
            }
            Some(Drag::Pour) => {
                // The upright plane through the tank's middle that faces the camera.
                let normal = view.orbit.axes()[0].cross(&Vec3::y());
                let middle = (frame.tank * Point3::from(size / 2.0)).coords;
                let depth = (middle - view.orbit.eye()).dot(&normal)
                    / view.ray(self.pixel).dot(&normal).min(-0.1);
                let (scene, tools) = (&mut editor.document.scene, &editor.tools);
                // A preset that is poured joins the scene's materials, as its particles will stay.
                scene.world.material_index(&tools.material);
                let margin =
                    Vec3::repeat(tools.jet_diameter(scene, frame.spacing)).inf(&(size / 2.0));
                self.position = inside(self.at_depth(depth, view, frame), margin);
            }
            Some(Drag::Water { depth }) => {
                self.position = inside(self.at_depth(depth, view, frame), Vec3::zeros());
            }
            Some(Drag::Part { part, depth, offset }) => {
                self.position = self.at_depth(depth, view, frame) + offset;
                if let Part::Emitter(index) = part
                    && let Some(nozzle) = editor.document.scene.world.emitters.get_mut(index)
                    && moved != Vector2::zeros()
                {
                    nozzle.position = self.position.map(|x| (x * 1e4).round() / 1e4);
                }
            }
        }
    }

    fn at_depth(&self, depth: f64, view: &View, frame: &Frame) -> Vec3 {
        let point = view.point(self.pixel, depth);
        frame.tank.inverse_transform_point(&Point3::from(point)).coords
    }

    /// The hand for the next frame. Its velocity is measured from one call to the next.
    pub fn hand(&mut self, editor: &Editor, spacing: f64) -> Option<Hand> {
        let (position, radius) = self.marker(editor, spacing)?;
        let scene = &editor.document.scene;
        let gravity = scene.world.gravity.norm().max(3.0);
        let velocity = self.last_hand.map_or(Vec3::zeros(), |(earlier, velocity, when)| {
            let latest = (position - earlier) / when.elapsed().as_secs_f64().max(1e-3);
            // Smooth the velocity because pointer events are uneven, and cap it to keep the solver
            // stable.
            velocity
                .lerp(&latest, 0.5)
                .cap_magnitude((gravity * scene.world.tank.size.norm()).sqrt())
        });
        self.last_hand = Some((position, velocity, Instant::now()));
        let pull = match editor.tools.active {
            Tool::Push => -8.0 * gravity,
            Tool::Pull => 6.0 * gravity,
            _ => 0.0,
        };
        Some(Hand { position, velocity, radius, pull })
    }

    /// The index of the body that is held, and its target position.
    pub fn held_body(&self, scene: &Scene) -> Option<(usize, Vec3)> {
        let Some(Drag::Part { part: Part::Solid(index), .. }) = self.drag else { return None };
        let is_body = scene.world.solids.get(index)?.is_body();
        is_body.then(|| (index, self.position.sup(&Vec3::zeros()).inf(&scene.world.tank.size)))
    }

    pub fn pour(&self, editor: &Editor, spacing: f64) -> Option<Pour> {
        let (scene, tools) = (&editor.document.scene, &editor.tools);
        matches!(self.drag, Some(Drag::Pour)).then(|| Pour {
            position: self.position,
            diameter: tools.jet_diameter(scene, spacing),
            speed: 1.1 * scene.world.tank.size.norm().sqrt(),
            material: tools.material.clone(),
            dye: tools.is_dyed.then(|| tools.dye.map(|part| f32::from(part) / 255.0)),
        })
    }

    /// The centre and radius of the hand, while it is in the water.
    pub fn marker(&self, editor: &Editor, spacing: f64) -> Option<(Vec3, f64)> {
        matches!(self.drag, Some(Drag::Water { .. }))
            .then(|| (self.position, editor.tools.radius(&editor.document.scene, spacing)))
    }
}
