//! What a table in `[materials]` starts from, and the values that are refused.

use super::open;
use crate::scene::{Material, Scene};

fn text(table: &str) -> String {
    format!(
        "{table}\n[tank]\nsize = [1, 1, 1]\n\n[[fluid]]\nmaterial = 'sand'\nbox = {{ min = [0, 0, 0], max = [1, 0.5, 1] }}\n"
    )
}

fn sand(table: &str, settings: &[&str]) -> Material {
    open(&text(table), settings).unwrap().scene.world.materials.remove(0)
}

#[test]
fn a_stored_table_of_a_name_that_is_now_built_in_still_starts_from_water() {
    let liquid = Material { name: "sand".into(), density: 1500.0, ..Material::default() };
    assert_eq!(sand("[materials.sand]\ndensity = 1500", &[]), liquid);
    let paste = sand("[materials.sand]\ndensity = 1500", &["materials.sand.yield_stress=9"]);
    assert_eq!(paste, Material { yield_stress: 9.0, ..liquid });
}

#[test]
fn a_new_table_or_a_setting_starts_from_the_built_in_material() {
    let built_in = Material::named("sand");
    let denser = Material { density: 1500.0, ..built_in.clone() };
    assert_eq!(sand("", &[]), built_in);
    assert_eq!(sand("", &["materials.sand.density=1500"]), denser);
    assert_eq!(sand("[materials.sand]\nlike = 'sand'\ndensity = 1500", &[]), denser);
    assert_eq!(
        sand("[materials.sand]\nfriction_angle = 25", &[]),
        Material { friction_angle: Some(25.0), ..built_in }
    );
    assert_eq!(
        sand("[materials.sand]\nlike = 'mud'", &[]),
        Material { name: "sand".into(), ..Material::named("mud") }
    );
}

#[test]
fn any_material_is_saved_as_it_is_under_any_table() {
    for table in [
        "",
        "[materials.sand]\ndensity = 1500",
        "[materials.sand]\ngrain = 0.01",
        "[materials.sand]\nlike = 'lava'",
    ] {
        let file = open(&text(table), &[]).unwrap();
        for preset in Material::presets() {
            let mut scene = file.scene.clone();
            scene.world.materials[0] =
                Material { name: "sand".into(), wall_friction: 0.5, ..preset };
            for saved in [file.text_for(&scene).unwrap(), scene.to_toml().unwrap()] {
                assert_eq!(
                    Scene::parse(&saved).unwrap().world.materials,
                    scene.world.materials,
                    "{saved}"
                );
            }
        }
    }
}

#[test]
fn a_value_that_makes_no_sense_is_named() {
    for (key, value) in [
        ("materials.sand.like", "gravel"),
        ("materials.sand.friction_angle", "90"),
        ("materials.sand.yield_stress", "-1"),
        ("materials.sand.flow_index", "0"),
        ("materials.sand.grain", "0"),
        ("materials.sand.heat_capacity", "0"),
        ("materials.sand.melting_point", "-300"),
        ("fluid.0.temperature", "nan"),
        ("fluid.0.salinity", "1000"),
    ] {
        let error = open(&text(""), &[&format!("{key}={value}")]).map(drop).unwrap_err();
        assert!(format!("{error:#}").contains(&format!("`{key}`")), "{error:#}");
    }
}
