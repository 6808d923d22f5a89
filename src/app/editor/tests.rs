//! Tests of handles, picking and placement, on every kind of object.

use egui::{Pos2, vec2};
use nalgebra::Isometry3;

use super::picking::object_at;
use super::*;
use crate::picture::{Part, View};
use crate::scene::*;

fn blank() -> Editor {
    Editor::new(SceneFile::blank().unwrap())
}

fn add(editor: &mut Editor, list: List, kind: &str) -> Object {
    editor
        .add(catalogue::make(list, kind, &editor.document.scene, editor.selection()).unwrap())
        .unwrap()
}

fn projection(scene: &Scene) -> Projection {
    let view = View { shift: 0.27, ..View::new(scene, [2560, 1440]) };
    // Tilted and shifted, so that the tank's frame is not the world's.
    Projection {
        view,
        tank: Isometry3::new(Vec3::x() * 0.1, Vec3::z() * 0.1),
        pixels_per_point: 2.0,
    }
}

fn transform(editor: &mut Editor, time: f64) -> Transform<'_> {
    Transform { object: editor.selection().unwrap(), scene: &mut editor.document.scene, time }
}

fn handles(editor: &mut Editor, tool: Tool) -> Vec<Handle> {
    let projection = projection(&editor.document.scene);
    Handle::all(tool, &mut transform(editor, 0.0), &projection)
}

/// Drags a handle from one point of the tank to another.
fn drag(editor: &mut Editor, grip: Grip, time: f64, points: [Vec3; 2], snaps: bool) {
    let projection = projection(&editor.document.scene);
    let [from, to] = points.map(|point| projection.position(point).unwrap());
    let drag = HandleDrag::new(grip, &transform(editor, time), projection, from);
    editor.document.scene = drag.follow(to, snaps).0;
}

fn bounds(editor: &Editor) -> [[f64; 3]; 2] {
    let (low, high) = editor.selection().unwrap().shape(&editor.document.scene).unwrap().bounds();
    [low, high].map(|corner| corner.map(|x| (x * 1e9).round() / 1e9).into())
}

fn assert_reopens(editor: &Editor) {
    let text = editor.document.file.text_for(&editor.document.scene).unwrap();
    let reopened = Scene::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(reopened, editor.document.scene, "{text}");
}

#[test]
fn a_box_is_moved_stretched_and_turned_in_whole_steps() {
    let mut editor = blank();
    assert_reopens(&editor);
    add(&mut editor, List::Fluid, "box");
    assert_eq!(bounds(&editor), [[0.0, 0.0, 0.3], [0.4, 0.4, 0.7]]);
    let along = |from: Vec3, axis, length| [from, from + Vec3::ith(axis, length)];

    drag(&mut editor, Grip::Move(0), 0.0, along(Vec3::new(0.2, 0.2, 0.5), 0, 0.52), true);
    assert_eq!(bounds(&editor), [[0.5, 0.0, 0.3], [0.9, 0.4, 0.7]]);
    drag(&mut editor, Grip::Stretch(1, 1.0), 0.0, along(Vec3::new(0.7, 0.4, 0.5), 1, 0.123), false);
    assert_eq!(bounds(&editor), [[0.5, 0.0, 0.3], [0.9, 0.523, 0.7]]);
    drag(
        &mut editor,
        Grip::Stretch(2, -1.0),
        0.0,
        along(Vec3::new(0.7, 0.2615, 0.3), 2, -0.24),
        true,
    );
    assert_eq!(bounds(&editor), [[0.5, 0.0, 0.0], [0.9, 0.523, 0.7]], "it is flush with the wall");

    let middle = Vec3::new(0.7, 0.2615, 0.35);
    drag(
        &mut editor,
        Grip::Turn(2),
        0.0,
        [middle + Vec3::x() * 0.3, middle + Vec3::y() * 0.3],
        true,
    );
    assert_eq!(bounds(&editor), [[0.4385, 0.0615, 0.0], [0.9615, 0.4615, 0.7]]);
    let turn = editor.document.scene.world.fluids[0].shape().unwrap().pose.rotation;
    assert!((turn * Vec3::x() - Vec3::y()).norm() < 1e-9, "it turns with the pointer");

    drag(&mut editor, Grip::Move(0), 0.0, along(middle, 0, -1.5), true);
    assert_eq!(transform(&mut editor, 0.0).outline().middle().x, 0.0, "it stays in the tank");
    assert_reopens(&editor);
}

