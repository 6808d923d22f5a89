//! The Camera page, and the camera's frame and path in the picture.

use egui::{
    Align2, Button, Color32, CursorIcon, FontId, Painter, Rect, Response, Stroke, StrokeKind, Ui,
};
use nalgebra::Vector2;

use super::handles::stroke;
use super::state::{Model, Page};
use super::style::{ACCENT, KEYED};
use super::widgets::{animatable_parameters, some_parameters};
use crate::app::actions::Action;
use crate::app::editor::{Projection, ShotCamera};
use crate::scene::{Owner, Scene};

pub fn show(ui: &mut Ui, model: &mut Model) {
    ui.label("A render sees through this camera. Moving the view leaves it where it is.");
    let buttons = [
        (
            "Look through it",
            model.activity.looks_through,
            "Shows what a render will hold (0)",
            Action::LookThrough,
        ),
        (
            "Focus by a click",
            model.editor.tools.is_focusing,
            "Then click what is to be sharp",
            Action::AskWhereToFocus,
        ),
        ("Set it to this view", false, "Moves the camera to where you look from", Action::KeepView),
        (
            "Key this view",
            false,
            "The same, with a key at the playhead. Two keys move the camera (K)",
            Action::KeyView,
        ),
    ];
    for row in buttons.as_chunks::<2>().0 {
        ui.columns_const::<2, _>(|columns| {
            for (ui, (label, is_on, help, action)) in columns.iter_mut().zip(row) {
                let button = ui
                    .add_sized([ui.available_width(), 22.0], Button::new(*label).selected(*is_on));
                model.actions.extend(button.on_hover_text(*help).clicked().then(|| action.clone()));
            }
        });
    }
    let scene = &model.editor.document.scene;
    let (is_of_mesh, has_own) =
        (scene.camera_of_mesh(0.0).is_some(), scene.presentation.camera.is_some());
    if is_of_mesh {
        ui.weak("The camera comes from a solid's glTF file.");
    } else if has_own {
        animatable_parameters(ui, model, Owner::Camera, &[]);
    } else {
        ui.weak("The camera is automatic, and frames the tank.");
    }
    some_parameters(ui, model, Owner::Look, |key| ["aperture", "shutter"].contains(&key));
    ui.weak("Only a ray-traced picture is blurred by the lens. The window shows that while it is paused.");
    if has_own && ui.button("Make it automatic").clicked() {
        let scene = &mut model.editor.document.scene;
        scene.presentation.camera = None;
        scene.tracks.retain(|track| track.target.owner != Owner::Camera);
    }
}

/// Draws the frame while the view is the camera's, and otherwise the camera and its path.
pub fn draw(picture: &Response, model: &Model) {
    let Some(projection) = model.projection.filter(|_| model.panel.visible) else { return };
    let painter = picture.ctx.layer_painter(picture.layer_id).with_clip_rect(picture.rect);
    let (scene, page) = (&model.editor.document.scene, model.panel.page);
    let frame = Rect::from_center_size(model.shot_frame[0].to_pos2(), model.shot_frame[1]);
    let caption = |text: &str, color| {
        let corner = frame.intersect(picture.rect).left_top() + egui::vec2(6.0, 4.0);
        for (offset, color) in [(1.0, Color32::BLACK), (0.0, color)] {
            let place = corner + egui::Vec2::splat(offset);
            painter.text(place, Align2::LEFT_TOP, text, FontId::proportional(13.0), color);
        }
    };
    if model.activity.looks_through {
        let outside = Stroke::new(picture.rect.size().max_elem(), Color32::from_black_alpha(150));
        painter.rect_stroke(frame, 0.0, outside, StrokeKind::Outside);
        painter.rect_stroke(frame, 0.0, Stroke::new(1.0, ACCENT), StrokeKind::Inside);
        let [width, height] = scene.presentation.shot.size();
        caption(&format!("Camera, {width} × {height}"), Color32::WHITE);
    } else if matches!(page, Page::Camera | Page::Render)
        || (model.panel.timeline.is_open && scene.is_tracked(&Owner::Camera))
    {
        // The camera's place is in the world's frame, and not the tank's.
        body_and_path(
            &painter,
            scene,
            model.time,
            &Projection { tank: Default::default(), ..projection },
        );
        if page == Page::Camera {
            painter.rect_stroke(
                frame,
                0.0,
                Stroke::new(1.0, Color32::from_white_alpha(90)),
                StrokeKind::Inside,
            );
            caption("Your view, and not the camera's", Color32::from_gray(220));
        }
    }
    if model.editor.tools.is_focusing && picture.hovered() {
        picture.ctx.set_cursor_icon(CursorIcon::Crosshair);
    }
}

fn body_and_path(painter: &Painter, scene: &Scene, time: f64, projection: &Projection) {
    let view = ShotCamera::view(scene, time);
    let (eye, [width, height]) = (view.orbit.eye(), view.size.map(f64::from));
    // From inside it, its lines would cross the whole picture.
    let is_apart = (projection.view.orbit.eye() - eye).norm() > 0.25 * view.orbit.distance();
    let corners = |depth: f64| {
        [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]]
            .map(|it| view.point(Vector2::from(it), depth))
    };
    let ring = |at: [_; 4]| (0..4).map(move |index| [at[index], at[(index + 1) % 4]]);
    let near = corners(0.12 * view.orbit.distance());
    let target = view.point(Vector2::new(width, height) / 2.0, view.orbit.distance());
    let body = ring(near).chain(near.map(|corner| [eye, corner])).chain([[eye, target]]);
    let lines = Vec::from_iter(body.filter(|_| is_apart).filter_map(|line| projection.line(line)));
    stroke(painter, &lines, 1.5, ACCENT);

    let path = ShotCamera::path(scene);
    let lines =
        Vec::from_iter(path.windows(2).filter_map(|pair| projection.line([pair[0], pair[1]])));
    stroke(painter, &lines, 1.0, KEYED);
    // A track from a table has too many points to mark.
    let times = Some(ShotCamera::key_times(scene)).filter(|times| times.len() < path.len());
    for time in times.unwrap_or_default() {
        let place = ShotCamera::position(scene, time).and_then(|point| projection.position(point));
        place.into_iter().for_each(|place| _ = painter.circle_filled(place, 4.0, KEYED));
    }
}
