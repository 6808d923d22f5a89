//! Tests of importing SPlisHSPlasH scenes.

use std::f64::consts::FRAC_PI_2;
use std::path::Path;

use serde_json::{Value as Json, json};

use super::import;
use crate::scene::tests::samples;
use crate::scene::*;

/// A scene with the flaws of real files: a duplicate key, a misspelt key, an empty list, and 1 for
/// true.
pub const UNTIDY: &str = r#"{
    "Configuration": {
        "particleRadius": 1, "particleRadius": 0.05, "gravitaton": [0, 0, 0], "simulationMethod": 3,
        "maxError": 0.05, "cflMethod": 0, "timeStepSize": 0.002, "cameraPosition": [0, 2, 5]
    },
    "Materials": [{
        "id": "Fluid", "density0": 800, "viscosityMethod": 7, "viscosity": 0.5,
        "viscosityBoundary": 0.25, "maxEmitterParticles": 500, "emitterReuseParticles": 1,
        "emitterBoxMin": [-9, -9, -9], "emitterBoxMax": [1.5, 9, 9]
    }],
    "RigidBodies": [
        { "geometryFile": "UnitBox.obj", "translation": [1, 1, 0], "scale": 0.2, "isDynamic": 1,
          "density": 300 },
        { "geometryFile": "..\\files\\UnitBox.obj", "translation": [0, 1.5, 0], "scale": [4, 3, 2],
          "mapInvert": true }
    ],
    "FluidBlocks": [{ "start": [-0.5, 0, -0.5], "end": [0.5, 1, 0.5], "scale": [1, 2, 1],
                      "translation": [-1, 0, 0], "initialVelocity": [1, 0, 0] }],
    "Emitters": [{ "width": 4, "height": 2, "translation": [0, 2, 0], "rotationAxis": [0, 0, 1],
                   "rotationAngle": -1.5707963267948966, "velocity": 3, "emitEndTime": 2 }],
    "HingeJoints": []
}"#;

fn imported(json: &str) -> anyhow::Result<(Scene, String)> {
    let imported = import(json, Path::new("nowhere"), &mut Files::default())?;
    Ok((Scene::parse(&imported.text)?, imported.notes.join("\n")))
}

fn changed(change: impl FnOnce(&mut Json)) -> anyhow::Result<(Scene, String)> {
    let mut json = serde_json::from_str(UNTIDY).unwrap();
    change(&mut json);
    imported(&json.to_string())
}

#[test]
fn an_untidy_scene_keeps_its_meaning() {
    let (scene, notes) = imported(UNTIDY).unwrap();
    let at = Vec3::new;
    assert_eq!((scene.solver.spacing, scene.world.gravity.y), (Some(0.1), -9.81));
    assert_eq!((scene.solver.tolerance, scene.solver.time_step), (0.0005, Some(0.002)));
    assert_eq!((scene.world.tank.size, scene.world.tank.capacity), (at(4.0, 3.0, 2.0), Some(2.5)));
    let material = &scene.world.materials[0];
    assert_eq!((material.density, material.viscosity, material.wall_friction), (800.0, 400.0, 0.5));
    assert_eq!(
        scene.world.fluids[0].bounds(scene.world.tank.size),
        (at(0.5, 0.0, 0.5), at(1.5, 2.0, 1.5))
    );
    assert_eq!(scene.world.fluids[0].velocity, Vec3::x());
    let float = Shape::cuboid(at(2.9, 0.9, 0.9), at(3.1, 1.1, 1.1));
    assert_eq!(scene.world.solids, [Solid { density: Some(300.0), ..Solid::new(float) }]);
    let nozzle = Emitter {
        position: at(2.0, 2.0, 1.0),
        direction: -Vec3::y(),
        opening: Opening::Rectangle { width: 0.2, height: 0.4 },
        speed: 3.0,
        stop: Some(2.0),
        ..Emitter::default()
    };
    assert_eq!(scene.world.emitters, [nozzle]);
    assert_eq!(scene.world.drains, [Shape::cuboid(at(3.5, 0.0, 0.0), at(4.0, 3.0, 2.0))]);
    assert_eq!(scene.presentation.camera.unwrap().position, at(2.0, 2.0, 6.0));
    assert!(notes.contains("Ignored in Configuration: gravitaton"), "{notes}");
    assert!(notes.contains("IISPH is replaced by FLIP"), "{notes}");
}

