//! A scene file that a script reads, changes and sends on.

use millrace::output::{pack, unpack};
use millrace::scene::{SceneFile, Vec3};

const GATE: &str = r#"
[tank]
size = [2, 1, 1] # in metres

[solid]
name = "gate"
mesh = { file = "builtin:wheel", position = [1, 0.5, 0.5], fit = 0.5 }
"#;

fn value(file: &SceneFile, key: &str) -> String {
    file.get(key).unwrap().unwrap()
}

#[test]
fn a_changed_file_keeps_its_comments_and_comes_back_from_its_bytes() {
    let mut file = SceneFile::parse(GATE).unwrap();
    let before = pack(&file).unwrap();
    file.set(&[("gravity.y".into(), "-2".into()), ("tank.size.x".into(), "3".into())]).unwrap();
    assert!(file.text().contains("size = [3, 1, 1] # in metres"), "{}", file.text());
    assert_eq!([value(&file, "gravity"), value(&file, "solid.0.name")], ["[0, -2, 0]", "\"gate\""]);

    let bytes = pack(&file).unwrap();
    assert!(bytes != before && unpack("sent", &bytes).unwrap().scene == file.scene);
    let error = unpack("sent", &bytes[..bytes.len() - 1]).unwrap_err();
    assert!(error.to_string().starts_with("can't unpack the scene"), "{error}");
}

#[test]
fn a_second_move_takes_over_from_where_the_first_has_got_to() {
    let mut scene = SceneFile::parse(GATE).unwrap().scene;
    let [position, turn] = ["solid.gate.mesh.position", "solid.gate.mesh.rotation"];
    scene.move_solid(0, Some(Vec3::new(1.0, 1.0, 0.5)), None, 0.0..2.0).unwrap();
    scene.move_solid(0, Some(Vec3::new(1.5, 0.75, 0.5)), None, 1.0..2.0).unwrap();
    assert!(scene.has_track(position) && !scene.has_track(turn));
    let at = |time| value(&SceneFile::from_scene(&scene.at(time)).unwrap(), position);
    assert_eq!(
        [1.0, 1.5, 3.0].map(at),
        ["[1, 0.75, 0.5]", "[1.25, 0.75, 0.5]", "[1.5, 0.75, 0.5]"]
    );
}
