//! Scenes that are made in code.

use millrace::scene::*;

use crate::{raft_in_a_pool, start};

#[test]
fn a_scene_made_in_code_has_the_checks_of_a_file() {
    type Mistake = fn(&mut World);
    let mistakes: [(&str, Mistake); 17] = [
        ("tank.size", |world| world.tank.size.x = -1.0),
        ("gravity", |world| world.gravity.x = f64::INFINITY),
        ("materials", |world| world.materials[0] = Material::air()),
        ("materials", |world| {
            world.materials.push(Material { name: "gas".into(), ..Material::air() })
        }),
        ("materials.water", |world| world.materials.push(Material::default())),
        ("materials.water.density", |world| world.materials[0].density = 0.0),
        ("fluid.0.material", |world| world.fluids[0].material = 1),
        ("fluid.0.velocity", |world| world.fluids[0].velocity.x = f64::NAN),
        ("fluid.0.box.size", |world| {
            world.fluids[0] = Fluid::new(Shape::cuboid([1.0; 3], [0.0; 3]))
        }),
        ("fluid.0.sphere", |world| world.fluids[0] = Fluid::new(Shape::sphere([9.0; 3], 1.0))),
        ("solid", |world| world.solids = vec![world.solids[0].clone(); 1001]),
        ("solid.0.density", |world| world.solids[0].density = Some(-5.0)),
        ("solid.1.name", |world| world.solids.push(world.solids[0].clone())),
        ("rope.0.solid", |world| world.ropes.push(Rope::on(1))),
        ("probe.0.solid", |world| world.solids.clear()),
        ("emitter.0.direction", |world| {
            world.emitters.push(Emitter { direction: Vec3::zeros(), ..Emitter::default() })
        }),
        ("outlet.0.side", |world| {
            world.inlets.push(Inlet::default());
            world.outlets.push(Outlet::default());
        }),
    ];
    raft_in_a_pool().check().unwrap();
    for (wrong_key, mistake) in mistakes {
        let mut scene = raft_in_a_pool();
        mistake(&mut scene.world);
        let error = scene.check().expect_err(wrong_key);
        assert!(matches!(&error, Error::Invalid { key, .. } if key == wrong_key), "{error}");
        assert!(scene.to_toml().is_err() && scene.set("spacing", 0.1).is_err(), "{wrong_key}");
    }

    let mut scene = raft_in_a_pool();
    scene.world.solids[0].density = Some(-5.0);
    let text = raft_in_a_pool().to_toml().unwrap().replace("density = 500", "density = -5");
    let from_file = Scene::parse(&text).unwrap_err().to_string();
    assert!(from_file.contains(&scene.check().unwrap_err().to_string()), "{from_file}");
}

#[test]
fn it_has_the_warnings_of_a_file_and_its_directions_are_normalised() {
    let mut scene = raft_in_a_pool();
    assert_eq!(scene.warnings(), [""; 0]);
    let (position, direction) = (Vec3::new(0.4, 5.0, 0.3), Vec3::new(0.0, -3.0, 4.0));
    scene.world.emitters.push(Emitter { position, direction, ..Emitter::default() });
    assert!(scene.warnings().concat().starts_with("`emitter.0` is outside the tank"));
    assert_eq!(start(&scene).scene().world.emitters[0].direction, Vec3::new(0.0, -0.6, 0.8));
}

#[test]
fn set_changes_its_key_and_nothing_else() {
    let mut scene = raft_in_a_pool();
    scene.world.materials.insert(0, Material::named("oil"));
    scene.world.fluids[0].material = 1;
    let turned = scene.world.solids[0].shape.clone().rotated([1.0 / 3.0, 20.0 / 7.0, 0.1]);
    scene.world.solids[0].shape = turned;

    let mut expected = scene.clone();
    expected.world.solids[0].density = Some(300.0);
    expected.world.gravity = Vec3::new(0.0, -1.62, 0.0);
    expected.world.solids[0].center_of_mass = Some(Vec3::new(0.0, -0.01, 0.0));
    expected.world.tank.tilt.z = 10.0;
    expected.solver.method = Method::Dfsph;
    scene.set("solid.raft.density", 300).unwrap();
    scene.set("gravity.y", -1.62).unwrap();
    scene.set("solid.0.center_of_mass.y", -0.01).unwrap();
    scene.set("tank.tilt", "0, 0, 10").unwrap();
    scene.set("solver.method", "dfsph").unwrap();
    assert_eq!(scene, expected);

    for (key, value) in [("solid.raft.density", "-1"), ("gravity", "1"), ("solver.method", "sph")] {
        let error = scene.set(key, value).unwrap_err().to_string();
        assert!(error.contains(key) && !error.contains("--set"), "{error}");
    }
    let error = scene.set("solid.raft.densty", 300).unwrap_err();
    assert!(
        matches!(&error, Error::Setting(cause) if cause.contains("nearest known one is `density`"))
    );
    assert_eq!(scene, expected);
}

#[test]
fn a_track_made_in_code_is_that_of_a_file() {
    let mut scene = raft_in_a_pool();
    let written = "[[track]]\nkey = 'tank.tilt.z'\npoints = [[0, 0], [2, 10]]";
    let expected = Scene::parse(&format!("{}\n{written}", scene.to_toml().unwrap())).unwrap();
    for (key, points) in [
        ("tank.tilt", &[(0.0, 0.0)][..]),
        ("tank.size.x", &[(0.0, 1.0)]),
        ("tank.tilt.z", &[]),
        ("tank.tilt.z", &[(1.0, 0.0), (1.0, 1.0)]),
        ("tank.tilt.z", &[(0.0, f64::NAN)]),
    ] {
        assert!(matches!(scene.add_track(key, points), Err(Error::Setting(_))), "{key} {points:?}");
    }
    scene.add_track("tank.tilt.z", &[(0.0, 0.0), (2.0, 10.0)]).unwrap();
    assert_eq!(scene, expected);
}

#[test]
fn a_file_or_a_mesh_that_is_wrong_names_its_cause() {
    let cause = |error: Error| match error {
        Error::File(cause) => cause,
        other => panic!("{other:?}"),
    };
    assert!(cause(Scene::load("dam-brake").unwrap_err()).contains("the nearest is `dam-break`"));
    assert!(cause(Scene::parse("tank.size = 1").unwrap_err()).starts_with("scene:1: `tank.size`"));
    assert!(cause(Shape::load_mesh("missing.obj").unwrap_err()).contains("missing.obj"));
    let corners = [Vec3::zeros(), Vec3::x(), Vec3::y()];
    assert!(cause(Shape::mesh(&corners, &[[0, 1, 3]]).unwrap_err()).contains("vertex"));
}