#[test]
fn fluid_without_an_upright_box_gets_an_open_tank() {
    let (scene, _) = changed(|json| json["RigidBodies"][1]["rotationAngle"] = json!(0.3)).unwrap();
    assert_eq!((scene.world.tank.open, scene.world.solids[1].hollow), ([true; 6], Some(0.05)));
    let (scene, notes) = changed(|json| json["RigidBodies"] = json!([])).unwrap();
    assert!(scene.warnings().is_empty() && notes.contains("open tank"));
}

fn in_2d(change: impl FnOnce(&mut Json)) -> anyhow::Result<(Scene, String)> {
    changed(|json| {
        json["Configuration"]["sim2D"] = json!(true);
        change(json);
    })
}

#[test]
fn a_2d_scene_becomes_a_tank_two_spacings_deep() {
    let (scene, notes) = in_2d(|json| {
        json["FluidBlocks"][0]["start"][2] = json!(0);
        json["FluidBlocks"][0]["end"][2] = json!(0);
        json["FluidBlocks"][0]["initialVelocity"] = json!([1, 0, 4]);
        json["RigidBodies"][0]["scale"] = json!([0.2, 0.4, 3]);
        json["Materials"][0]["emitterBoxMin"][2] = json!(0);
    })
    .unwrap();
    let at = Vec3::new;
    assert_eq!((scene.world.tank.size, scene.world.tank.open), (at(4.0, 3.0, 0.2), [false; 6]));
    // 2 m² of fluid, and 500 particles of 0.01 m² each.
    assert_eq!(scene.world.tank.capacity, Some(1.4));
    assert_eq!(
        scene.world.fluids[0].bounds(scene.world.tank.size),
        (at(0.5, 0.0, 0.0), at(1.5, 2.0, 0.2))
    );
    assert_eq!(
        (scene.world.fluids[0].velocity, scene.world.materials[0].wall_friction),
        (Vec3::x(), 0.5)
    );
    let (sph, _) = in_2d(|json| json["Configuration"]["simulationMethod"] = json!(0)).unwrap();
    assert_eq!(
        (scene.solver.method, sph.world.materials[0].wall_friction),
        (crate::scene::Method::Flip, 0.0)
    );
    assert_eq!(
        scene.world.solids[0].shape,
        Shape::cuboid(at(2.9, 0.8, 0.001), at(3.1, 1.2, 0.199))
    );
    assert_eq!(scene.world.emitters[0].position, at(2.0, 2.0, 0.1));
    assert_eq!(scene.world.drains, [Shape::cuboid(at(3.5, 0.0, 0.0), at(4.0, 3.0, 0.2))]);
    assert!(notes.contains("two spacings deep") && scene.warnings().is_empty(), "{notes}");

    let (open, _) = in_2d(|json| json["RigidBodies"] = json!([])).unwrap();
    assert_eq!(
        (open.world.tank.size.z, open.world.tank.open),
        (0.2, [true, true, true, true, false, false])
    );
}

#[test]
fn a_2d_emitter_is_a_slot_across_the_tank() {
    for (angle, width, height) in [(-FRAC_PI_2, 0.6, 0.2), (0.0, 0.2, 0.6), (0.5, 0.2, 0.6)] {
        let (scene, _) = in_2d(|json| {
            json["Emitters"][0]["height"] = json!(6);
            json["Emitters"][0]["rotationAngle"] = json!(angle);
        })
        .unwrap();
        assert_eq!(scene.world.emitters[0].opening, Opening::Rectangle { width, height });
    }
}

#[test]
fn what_leaves_the_2d_plane_is_refused_by_name() {
    let nozzle = in_2d(|json| json["Emitters"][0]["rotationAxis"] = json!([0, 1, 0]));
    assert!(nozzle.unwrap_err().to_string().contains("`Emitters[0]` points out of the 2D plane"));
    let body = in_2d(|json| json["RigidBodies"][0]["rotationAngle"] = json!(0.4));
    assert!(body.unwrap_err().to_string().contains("`RigidBodies[0]` is dynamic, and turned out"));
}

