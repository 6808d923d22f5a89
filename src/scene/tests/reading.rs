use super::{EVERYTHING, open};
use crate::scene::*;

const SMALLEST: &str = "[tank]
size = [2, 1, 1]
[[fluid]]
box = { min = [0, 0, 0], max = [1, 0.5, 1] }
";

#[test]
fn a_tank_and_some_fluid_are_enough() {
    let mut expected = Scene::new([2.0, 1.0, 1.0]);
    expected.world.fluids.push(Fluid::new(Shape::cuboid([0.0; 3], [1.0, 0.5, 1.0])));
    assert_eq!(Scene::parse(SMALLEST).unwrap(), expected);
    assert_eq!((expected.world.gravity.y, expected.solver.tolerance), (-9.81, 0.001));
}

#[test]
fn version_1_keeps_its_meaning() {
    let scene = Scene::parse(EVERYTHING).unwrap();
    assert_eq!(scene.warnings(), [""; 0]);
    assert_eq!(scene.world.tank.open, [false, false, false, true, false, false]);
    assert_eq!(scene.world.tank.shake, Oscillation { amplitude: Vec3::x() * 0.01, frequency: 1.0 });
    let syrup = &scene.world.materials[scene.world.emitters[0].material];
    assert_eq!((syrup.density, syrup.color), (1300.0, [1.0, 128.0 / 255.0, 0.0]));
    assert_eq!(scene.world.emitters[0].direction, -Vec3::y());
    assert_eq!(scene.world.emitters[0].opening, Opening::Round { diameter: 0.12 });
    let (low, high) = scene.world.solids[1].shape.bounds();
    assert!((high - low - Vec3::new(0.1, 0.1, 0.4)).norm() < 1e-12, "it lies along z");
    let (low, high) = scene.world.solids[2].shape.bounds();
    assert!((high - low - Vec3::new(0.3, 0.3, 0.15)).norm() < 1e-6);
    assert_eq!(
        scene.world.drains[0].geometry,
        Geometry::Box { half_size: Vec3::new(0.05, 0.03, 0.05) }
    );
    let names: Vec<_> = scene.world.probes.iter().map(|probe| probe.name.as_str()).collect();
    assert_eq!(names, ["depth", "pressure1", "push", "front1"]);
    assert_eq!(scene.world.probes[2].measure, Measure::Force { solid: Some(2) });
}

#[test]
fn every_built_in_scene_opens_without_a_doubt() {
    for BuiltIn { name, text } in BUILT_IN {
        let scene = Scene::parse(text).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(scene.warnings(), [""; 0], "{name}");
        assert!(!scene.presentation.description.is_empty(), "{name} has no description");
    }
}