#[test]
fn each_handle_of_each_kind_of_object_changes_it_and_the_scene_reopens_unchanged() {
    let mut tried = 0;
    for list in List::TABLES {
        for kind in catalogue::kinds(list) {
            let mut editor = blank();
            add(&mut editor, List::Fluid, "box");
            editor
                .add(
                    catalogue::from_file(
                        List::Solid,
                        "builtin:duck".as_ref(),
                        &editor.document.scene,
                    )
                    .unwrap(),
                )
                .unwrap();
            let object = add(&mut editor, list, kind);
            object.rename(&mut editor.document.scene, "it's [mine]").unwrap();
            let (before, projection) =
                (editor.document.scene.clone(), projection(&editor.document.scene));
            // The tank and the duck are in every scene, so they are tried only once.
            let others = [Object::Tank, Object::Entry(List::Solid, 0)];
            for object in [object].into_iter().chain(others.into_iter().filter(|_| kind == "fill"))
            {
                editor.select([object]);
                for tool in [Tool::Move, Tool::Turn, Tool::Scale] {
                    editor.document.scene = before.clone();
                    for Handle { grip, knob, lines } in handles(&mut editor, tool) {
                        let from = knob.unwrap_or_else(|| lines[5][0]);
                        let outwards =
                            lines.first().map_or(vec2(1.0, -1.0), |line| line[1] - line[0]);
                        editor.document.scene = before.clone();
                        let drag =
                            HandleDrag::new(grip, &transform(&mut editor, 0.0), projection, from);
                        assert_eq!(drag.follow(from, true).0, before, "a click changes {kind}");
                        editor.document.scene =
                            drag.follow(from + 25.0 * outwards.normalized(), false).0;
                        // Turning an object about its axis of symmetry changes nothing.
                        let is_idle = grip == Grip::Turn(1)
                            && list != List::Solid
                            && object.shape(&before).is_none()
                            || (kind == "front" && grip == Grip::Turn(0));
                        assert!(
                            is_idle || editor.document.scene != before,
                            "{object}, {kind}: {grip:?}"
                        );
                        assert_reopens(&editor);
                        tried += 1;
                    }
                }
            }
        }
    }
    assert!(tried > 200, "{tried}");
}

#[test]
fn a_click_finds_each_object_by_its_outline_its_picture_or_its_inside() {
    let mut editor = blank();
    let kinds = [
        (List::Fluid, "box"),
        (List::Solid, "sphere"),
        (List::Emitter, "round"),
        (List::Drain, "cylinder"),
        (List::Force, "vortex"),
        (List::Probe, "height"),
    ];
    let objects = kinds.map(|(list, kind)| add(&mut editor, list, kind));
    let (scene, projection) = (&editor.document.scene, projection(&editor.document.scene));
    let at = |point: Vec3, seen| {
        object_at(projection.position(point).unwrap(), seen, scene, &projection)
    };
    for object in objects.into_iter().filter(|it| *it != objects[1]).chain([Object::Tank]) {
        let middles =
            Outline::of(object, scene).lines.into_iter().map(|[from, to]| from.lerp(&to, 0.4));
        let found = Vec::from_iter(middles.map(|point| at(point, None) == Some(object)));
        assert!(2 * found.iter().filter(|is| **is).count() > found.len(), "{object}");
    }
    let inside = Vec3::new(0.15, 0.2, 0.6);
    assert_eq!(at(inside, None), Some(objects[0]));
    assert_eq!(at(inside, Some(Part::Solid(0))), Some(objects[1]));
    assert_eq!(at(Vec3::new(1.85, 0.6, 0.5), None), Some(Object::Tank));
    assert_eq!(object_at(Pos2::new(2.0, 2.0), None, scene, &projection), None);
}