#[test]
fn a_clamped_value_is_listed_and_a_lone_jet_has_room_to_fall() {
    let (scene, notes) = changed(|json| {
        json["Materials"] =
            json!([{ "id": "Fluid", "surfaceTensionMethod": 4, "surfaceTension": 2e4 }]);
        json["Emitters"] = json!([{ "velocity": 8 }]);
        (json["RigidBodies"], json["FluidBlocks"]) = (json!([]), json!([]));
        json["Configuration"]["gravitation"] = json!([0, -10, 0]);
    })
    .unwrap();
    assert!(notes.contains("`surfaceTension` comes to 20000, and is clamped to 10000"), "{notes}");
    assert!(scene.world.emitters[0].position.min() >= 6.4 && scene.world.tank.size.min() >= 12.8);
}

#[test]
fn what_cannot_be_honoured_is_refused_by_name() {
    type Change = fn(&mut Json);
    let cases: [(Change, &str); 8] = [
        (|json| json["Configuration"]["scriptFile"] = json!("a.py"), "scripts"),
        (|json| json["HingeJoints"] = json!([{}]), "joints (`HingeJoints`)"),
        (|json| json["Materials"][0]["elasticityMethod"] = json!(2), "elastic solids"),
        (|json| json["Fluid"] = json!({ "elasticityMethod": 1 }), "`Fluid.elasticityMethod`"),
        (|json| json["FluidModels"] = json!([{ "particleFile": "a.bgeo" }]), "particle files"),
        (|json| json["FluidBlocks"][0]["end"] = json!("far"), "`FluidBlocks[0].end` must be three"),
        (|json| json["RigidBodies"][0]["geometryFile"] = json!("gone.obj"), "gone.obj"),
        (|json| *json = json!([1]), "not a SPlisHSPlasH scene"),
    ];
    for (change, cause) in cases {
        let message = format!("{:#}", changed(change).unwrap_err());
        assert!(message.contains(cause), "{message}");
    }
    let deep = format!("{:#}", imported(&"[".repeat(100_000)).unwrap_err());
    assert!(deep.contains("recursion limit"), "{deep}");
}

#[test]
#[ignore = "needs other people's files, in MILLRACE_TEST_DATA"]
fn published_scenes_open_or_are_refused() {
    let samples = samples();
    let open =
        |name| SceneFile::open(samples.join(format!("splishsplash/Scenes/{name}.json")), &[]);
    for (name, size, fluids, solids, emitters) in [
        ("DamBreakModel", [4.0, 3.0, 1.5], 1, "", 0),
        ("DamBreakModel_2D", [4.0, 4.0, 0.1], 1, "", 0),
        ("DamBreakModelDragons", [6.0, 4.0, 3.0], 1, "mesh mesh", 0),
        ("DamBreakWithObjects", [3.1, 8.0, 1.6], 1, "sphere mesh mesh", 0),
        ("DoubleDamBreak", [3.1, 3.1, 3.1], 2, "", 0),
        ("DoubleDamBreakMultiPhase", [2.1, 4.0, 2.1], 2, "", 1),
        ("Emitter", [2.6, 2.1, 1.0], 1, "", 2),
    ] {
        let scene = open(name).unwrap().scene;
        let shapes: Vec<_> = scene.world.solids.iter().map(|solid| solid.shape.key()).collect();
        assert_eq!(scene.world.tank.size, Vec3::from(size), "{name}");
        assert_eq!(
            (scene.world.fluids.len(), scene.world.emitters.len()),
            (fluids, emitters),
            "{name}"
        );
        assert_eq!((shapes.join(" ").as_str(), scene.warnings().len()), (solids, 0), "{name}");
    }
    let bell = open("SurfaceTension_WaterBell_JWL+23").unwrap().scene;
    assert!(
        (8.0..10.0)
            .contains(&bell.world.materials[bell.world.emitters[0].material].surface_tension)
    );
    assert!(bell.world.tank.capacity.unwrap() > 10.0);
    assert!(format!("{:#}", open("Beam").unwrap_err()).contains("elastic solids"));
}
