use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::Index;

use super::{EVERYTHING, open, seeded};
use crate::scene::*;

fn read_like(text: &str, tuned: &Scene) -> Scene {
    let mut scene = Scene::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    scene.world.order_materials_like(&tuned.world.materials);
    scene
}

#[test]
fn an_untouched_scene_saves_as_it_was() {
    for text in BUILT_IN.iter().map(|scene| scene.text).chain([EVERYTHING]) {
        let file = open(text, &[]).unwrap();
        assert_eq!(file.text_for(&file.scene).unwrap(), text);
    }
}

#[test]
fn only_what_changed_is_rewritten_and_comments_stay_with_their_subjects() {
    let file = open(EVERYTHING, &[]).unwrap();
    let mut scene = file.scene.clone();
    scene.solver.spacing = None;
    scene.solver.tolerance = 0.0005;
    scene.world.materials[0].viscosity = 0.5;
    scene.world.solids[0].shape.pose.translation.x = 0.3;
    List::Solid.remove(&mut scene, 1);
    scene.world.solids.push(Solid::new(Shape::cuboid(Vec3::zeros(), Vec3::new(0.1, 0.2, 0.3))));
    let text = file.text_for(&scene).unwrap();

    let paddle = &EVERYTHING[EVERYTHING.find("# The paddle").unwrap()..];
    let expected = EVERYTHING
        .replace("spacing = 0.05 # coarse", "# coarse")
        .replace("0.002 # loose", "0.0005 # loose")
        .replace("[[fluid]]", "[materials.water]\nviscosity = 0.5\n\n[[fluid]]")
        .replace("[0.2, 0.35, 0.2]", "[0.3, 0.35, 0.2]")
        .replace(&paddle[..paddle.find("# The wheel").unwrap()], "")
        .replace(
            "[[emitter]]",
            "[[solid]]\nbox = { min = [0, 0, 0], max = [0.1, 0.2, 0.3] }\n\n[[emitter]]",
        );
    assert_eq!(text, expected);
    assert_eq!(read_like(&text, &scene), scene);
}

#[test]
fn meshes_are_still_found_after_saving_elsewhere() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir_all(path("first/parts")).unwrap();
    fs::create_dir(path("second")).unwrap();
    fs::write(path("first/parts/a.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3").unwrap();
    fs::write(path("first/a.toml"), EVERYTHING.replace("builtin:wheel", "parts/a.obj")).unwrap();
    let mut file = SceneFile::open(path("first/a.toml"), &[]).unwrap();
    let scene = file.scene.clone();

    for (name, mesh) in [
        ("second/b.toml", "\"../first/parts/a.obj"),
        ("c.toml", "first"),
        ("first/d.toml", "\"parts/a.obj"),
    ] {
        file.save(&scene, &path(name), |text| Ok(fs::write(path(name), text)?)).unwrap();
        assert!(file.text.contains(mesh), "{}", file.text);
        assert_eq!(SceneFile::open(path(name), &[]).unwrap().scene, scene);
    }
}

#[test]
fn a_project_that_is_saved_as_another_can_be_moved() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir_all(path("project/shots")).unwrap();
    fs::write(path("project/a.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3").unwrap();
    fs::write(path("project/g.csv"), "t,g\n0,1\n").unwrap();
    fs::write(path("project/sky.hdr"), "").unwrap();
    let text = "tank.size = [1, 1, 1]\nlook.environment = 'sky.hdr'\ntrack = [{ key = 'gravity.x', file = 'g.csv' }]";
    fs::write(path("project/a.toml"), text).unwrap();
    let mut file = SceneFile::open(path("project/a.toml"), &[]).unwrap();
    // As a mesh that is dropped on the window is.
    let (mut scene, dropped) = (file.scene.clone(), path("project/a.obj"));
    scene.world.solids.push(Solid::new(Shape::mesh_fitted(&dropped, Vec3::zeros(), 0.5).unwrap()));
    let copy = path("project/shots/b.toml");
    file.save(&scene, &copy, |text| Ok(fs::write(&copy, text)?)).unwrap();

    fs::rename(path("project"), path("moved")).unwrap();
    let moved = SceneFile::open(path("moved/shots/b.toml"), &[]).unwrap();
    assert!(moved.scene.presentation.look.panorama.unwrap().path.exists(), "{}", moved.text);
    assert_eq!((moved.scene.world.solids.len(), moved.scene.tracks.len()), (1, 1));
}

/// Moves one parameter as a slider would. Rotations get whole degrees, which survive a quaternion.
fn tune<T: Described>(owner: &mut T, which: Index, share: f64) {
    let parameter = which.get(owner.parameters());
    let (low, high) = parameter.slider;
    let number = low + share * (high - low);
    let value = match parameter.kind {
        _ if parameter.optional && share < 0.3 => Value::Unset,
        _ if parameter.key == "rotation" => Value::Vector(Vec3::new(0.0, number.round(), 0.0)),
        Kind::Number => Value::Number(number),
        Kind::Vector | Kind::Direction | Kind::Color => Value::Vector(Vec3::new(number, high, low)),
        Kind::Flag => Value::Flag(share < 0.6),
        Kind::Choice(names) => Value::Choice((share * names.len() as f64) as usize),
        Kind::Flags(_) => Value::Flags([0.1, 0.3, 0.5, 0.6, 0.7, 0.9].map(|bar| share > bar)),
    };
    parameter.set(owner, value);
}