#[test]
fn a_mistake_gets_its_line_and_its_cause() {
    let deep = format!("velocity = {}", "[".repeat(100_000));
    let eased = |eases: &str| {
        format!("[[track]]\nkey = 'gravity.y'\npoints = [[0, -9], [1, -1]]\neases = {eases}")
    };
    let crowd = "[[solid]]\nsphere = { center = [0, 0, 0], radius = 1 }\n".repeat(1001);
    for (added, line, cause) in [
        ("velocty = [1, 0, 0]", 5, "`fluid.0.velocty`; the nearest known one is `velocity`"),
        ("spacing = 0.1", 5, "`spacing` belongs at the top"),
        ("[[lamp]]\nposition = [0, 1, 0]", 5, "needs one of `point`, `spot`, `area`"),
        ("material = \"hony\"", 5, "the nearest is \"honey\""),
        ("velocity = [1, 0]", 5, "must be three numbers, [x, y, z], not [1, 0]"),
        ("velocity = [nan, 0, 0]", 5, "must be from -1000 to 1000 m/s, not NaN"),
        ("sphere = { center = [0, 0, 0], radius = 1 }", 5, "can't stand beside `box`"),
        ("[solver]\ntolerance = -1", 6, "must be from 1e-6 to 0.1, not -1"),
        ("[solver]\ntolerance = \"0.1\"", 6, "must be a number, not the text \"0.1\""),
        ("[solver]\ntolerance = 0,1", 6, "Decimals take a point"),
        ("velocity\u{a0}= [1, 0, 0]", 5, "no-break space"),
        ("material = “oil”", 5, "typographic quote"),
        ("[materials.tar]\ncolor = \"#+12345\"", 6, "must be \"#rrggbb\""),
        ("[[solid]]\ndensity = 5", 5, "`solid.0` needs one of `box`"),
        ("[[solid]]\nsphere = { radius = 1 }", 6, "`solid.0.sphere` needs `center`"),
        ("[[solid]]\nbox = { min = [0, 2, 0], max = [1, 1, 1] }", 6, "above `min`"),
        ("[[solid]]\nmesh = { file = \"absent.obj\" }", 6, "can't read the mesh absent.obj"),
        ("[[emitter]]\nposition = [0, 0, 0]\ndirection = [0, 0, 0]", 7, "has no length"),
        ("[[probe]]\nforce = { solid = 0 }", 6, "one of the 0 solids"),
        ("[tank.shake]\namplitde = 1", 6, "the nearest known one is `amplitude`"),
        ("[shot]\nstart = 2\nend = 1", 7, "is before `shot.start`"),
        (&eased("['smooth']"), 8, "for each of the 2 points"),
        (&eased("['smooth', 'bouncy']"), 8, "must list one of \"linear\""),
        (&deep, 5, "recursion"),
        (&crowd, 2005, "more than the limit of 1000"),
    ] {
        let message = open(&format!("{SMALLEST}{added}\n"), &[]).unwrap_err().to_string();
        assert!(message.starts_with(&format!("test.toml:{line}: ")), "{message}");
        assert!(message.contains(cause) && message.len() < 500, "{message}");
    }
    for (text, cause) in [
        (String::new(), "needs a [tank]"),
        (format!("version = 2\nnovelty = 1\n{SMALLEST}"), "needs a newer one"),
        (SMALLEST.replace("min = [0", "min = [3").replace("max = [1", "max = [4"), "outside"),
    ] {
        let message = open(&text, &[]).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn settings_reach_any_key() {
    let settings = [
        "spacing=",
        "gravity=1,2,3",
        "gravity.z=.5",
        "solver.method=wcsph",
        "materials.water.viscosity=2",
        "solid.wheel.mesh.fit=0.2",
        "solid[0].density=",
        "force.0=",
        "tank.open=all",
        "tank.tilt=.5,-.5,1.",
    ];
    let file = open(EVERYTHING, &settings).unwrap();
    let scene = &file.scene;
    assert_eq!((scene.solver.spacing, scene.world.gravity), (None, Vec3::new(1.0, 2.0, 0.5)));
    assert_eq!((scene.solver.method, scene.world.materials[0].viscosity), (Method::Wcsph, 2.0));
    assert_eq!(scene.world.solids[2].shape.geometry.bounds().1.x as f32, 0.1);
    assert_eq!((scene.world.solids[0].density, scene.world.forces.len()), (None, 1));
    assert_eq!(
        (scene.world.tank.open, scene.world.tank.tilt),
        ([true; 6], Vec3::new(0.5, -0.5, 1.0))
    );
    assert_eq!(Scene::parse(&file.text).unwrap(), *scene);
}

#[test]
fn settings_reach_a_lone_table_as_entry_0() {
    let text =
        format!("{SMALLEST}[solid]\nname = 'ball'\nsphere = {{ center = [1, 0, 0], radius = 1 }}");
    for setting in ["solid.0.density=300", "solid.ball.density=300", "solid.density=300"] {
        assert_eq!(open(&text, &[setting]).unwrap().scene.world.solids[0].density, Some(300.0));
    }
    assert_eq!(open(&text, &["solid.0="]).unwrap().scene.world.solids, []);
}

#[test]
fn the_next_index_adds_an_entry_however_the_list_is_written() {
    let ball = "sphere = { center = [0.5, 0.5, 0.5], radius = 0.1 }";
    for (text, next) in [
        (SMALLEST.into(), 0),
        (format!("{SMALLEST}[solid]\n{ball}"), 1),
        (format!("{SMALLEST}[[solid]]\n{ball}\n[look]"), 1),
        (format!("solid = [{{ {ball} }}]\n{SMALLEST}"), 1),
    ] {
        let settings = [
            format!("solid.{next}.sphere.center=0.2,0.2,0.2"),
            format!("solid.{next}.sphere.radius=0.05"),
            format!("solid.{}={{ name = 'last', {ball} }}", next + 1),
            "solid.last.density=300".into(),
            "tank.open.0=+x".into(),
            "tank.open.1=-z".into(),
        ];
        let scene = open(&text, &settings.each_ref().map(String::as_str)).unwrap().scene;
        assert_eq!(scene.world.solids.len(), next + 2);
        assert_eq!(scene.world.solids[next].shape, Shape::sphere(Vec3::repeat(0.2), 0.05));
        assert_eq!(scene.world.solids[next + 1].density, Some(300.0));
        assert_eq!(scene.world.tank.open, [false, true, false, false, true, false]);
    }
    let replaced = open(SMALLEST, &[&format!("fluid.0={{ {ball} }}")]).unwrap().scene;
    assert_eq!(replaced.world.fluids[0].shape(), Some(&Shape::sphere(Vec3::repeat(0.5), 0.1)));
}

#[test]
fn a_drain_outside_the_tank_is_doubted() {
    let doubts = |x: i32| {
        let drain = format!("drain.0.sphere={{ center = [{x}, 0, 0], radius = 0.1 }}");
        open(SMALLEST, &[&drain]).unwrap().scene.warnings().concat()
    };
    assert!(doubts(-1).starts_with("`drain.0` is outside the tank") && doubts(0).is_empty());
}

#[test]
fn a_bad_setting_is_blamed_and_a_good_one_is_not() {
    for (setting, cause) in [
        ("solver.tolerence=0.1", "the nearest known one is `tolerance`"),
        ("fluid.2.velocity=0,0,0", "`fluid` is a list with no `2`"),
        ("fluid.1.velocity=0,0,0", "`fluid.1` needs one of `box`"),
        ("emitter.0.flow=1", "unknown key `emitter.0.flow`"),
        ("emitter.1.speed=1", "or `emitter.0` to add to it"),
        ("emitter.0=", "`emitter` is a list with no `0`"),
        ("fluid.0=5", "`fluid.0` must be a table"),
        ("tank.size.0.x=1", "is a value"),
        ("spacing=-1", "must be from"),
        ("spcing=", "doesn't give `spcing`"),
    ] {
        let error = open(SMALLEST, &[setting]).unwrap_err();
        assert!(
            matches!(error.downcast_ref(), Some(Error::Setting(_)))
                && error.to_string().contains(cause),
            "{error}"
        );
    }
    let broken = format!("spacing = -1\n{SMALLEST}");
    assert!(open(&broken, &["gravity=0,0,0"]).unwrap_err().to_string().starts_with("test.toml:1"));
    assert_eq!(open(&broken, &["spacing=1"]).unwrap().scene.solver.spacing, Some(1.0));
}

#[test]
fn a_mesh_in_millimetres_gets_a_hint() {
    let mut files = Files::default();
    let vertices = vec![[0.0; 3], [300.0, 0.0, 0.0], [0.0, 200.0, 50.0]];
    files.add_model(
        "part".into(),
        Model::new("part", Vec3::zeros(), vertices, vec![[0, 1, 2]]).unwrap().into(),
    );
    let mut doubts = |keys: &str| {
        let text = format!("{SMALLEST}[[solid]]\nmesh = {{ file = \"part\"{keys} }}");
        SceneFile::from_text("", &text, &mut files, &[]).unwrap().scene.warnings().concat()
    };
    assert!(doubts("").contains("millimetres, give it `scale = 0.001`"));
    assert_eq!(doubts(", scale = 0.001"), "");
}

#[test]
fn the_manuals_scenes_open_without_a_doubt() {
    let blocks = include_str!("../../../docs/scenes.md").split("```toml").skip(1);
    let scenes: Vec<_> = blocks.map(|block| block.split("```").next().unwrap()).collect();
    assert_eq!(scenes.len(), 6);
    for text in scenes {
        assert_eq!(Scene::parse(text).unwrap().warnings(), [""; 0]);
    }
}

#[test]
fn wcsph_is_doubted_where_it_is_too_soft_for_the_depth() {
    let doubts = |layers: &[[u32; 2]], more: &str| {
        let block = |[low, high]: &[u32; 2]| {
            format!("[[fluid]]\nbox = {{ min = [0, {low}, 0], max = [1, {high}, 1] }}\n")
        };
        let blocks: String = layers.iter().map(block).collect();
        let text = format!("tank.size = [1, 25, 1]\n{blocks}");
        open(&text, &["solver.method=wcsph", more]).unwrap().scene.warnings().concat()
    };
    // ρgh is 196,200 Pa.
    let deep = doubts(&[[0, 20]], "solver.stiffness=1e6");
    assert!(deep.contains("20.00 m deep, with 196200 Pa at its bottom"), "{deep}");
    assert!(deep.contains("Raise it to 2e7"), "{deep}");
    assert_eq!(doubts(&[[0, 12], [8, 20]], "solver.stiffness=1e6"), deep);
    for mended in ["solver.stiffness=2e7", "solver.method=", "gravity=0,0,0", "gravity=9,0,0"] {
        assert_eq!(doubts(&[[0, 20]], mended), "", "{mended}");
    }
    assert_eq!(doubts(&[[0, 1], [23, 24]], "solver.stiffness=1e6"), "");
}

#[test]
fn sph_names_the_densities_that_are_beyond_it() {
    let read = |settings: &[&str]| {
        let ball = "solid.0.sphere={ center = [0.5, 0.5, 0.5], radius = 0.1 }";
        open(SMALLEST, &[&["solver.method=dfsph", ball], settings].concat()).unwrap().scene
    };
    let density = |settings: &[&str], spacing| {
        let scene = read(settings);
        let taken = sph_limits::simulated_density(&scene, &scene.world.solids[0], spacing);
        assert_eq!(
            sph_limits::raised_densities(&scene, spacing).count() == 1,
            taken != scene.world.solids[0].density
        );
        taken.map(|density| density as f32)
    };
    assert_eq!(density(&[], 0.01), None);
    assert_eq!(density(&["solid.0.density=5"], 0.01), Some(5.0));
    assert_eq!(density(&["solid.0.density=0.1"], 0.01), Some(4.0));
    assert_eq!(density(&["solid.0.density=0.1", "materials.water.density=1"], 0.01), Some(0.1));
    // A tenth of the radius leaves 27.1 % of the ball.
    let shell = ["solid.0.density=10", "solid.0.hollow=0.01"];
    assert_eq!(density(&shell, 0.01), Some((4.0_f64 / 0.271) as f32));
    let wcsph = ["solid.0.density=1", "solver.method=wcsph"];
    assert_eq!(
        [0.01, 0.05, 1.0].map(|spacing| density(&wcsph, spacing)),
        [30.0, 150.0, 250.0].map(Some)
    );

    let air = ["materials.air.density=1.2", "emitter.0={ position = [0, 0, 0], material = 'air' }"];
    let doubt = read(&air).warnings().concat();
    assert!(doubt.starts_with("`materials.water.density` is more than 20 times `materials.air"));
}

#[test]
fn air_is_built_in_unless_a_scene_has_a_liquid_of_that_name() {
    let blown = format!("{SMALLEST}[[emitter]]\nposition = [1, 0.2, 0.5]\nmaterial = 'air'\n");
    let file = open(&blown, &[]).unwrap();
    assert!(file.scene.world.materials[1].is_air && !file.scene.world.has_supply());
    assert_eq!(file.text_for(&file.scene).unwrap(), blown);
    let declared = Scene::parse(&format!("{blown}[materials.air]\ndensity = 50\n")).unwrap();
    assert!(!declared.world.materials[1].is_air && declared.world.materials[1].density == 50.0);

    let vacuum = Scene::parse(&format!("{blown}[air]\npressure = 0\n")).unwrap();
    assert!(vacuum.warnings().iter().any(|it| it.contains("no air to blow")));

    for (more, cause) in [
        ("[air]\npressure = -1", "`air.pressure`"),
        ("[air]\ngamma = 0.5", "`air.gamma`"),
        ("[[inlet]]\nside = '-x'\ndischarge = 1\nmaterial = 'air'", "must be a liquid"),
    ] {
        let error = format!("{:#}", open(&format!("{blown}{more}"), &[]).err().unwrap());
        assert!(error.contains(cause), "{error}");
    }
}