#[test]
fn new_objects_and_copies_go_into_free_space() {
    let mut editor = Editor::new(SceneFile::open("obstacle", &[]).unwrap());
    for kind in ["box", "sphere", "cylinder"].repeat(3) {
        add(&mut editor, List::Solid, kind);
        editor.duplicate().unwrap();
    }
    let scene = &editor.document.scene;
    let all = Vec::from_iter(scene.world.shapes().map(Shape::bounds));
    for (index, (low, high)) in all.iter().enumerate().skip(all.len() - 18) {
        assert!(low.min() > -1e-6 && (high - scene.world.tank.size).max() < 1e-6);
        let overlaps = |(from, to): &(Vec3, Vec3)| (high.inf(to) - low.sup(from)).min() > 1e-6;
        assert!(!all[..index].iter().any(overlaps), "{index}");
    }
}

#[test]
fn a_file_comes_in_upright_and_under_its_own_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Spire v2.STL");
    let [a, b, c, top] =
        ["0 0 0", "1 0 0", "0 1 0", "0 0 4"].map(|point| format!("vertex {point}\n"));
    let facet = |[p, q, r]: [&String; 3]| {
        format!("facet normal 0 0 0\nouter loop\n{p}{q}{r}endloop\nendfacet\n")
    };
    let facets = [[&a, &c, &b], [&a, &b, &top], [&a, &top, &c], [&b, &c, &top]].map(facet);
    std::fs::write(&path, format!("solid s\n{}endsolid s\n", facets.concat())).unwrap();
    let mut editor = blank();
    for name in ["Spire v2", "Spire v3"] {
        let object = editor
            .add(catalogue::from_file(List::Solid, &path, &editor.document.scene).unwrap())
            .unwrap();
        assert_eq!(object.name(&editor.document.scene), Some(name));
        let [low, high] = bounds(&editor).map(Vec3::from);
        assert_eq!((high - low).imax(), 1);
    }
}

#[test]
fn names_and_tracks_stay_with_their_objects() {
    let mut editor = blank();
    let nozzles = [0; 3].map(|_| add(&mut editor, List::Emitter, "round"));
    let scene = &mut editor.document.scene;
    for (nozzle, name) in nozzles.iter().zip(["hot", "cold", "tap [1]"]) {
        nozzle.rename(scene, name).unwrap();
    }
    for refused in ["cold", " ", "two\nlines", "tank"] {
        assert!(nozzles[0].rename(scene, refused).is_err(), "{refused}");
    }
    Keyframer::new(scene, nozzles[2].owner(), 1.0).toggle_point("speed");
    editor.select([nozzles[0]]);
    editor.delete().unwrap();
    editor.select([nozzles[0]]);
    editor.duplicate().unwrap();
    let scene = &editor.document.scene;
    assert_eq!(nozzles.map(|it| it.name(scene).unwrap()), ["cold", "tap [1]", "cold2"]);
    assert_eq!(scene.tracks[0].target.owner, nozzles[1].owner());
    assert_reopens(&editor);

    let text = editor.document.file.text_for(scene).unwrap();
    let setting = ["emitter.cold2.speed=7".parse().unwrap()];
    let changed = SceneFile::from_text("", &text, &mut Files::default(), &setting).unwrap();
    assert_eq!(changed.scene.world.emitters[2].speed, 7.0);
}