fn change(scene: &mut Scene, (kind, entry, which, share): (usize, Index, Index, f64)) {
    let center = Vec3::repeat(share);
    let shapes = [
        Shape::sphere(center, 0.1),
        Shape::cuboid(center, center * 2.0),
        Shape::cylinder(center, 0.1, share),
        Shape::mesh_fitted(Path::new("builtin:wheel"), center, share).unwrap(),
    ];
    let (solids, emitters) = (!scene.world.solids.is_empty(), !scene.world.emitters.is_empty());
    match kind {
        0 => tune(scene, which, share),
        1 => tune(&mut scene.world.tank, which, share),
        2 => tune(&mut scene.solver, which, share),
        3 => tune(&mut scene.presentation.look, which, share),
        4 => tune(entry.get_mut(&mut scene.world.materials), which, share),
        5 if solids => tune(entry.get_mut(&mut scene.world.solids), which, share),
        6 if solids => tune(&mut entry.get_mut(&mut scene.world.solids).shape, which, share),
        7 if solids => List::Solid.remove(scene, entry.index(scene.world.solids.len())),
        8 => {
            let at = entry.index(scene.world.solids.len() + 1);
            scene.world.solids.insert(at, Solid::new(which.get(&shapes).clone()));
        }
        9 if emitters => tune(entry.get_mut(&mut scene.world.emitters), which, share),
        10 if emitters => {
            scene.world.emitters.remove(entry.index(scene.world.emitters.len()));
        }
        11 => {
            let blank = if share < 0.5 { Emitter::rectangular() } else { Emitter::default() };
            let material =
                scene.world.material_index(&which.get(&Material::presets()).name).unwrap();
            scene.world.emitters.push(Emitter { material, ..blank });
        }
        12 => scene.world.forces = vec![*which.get(&[Force::vortex(), Force::attractor()])],
        13 => scene.world.drains = vec![which.get(&shapes).clone()],
        14 => {
            scene.presentation.camera =
                (share < 0.5).then(|| Camera { target: center, ..Camera::default() })
        }
        15 if solids => {
            let solid = entry.get_mut(&mut scene.world.solids);
            solid.hinge = (share < 0.8).then(|| solid.hinge.unwrap_or_default());
            solid.hinge.iter_mut().for_each(|hinge| tune(hinge, which, share));
        }
        16 if solids => {
            scene.world.ropes.push(Rope::on(entry.index(scene.world.solids.len())));
            tune(entry.get_mut(&mut scene.world.ropes), which, share);
        }
        18 => {
            let mut lamp = Lamp::new(*entry.get(&LampKind::ALL));
            tune(&mut lamp, which, share);
            scene.presentation.lamps.truncate(2);
            scene.presentation.lamps.insert(0, lamp);
        }
        19 => tune(&mut scene.presentation.shot, which, share),
        20 => entry.get(&Object::all(scene)).set_mark(*which.get(&Mark::ALL), scene, share < 0.8),
        17 => scene.world.fluids[0].region = Region::Fill(Fill { from: center, level: share }),
        _ => scene.world.fluids[0].region = Region::Shape(Shape::cuboid(Vec3::zeros(), center)),
    }
}

/// The ways in which TOML lets the same thing be said.
const OTHER_LAYOUT: &str = "# Unusual, but valid.
tank.size = [1, 1, 1]
solver = { tolerance = 0.01 }
materials.tar.density = 1200
# Inline.
solid = [{ sphere = { center = [0, 0, 0], radius = 1 } }, { box = { min = [0, 0, 0], max = [1, 1, 1] } }]
[emitter]
position = [0, 0, 0]
[[fluid]]
[fluid.box]
min = [0, 0, 0]
max = [1, 1, 1]
[[drain]]
[drain.sphere]
center = [0, 0, 0]
radius = 1
";

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_tuned_scene_comes_back_exactly(
        text in prop::sample::select(&[EVERYTHING, OTHER_LAYOUT][..]),
        changes in prop::collection::vec((0..22_usize, any::<Index>(), any::<Index>(), 0.01..0.99), 1..12),
    ) {
        let file = open(text, &[]).unwrap();
        let mut scene = file.scene.clone();
        changes.into_iter().for_each(|what| change(&mut scene, what));
        // Not every tank can be periodic.
        if periodic::check(&scene.world).is_err() {
            scene.world.tank.periodic = [false; 2];
        }
        let shot = &mut scene.presentation.shot;
        shot.end = shot.end.map(|end| end.max(shot.start));
        // Entries were taken out without their marks.
        let objects = Object::all(&scene);
        scene.presentation.marks.retain(|&(list, at, _)| objects.contains(&Object::Entry(list, at)));
        let saved = file.text_for(&scene).unwrap();
        prop_assert!(read_like(&saved, &scene) == scene, "{saved}");
        prop_assert!(saved.contains(text.lines().next().unwrap()), "{saved}");
    }
}

#[test]
fn a_panorama_is_still_found_after_saving_elsewhere() {
    let (home, away) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (first, second) = (home.path().join("a.toml"), away.path().join("b.toml"));
    let text = "tank.size = [1, 1, 1]\nlook.environment = 'Sky.HDR'\n\
                [[fluid]]\nbox = { min = [0, 0, 0], max = [1, 0.5, 1] }";
    std::fs::write(&first, text).unwrap();
    std::fs::write(home.path().join("Sky.HDR"), "the sky").unwrap();
    let mut file = SceneFile::open(&first, &[]).unwrap();
    let mut scene = file.scene.clone();
    file.save(&scene, &second, |text| Ok(std::fs::write(&second, text)?)).unwrap();
    let reopened = SceneFile::open(&second, &[]).unwrap();
    assert_eq!(
        std::fs::read(reopened.scene.presentation.look.panorama.unwrap().path).unwrap(),
        b"the sky"
    );

    scene.presentation.look.panorama = None;
    assert_eq!(
        Scene::parse(&file.text_for(&scene).unwrap()).unwrap().presentation.look,
        scene.presentation.look
    );
}
