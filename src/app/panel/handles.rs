//! What is drawn over the picture while editing: every object's outline, the handles, and the axes.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Response, Shape, Stroke, Vec2, vec2};

use super::state::Model;
use super::style::{AXES, SELECTED, color_of};
use crate::app::editor::{Editor, Grip, Handle, HandleDrag, Outline, Projection, Tool, Transform};
use crate::scene::{List, Mark, Object, Scene, Vec3};

/// Drawn under each line, so that the line stands out against any picture.
const SHADOW: Color32 = Color32::from_black_alpha(110);

pub fn show(picture: &Response, model: &mut Model) {
    let (editor, time) = (&mut *model.editor, model.time);
    let is_editing =
        editor.tools.active.has_handles() && model.panel.visible && !editor.tools.is_focusing;
    // The drag is kept for the frame of the release, so that the release doesn't select what is
    // behind.
    if !is_editing || !(picture.is_pointer_button_down_on() || picture.clicked()) {
        editor.drag = None;
    }
    let Some(projection) = model.projection.filter(|_| model.panel.visible) else { return };
    let painter = picture.ctx.layer_painter(picture.layer_id).with_clip_rect(picture.rect);
    if editor.tools.active == Tool::Measure {
        let is_probe = |object: &Object| matches!(object, Object::Entry(List::Probe, _));
        outlines(
            &painter,
            &editor.document.scene.at(time),
            is_probe,
            &editor.selected(),
            &projection,
        );
    }
    if !is_editing {
        return;
    }
    let caption = follow(picture, editor, time, projection);

    outlines(&painter, &editor.document.scene.at(time), |_| true, &editor.selected(), &projection);
    let handles = handles_of(editor, time, &projection);
    let hovered = picture.hover_pos().and_then(|pointer| Handle::under(&handles, pointer));
    let active = editor.drag.as_ref().map(|drag| drag.grip).or(hovered);
    handles.iter().for_each(|it| handle(&painter, it, active == Some(it.grip)));
    if let Some((caption, pointer)) = caption.zip(picture.interact_pointer_pos()) {
        label(&painter, pointer + vec2(34.0, -16.0), &caption, Color32::WHITE);
    }
    axes(&painter, picture.rect.right_top() + vec2(-50.0, 50.0), &projection);
}

fn handles_of(editor: &mut Editor, time: f64, projection: &Projection) -> Vec<Handle> {
    let Some(object) = editor.unlocked().pop() else { return Vec::new() };
    let mut transform = Transform { scene: &mut editor.document.scene, object, time };
    Handle::all(editor.tools.active, &mut transform, projection)
}

/// Starts or continues the drag of a handle. Returns a caption that gives the change.
fn follow(
    picture: &Response,
    editor: &mut Editor,
    time: f64,
    projection: Projection,
) -> Option<String> {
    let (pointer, modifiers) = picture.ctx.input(|input| (input.pointer.clone(), input.modifiers));
    if pointer.primary_pressed() && picture.is_pointer_button_down_on() && !modifiers.shift {
        let mut others = editor.unlocked();
        let (from, object) = (pointer.press_origin()?, others.pop()?);
        let grip = Handle::under(&handles_of(editor, time, &projection), from)?;
        let transform = Transform { scene: &mut editor.document.scene, object, time };
        editor.drag = Some(HandleDrag::new(grip, &transform, projection, from).with(others));
        tracing::debug!("{grip:?} is taken");
    }
    let snaps = editor.tools.snaps != modifiers.command;
    let (scene, caption) = editor.drag.as_ref()?.follow(pointer.latest_pos()?, snaps);
    editor.document.scene = scene;
    Some(caption)
}

pub fn stroke(painter: &Painter, lines: &[[Pos2; 2]], width: f32, color: Color32) {
    for stroke in [Stroke::new(width + 1.5, SHADOW), Stroke::new(width, color)] {
        painter.extend(lines.iter().map(|line| Shape::line_segment(*line, stroke)));
    }
}

fn label(painter: &Painter, position: Pos2, text: &str, color: Color32) {
    for (offset, color) in [(Vec2::splat(1.0), Color32::BLACK), (Vec2::ZERO, color)] {
        painter.text(
            position + offset,
            Align2::CENTER_CENTER,
            text,
            FontId::proportional(14.0),
            color,
        );
    }
}

/// Outlines every object but the solids, which are visible anyway. The selection is drawn on top.
fn outlines(
    painter: &Painter,
    scene: &Scene,
    is_wanted: impl Fn(&Object) -> bool,
    selected: &[Object],
    projection: &Projection,
) {
    let is_plain = |object: &Object| {
        let is_solid = matches!(object, Object::Entry(List::Solid, _));
        !selected.contains(object) && !is_solid && !object.has_mark(Mark::Hidden, scene)
    };
    let plain = Object::all(scene).into_iter().filter(is_plain).map(|it| (it, 1.0, color_of(it)));
    for (object, width, color) in
        plain.chain(selected.iter().map(|&it| (it, 1.5, SELECTED))).filter(|it| is_wanted(&it.0))
    {
        let lines = Outline::of(object, scene).lines.into_iter();
        stroke(
            painter,
            &Vec::from_iter(lines.filter_map(|line| projection.line(line))),
            width,
            color,
        );
    }
}

fn handle(painter: &Painter, handle: &Handle, is_active: bool) {
    let color = match handle.grip {
        Grip::Move(axis) | Grip::Turn(axis) | Grip::Stretch(axis, _) if !is_active => AXES[axis],
        _ => Color32::WHITE,
    };
    let (edge, size) = (Stroke::new(1.0, SHADOW), if is_active { 7.0 } else { 5.5 });
    stroke(painter, &handle.lines, if is_active { 3.0 } else { 2.0 }, color);
    let Some(knob) = handle.knob else { return };
    painter.add(match handle.grip {
        Grip::Move(_) => {
            let along = size * (knob - handle.lines[0][0]).normalized();
            let corners = [1.6 * along, -along - along.rot90(), -along + along.rot90()];
            Shape::convex_polygon(corners.map(|corner| knob + corner).into(), color, edge)
        }
        Grip::Stretch(..) => {
            Shape::rect_filled(Rect::from_center_size(knob, Vec2::splat(2.0 * size)), 1.0, color)
        }
        _ => Shape::circle_filled(knob, size, color),
    });
}

/// The tank's axes as the camera sees them.
fn axes(painter: &Painter, middle: Pos2, projection: &Projection) {
    let [right, up, _] = projection.view.orbit.axes();
    painter.circle_filled(middle, 42.0, SHADOW);
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
        let direction = projection.tank * Vec3::ith(axis, 1.0);
        let seen = vec2(direction.dot(&right) as f32, -direction.dot(&up) as f32);
        stroke(painter, &[[middle, middle + 24.0 * seen]], 2.0, AXES[axis]);
        label(painter, middle + 33.0 * seen, name, AXES[axis]);
    }
}