#[test]
fn moving_a_tracked_object_sets_a_point_at_the_time_that_is_shown() {
    let text = "tank.size = [2, 1.2, 1]
solid = [{ box = { center = [1, 0.2, 0.5], size = [0.1, 0.4, 1] } }]
track = [{ key = 'solid.0.box.center.y', points = [[0, 0.2], [4, 0.6]] }]";
    let mut editor =
        Editor::new(SceneFile::from_text("", text, &mut Files::default(), &[]).unwrap());
    editor.select([Object::Entry(List::Solid, 0)]);
    let middle = Vec3::new(1.0, 0.4, 0.5);
    drag(&mut editor, Grip::Move(1), 2.0, [middle, middle + Vec3::y() * 0.3], true);
    let scene = &editor.document.scene;
    let points =
        Vec::from_iter(scene.tracks[0].points.iter().map(|(time, value)| [*time, value.x]));
    assert_eq!(points, [[0.0, 0.2], [2.0, 0.7], [4.0, 0.6]]);
    assert_eq!(scene.world.solids, editor.document.file.scene.world.solids);
    assert_reopens(&editor);
}

#[test]
fn a_scene_that_is_opened_pours_its_own_material() {
    let mut editor = blank();
    editor.open(SceneFile::open("honey", &[]).unwrap());
    assert_eq!(editor.tools.material, "honey");
}

#[test]
fn particles_are_doubled_only_once_they_have_been_counted() {
    use crate::app::engine::Status;
    let mut editor = Editor::new(SceneFile::open("dam-break", &[]).unwrap());
    editor.refine(2.0, &Status::default());
    assert!(!editor.document.is_unsaved());
    editor.refine(2.0, &Status { nominal_particles: 10_000, ..Status::default() });
    let scene = &editor.document.scene;
    assert_eq!(scene.solver.spacing, Some(crate::sim::spacing_for(scene, 20_000)));
}

#[test]
fn a_new_nozzle_leaves_a_pool_its_particles() {
    use crate::app::engine::Status;
    use crate::sim::spacing_for;
    let text =
        "tank.size = [2, 1.2, 1]\nfluid = [{ box = { min = [0, 0, 0], max = [0.4, 0.4, 0.4] } }]";
    let mut editor =
        Editor::new(SceneFile::from_text("pool", text, &mut Default::default(), &[]).unwrap());
    let spacing = spacing_for(&editor.document.scene, 4096);
    let running = Status { spacing, nominal_particles: 4096, ..Status::default() };
    for (list, kind, expected) in
        [(List::Solid, "box", None), (List::Emitter, "round", Some(spacing))]
    {
        editor.add(catalogue::make(list, kind, &editor.document.scene, None).unwrap()).unwrap();
        assert_eq!(editor.keep_resolution(&running), expected.is_some());
        assert_eq!(editor.document.scene.solver.spacing, expected);
    }
}

/// Three boxes of 0.2 m on the floor, at these x.
fn boxes(places: [f64; 3]) -> (Editor, [Object; 3]) {
    let mut editor = blank();
    let solid = |x| Entry::Solid(Solid::new(Shape::cuboid_around([x, 0.1, 0.5], [0.2; 3])).into());
    let objects = places.map(|x| editor.add(solid(x)).unwrap());
    (editor, objects)
}

fn centres(editor: &Editor) -> Vec<[f64; 3]> {
    editor
        .document
        .scene
        .world
        .solids
        .iter()
        .map(|it| it.shape.pose.translation.vector.into())
        .collect()
}

#[test]
fn several_objects_move_turn_and_are_copied_as_one() {
    let (mut editor, [a, b, _]) = boxes([0.4, 0.8, 1.8]);
    editor.select([a, b]);
    let (projection, middle) = (projection(&editor.document.scene), Vec3::new(0.8, 0.1, 0.5));
    let follow = |editor: &mut Editor, grip, points: [Vec3; 2]| {
        let [from, to] = points.map(|point| projection.position(point).unwrap());
        let drag = HandleDrag::new(grip, &transform(editor, 0.0), projection, from).with(vec![a]);
        editor.document.scene = drag.follow(to, true).0;
    };
    follow(&mut editor, Grip::Turn(2), [middle - Vec3::x() * 0.3, middle + Vec3::y() * 0.3]);
    follow(&mut editor, Grip::Move(0), [middle, middle + Vec3::x() * 0.2]);
    assert_eq!(centres(&editor), [[1.0, 0.5, 0.5], [1.0, 0.1, 0.5], [1.8, 0.1, 0.5]]);

    editor.duplicate().unwrap();
    let [.., upper, lower] = centres(&editor)[..] else { panic!() };
    assert!((Vec3::from(upper) - Vec3::from(lower) - Vec3::y() * 0.4).norm() < 1e-6);
    assert_eq!((centres(&editor).len(), editor.selected().len()), (5, 2));
}

