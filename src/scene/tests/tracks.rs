//! Reading and saving tracks, and the rest of a flume.

use super::open;
use crate::scene::*;

pub const FLUME: &str = "tank.size = [4, 1, 1]
fluid = [{ fill = { from = [1, 0, 0.5], level = 0.4 }, dye = '#c0392b' }]
inlet = [{ side = '-z', discharge = 0.006 }]
outlet = [{ side = '+x', level = 0.4 }]
waves = { height = 0.05 }
camera = { position = [0, 1, 5], target = [2, 0, 0] }
solid = [
    { name = 'buoy', sphere = { center = [1, 0.4, 0.5], radius = 0.1 }, density = 400 },
    { name = 'gate', box = { min = [2, 0, 0], max = [2.1, 0.6, 1] } },
]
rope = [{ solid = 'buoy', anchor = [1, 0, 0.5], length = 0.5 }]
probe = [
    { motion = { solid = 'buoy' } },
    { moment = { solid = 'tank', about = [1, 0, 0.5] } },
    { discharge = { x = 0.6 } },
    { level = { x = 0.6, z = 0.2 } },
]
# The gate lifts.
[[track]]
key = 'solid.1.box.center.y'
points = [[0, 0.3], [1, 0.3], [1.5, 0.5]]
[[track]]
key = 'camera.position'
points = [[0, 0, 1, 5], [2, [4, 1, 5]]]
";

pub fn with_table(track: &str, text: &str) -> anyhow::Result<SceneFile> {
    let mut files = Files::default();
    files.tables.insert(
        "a.csv".into(),
        Table { name: "a.csv".into(), path: None, text: text.into() }.into(),
    );
    Ok(SceneFile::from_text("test.toml", &format!("{FLUME}[[track]]\n{track}"), &mut files, &[])?)
}

#[test]
fn points_and_tables_set_their_keys() {
    let scene = open(FLUME, &[]).unwrap().scene.at(1.25);
    assert_eq!(scene.world.solids[1].shape.pose.translation.vector, Vec3::new(2.05, 0.4, 0.5));
    assert_eq!(scene.presentation.camera.unwrap().position, Vec3::new(2.5, 1.0, 5.0));
    let names = Vec::from_iter(scene.world.channels().into_iter().map(|channel| channel.name));
    assert_eq!((names.len(), &*names[3], &*names[8]), (14, "motion1_vx", "motion1_rz"));

    let discharge = "key = 'inlet.0.discharge'\nfile = 'a.csv'";
    for (column, table) in
        [("", "0,0.002\n2,0.006"), ("\ncolumn = 'Q'", "t (ms);h;q (l/s)\n0;1;2,0\n2000;1;6,0\n")]
    {
        assert_eq!(
            with_table(&format!("{discharge}{column}"), table).unwrap().scene.at(1.0).world.inlets
                [0]
            .discharge,
            0.004
        );
    }
    let gravity = with_table(
        "key = 'gravity'\nfile = 'a.csv'\ncolumn = 'g'",
        "time,g_z,g_y,g_x\n0,0,0,0\n2,2,4,6",
    );
    assert_eq!(gravity.unwrap().scene.at(1.0).world.gravity, Vec3::new(3.0, 2.0, 1.0));
}

#[test]
fn a_vectors_columns_go_by_their_names() {
    let gravity = |more: &str, header: &str| {
        let file = with_table(
            &format!("key = 'gravity'\nfile = 'a.csv'\n{more}"),
            &format!("{header}0,1,3,2\n"),
        );
        file.map(|it| it.scene.at(0.0).world.gravity).map_err(|error| error.to_string())
    };
    let in_order = Ok(Vec3::new(1.0, 2.0, 3.0));
    for header in ["t,c_x,c_z,c_y\n", "t,X,Z,Y\n", "t,ax (m/s2),az (m/s2),ay (m/s2)\n"] {
        assert_eq!(gravity("", header), in_order, "{header}");
    }
    assert_eq!(gravity("", ""), Ok(Vec3::new(1.0, 3.0, 2.0)));
    assert!(
        gravity("", "t,east,south,up\n").unwrap_err().contains("don't say which is x, y and z")
    );
    assert_eq!(gravity("column = ['east', 'up', 'south']", "t,east,south,up\n"), in_order);
}

#[test]
fn what_a_track_says_of_its_table_is_used_logged_and_saved() {
    let keys =
        "key = 'inlet.0.discharge'\nfile = 'a.csv'\ntime = 'n'\ntime_unit = 'h'\nunit = 'L/min'";
    let mut file = with_table(keys, "n,Q\n0,0\n2,120\n").unwrap();
    assert!((file.scene.at(3600.0).world.inlets[0].discharge - 0.001).abs() < 1e-12);
    let logged = Vec::from_iter(warnings::decisions(&file.scene));
    assert_eq!(logged, ["a.csv: 2 rows from 0 to 7200 s; the time is `n` in h; `Q` in L/min"]);
    let mut scene = file.scene.clone();
    scene.tracks.swap(0, 2);
    file.save(&scene, "b.toml".as_ref(), |_| Ok(())).unwrap();
    assert_eq!(file.text.matches("unit = ").count(), 2, "{}", file.text);
    assert!(file.text.find("L/min") < file.text.find("camera.position"));
}

#[test]
fn a_bad_track_is_named_with_its_line() {
    let line = FLUME.lines().count() + 2;
    for (key, rest, lines_on, cause) in [
        ("spacing", "points = [[0, 1]]", 0, "`spacing` can't change while the scene runs"),
        ("tank.size.x", "points = [[0, 1]]", 0, "can't change while the scene runs"),
        ("fluid.0.fill.level", "points = [[0, 1]]", 0, "fluids are only its start"),
        ("solid.buoy.sphere.center.y", "points = [[0, 1]]", 0, "belongs to a body"),
        ("solid.gate.box.center", "points = [[0, 1, 1, 1]]", 0, "has an earlier track"),
        ("solid.gate.density", "points = [[0, 1]]", 0, "is left out of its solid"),
        ("solver.method", "points = [[0, 1]]", 0, "neither a number nor a vector"),
        ("waves.hieght", "points = [[0, 1]]", 0, "the nearest key is `waves.height`"),
        ("gravity.x", "points = [\n[0, 1],\n[2, 1],\n[1, 1]]", 4, "but 1 follows 2, at point 3"),
        ("gravity.x", "points = [[0, 1], [1, 1e9]]", 1, "must be from -10000 to 10000"),
        ("gravity", "points = [[0, 1]]", 1, "three numbers"),
        ("gravity.x", "file = 'a.csv'\ncolumn = 'a'", 1, "a.csv:4: its times must ascend"),
        ("gravity.x", "file = 'a.csv'", 1, "it needs a `column`, since a.csv has a, b"),
    ] {
        let error = with_table(&format!("key = '{key}'\n{rest}"), "t,a,b\n0,1,1\n2,1,1\n1,1,1")
            .unwrap_err()
            .to_string();
        assert!(
            error.starts_with(&format!("test.toml:{}:", line + lines_on)) && error.contains(cause),
            "{error}"
        );
    }
    for (setting, cause) in [
        ("inlet.0.side=-x", "has the waves' paddle"),
        ("outlet.0.side=-z", "is taken"),
        ("probe.2.discharge.y=1", "needs one of"),
    ] {
        assert!(open(FLUME, &[setting]).unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn tracks_go_with_their_solids_through_an_edit_and_a_save() {
    let file = with_table("key = 'waves.height'\nfile = 'a.csv'", "0,0.01\n1,0.02").unwrap();
    assert_eq!(file.text_for(&file.scene).unwrap().trim_end(), file.text);
    let mut scene = file.scene.clone();
    List::Solid.remove(&mut scene, 0);
    scene.tracks.truncate(2);
    scene.tracks[1].points = [(0.5, Vec3::new(1.0, 2.0, 3.0))].into();
    let saved = file.text_for(&scene).unwrap();
    assert!(
        saved.contains("# The gate lifts.") && saved.contains("solid.gate.box.center.y"),
        "{saved}"
    );
    assert_eq!(open(&saved, &[]).unwrap().scene, scene);
    assert_eq!((scene.world.ropes.len(), scene.world.probes.len()), (0, 3));
    List::Solid.remove(&mut scene, 0);
    assert_eq!(scene.tracks.len(), 1);
}

#[test]
fn a_sea_is_checked_saved_and_warned_of() {
    let text = "tank.size = [4, 1, 1]
        materials.brine.density = 1025
        sea = [{ side = '+x', level = 0.4, material = 'brine' }]
        outlet = [{ side = '-x' }]";
    let mut scene = open(text, &["sea.0.level=0.5"]).unwrap().scene;
    let brine = scene.world.material_index("brine").unwrap();
    assert_eq!(
        scene.world.seas,
        [Sea { side: Side::HighX, level: 0.5, material: brine, ..Sea::default() }]
    );
    assert_eq!(Scene::parse(&scene.to_toml().unwrap()).unwrap().world, scene.world);
    assert_eq!(scene.warnings(), Vec::<String>::new());
    scene.world.seas[0].level = 1.0;
    assert!(scene.warnings()[0].contains("`sea.0` rises to the lid"));

    for (setting, cause) in
        [("sea.0.side=-x", "is taken"), ("sea.0.material=air", "must be a liquid")]
    {
        let error = open(text, &[setting]).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let error =
        open("tank.size = [4, 1, 1]\nsea = [{ side = '+x' }]", &[]).unwrap_err().to_string();
    assert!(error.contains("level"), "{error}");
}