#[test]
fn what_is_locked_stays_and_marks_follow_their_objects() {
    let (mut editor, [a, b, c]) = boxes([0.4, 0.8, 1.2]);
    let nozzle = add(&mut editor, List::Emitter, "round");
    editor.select([c, nozzle]);
    Mark::ALL.into_iter().for_each(|mark| editor.toggle(mark));
    assert!(editor.delete().unwrap_err().to_string().contains("locked"));
    editor.select_all();
    assert_eq!(editor.selected(), [a, b]);
    editor.pick(Some(c), true);
    editor.delete().unwrap();
    assert_eq!(centres(&editor), [[1.2, 0.1, 0.5]]);

    let scene = &editor.document.scene;
    assert!([a, nozzle].iter().all(|it| Mark::ALL.iter().all(|mark| it.has_mark(*mark, scene))));
    let projection = projection(scene);
    let place = projection.position(Vec3::new(1.2, 0.1, 0.5)).unwrap();
    assert_ne!(object_at(place, Some(Part::Solid(0)), scene, &projection), Some(a));
    assert_reopens(&editor);
}

#[test]
fn solids_are_cut_out_of_the_last_selected() {
    let (mut editor, [a, b, c]) = boxes([0.4, 0.55, 1.2]);
    editor.select([c, b]);
    assert!(editor.cut().unwrap_err().to_string().contains("overlap"));
    editor.select([a, b]);
    editor.cut().unwrap();
    let (low, high) = editor.document.scene.world.solids[0].shape.bounds();
    assert!((low.x - 0.5).abs() < 1e-6 && (high.x - 0.65).abs() < 1e-6, "{low} {high}");
    assert_eq!(centres(&editor).len(), 2);
}

#[test]
fn every_lamp_has_handles() {
    for kind in catalogue::kinds(List::Lamp) {
        let mut editor = blank();
        add(&mut editor, List::Lamp, kind);
        let grips = |editor: &mut Editor, tool| {
            Vec::from_iter(handles(editor, tool).iter().map(|it| it.grip))
        };
        assert!(grips(&mut editor, Tool::Move).contains(&Grip::Move(0)), "{kind}");
        assert!(grips(&mut editor, Tool::Scale).contains(&Grip::Stretch(0, 1.0)), "{kind}");
        assert_eq!(grips(&mut editor, Tool::Turn).contains(&Grip::Turn(1)), kind != "point");
    }
}

#[test]
fn a_tank_that_was_made_for_terrain_follows_its_crop() {
    let folder = tempfile::tempdir().unwrap();
    let (path, heights) =
        (folder.path().join("a.asc"), "500 501 502 503 504 505 506 507\n".repeat(6));
    let header = "ncols 8\nnrows 6\nxllcorner 1000\nyllcorner 2000\ncellsize 10\n";
    std::fs::write(&path, format!("{header}{heights}")).unwrap();
    let whole = catalogue::landscape(&path).unwrap();
    let mut wider = whole.clone();
    wider.world.tank.size.x = 200.0;
    for (before, size) in [(whole, [40.0, 30.0]), (wider, [200.0, 60.0])] {
        let mut scene = before.clone();
        let crop = "solid.0.terrain.crop=[1020, 2010, 1060, 2040]".parse().unwrap();
        scene.apply_in(folder.path(), &[crop]).unwrap();
        catalogue::follow_terrain(&before, &mut scene);
        assert_eq!(<[f64; 2]>::from(scene.world.tank.size.xz()), size);
    }
}
