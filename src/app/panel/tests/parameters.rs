//! Tests of the parameters' widgets: which are shown, and what changing one does to the scene.

use std::collections::BTreeSet;

use egui::Role;
use egui_kittest::kittest::Queryable;

use super::harness::*;
use crate::app::actions::Action;
use crate::app::panel::{Page, WIDTH, labels};
use crate::scene::{Material, Method, Object, Tunable};

#[test]
fn every_declared_parameter_that_applies_is_there() {
    fn assert_shown(panel: &Panel, owner: &dyn Tunable) {
        let parameters = owner.declared().into_iter().filter(|it| labels::applies(owner, it.key));
        let expected = Vec::from_iter(parameters.map(|it| it.label));
        assert!(!expected.is_empty(), "no parameter applies");
        let missing = expected.into_iter().filter(|label| !shows(panel, label));
        assert_eq!(BTreeSet::from_iter(missing), BTreeSet::new());
    }
    let mut panel = panel();
    let scene = |panel: &Panel| panel.state().editor.document.scene.clone();
    let first = scene(&panel);
    let pages: [(_, &dyn Tunable); 6] = [
        ("World", &first),
        ("World", &first.world.materials[0]),
        ("Solver", &first.solver),
        ("Look", &first.presentation.look),
        ("Camera", first.presentation.camera.as_ref().unwrap()),
        ("Render", &first.presentation.shot),
    ];
    for (page, owner) in pages {
        click(&mut panel, page);
        assert_shown(&panel, owner);
    }
    add(&mut panel, "Nozzle", "Round");
    assert_shown(&panel, &scene(&panel).world.emitters[0]);
    add(&mut panel, "Solid", "Cylinder");
    assert_shown(&panel, &scene(&panel).world.solids[0]);
    assert_shown(&panel, &scene(&panel).world.solids[0].shape);
    click(&mut panel, "Tank");
    assert_shown(&panel, &first.world.tank);
}

#[test]
fn rain_is_switched_on_and_off() {
    let mut panel = panel();
    click(&mut panel, "Rain");
    click(&mut panel, "Let it rain");
    assert_eq!(panel.state().actions, [Action::AddRain]);
    let scene = &mut panel.state_mut().editor.document.scene;
    scene.world.rain = crate::app::editor::catalogue::rain(scene);
    assert_eq!(scene.world.rain.unwrap().mm_per_hour, 50.0);
    panel.run_steps(2);
    click(&mut panel, "Let it rain");
    assert_eq!(panel.state().editor.document.scene.world.rain, None);
}

#[test]
fn showing_the_panel_changes_no_scene() {
    let mut panel = panel();
    click(&mut panel, "Waves");
    for built_in in crate::scene::BUILT_IN {
        *panel.state_mut() = Fixture::new(built_in.name);
        panel.state_mut().statistics.status.time = 3.3;
        panel.state_mut().panel.timeline.is_open = true;
        let objects = Object::all(&panel.state().editor.document.scene).into_iter();
        let pages = Page::ALL.map(|(page, _)| (page, Object::Tank));
        for (page, object) in objects.map(|object| (Page::Objects, object)).chain(pages) {
            let fixture = panel.state_mut();
            fixture.panel.page = page;
            fixture.panel.timeline.shows_curves ^= true;
            fixture.editor.select([object]);
            panel.run_steps(2);
        }
        let document = &panel.state().editor.document;
        assert!(document.scene == document.file.scene, "{}", built_in.name);
    }
}

#[test]
fn an_edit_can_be_undone_redone_and_reset() {
    let mut panel = panel();
    let gravity = |panel: &Panel| panel.state().editor.document.scene.world.gravity.y;
    slide(&mut panel, "Gravity y", -1.5);
    slide(&mut panel, "Gravity y", 4.0);
    assert!(panel.state().editor.document.is_unsaved());

    click(&mut panel, "Undo");
    assert_eq!(panel.state().actions, [Action::Undo]);
    panel.state_mut().editor.document.undo();
    assert_eq!(gravity(&panel), -1.5);
    panel.state_mut().editor.document.redo();
    assert_eq!(gravity(&panel), 4.0);

    click(&mut panel, "Reset Gravity");
    assert_eq!(gravity(&panel), -9.81);
    assert!(!panel.state().editor.document.is_unsaved());
}

#[test]
fn no_page_is_wider_than_the_panel() {
    let mut panel = panel();
    for page in ["World", "Objects", "Solver", "Look", "Plots", "Export", "Camera", "Render"] {
        click(&mut panel, page);
        let rects = Vec::from_iter(
            [Role::Button, Role::SpinButton, Role::ComboBox]
                .into_iter()
                .flat_map(|role| panel.query_all_by_role(role).map(|it| it.rect())),
        );
        let cut = rects.iter().find(|it| it.x_range().shrink(1.0).contains(WIDTH));
        assert!(rects.len() > 10 && cut.is_none(), "{page}: {cut:?}");
    }
}

#[test]
fn presets_and_choices_reach_the_scene() {
    let mut panel = panel();
    pick_material(&mut panel, "Presets for water", "honey");
    assert_eq!(
        panel.state().editor.document.scene.world.materials[0].viscosity,
        Material::named("honey").viscosity
    );

    click(&mut panel, "Solver");
    panel.get_by_role_and_label(Role::ComboBox, "Method").click_accesskit();
    panel.run_steps(3);
    click(&mut panel, "WCSPH");
    assert_eq!(panel.state().editor.document.scene.solver.method, Method::Wcsph);

    click(&mut panel, "World");
    slide(&mut panel, "Particles", 20_000.0);
    let scene = &panel.state().editor.document.scene;
    assert_eq!(scene.solver.spacing, Some(crate::sim::spacing_for(scene, 20_000)));
}

#[test]
fn a_click_on_a_parameter_tracks_it_and_a_change_then_adds_a_point() {
    let mut panel = panel();
    let gravity =
        |panel: &Panel, time| panel.state().editor.document.scene.at(time).world.gravity.y;
    panel.state_mut().statistics.status.time = 1.0;
    panel.get_by_label("Track Gravity").click();
    panel.run_steps(3);
    panel.state_mut().statistics.status.time = 3.0;
    slide(&mut panel, "Gravity y", -1.81);
    assert_eq!([0.0, 2.0, 3.0].map(|time| gravity(&panel, time)), [-9.81, -9.81 + 4.0, -1.81]);

    click(&mut panel, "Track Gravity");
    assert_eq!(gravity(&panel, 3.0), -9.81);
    panel.state_mut().statistics.status.time = 1.0;
    click(&mut panel, "Track Gravity");
    assert!(!panel.state().editor.document.is_unsaved() && !shows(&panel, "Track Spacing"));
}

#[test]
fn options_have_plain_words_and_what_does_not_apply_is_hidden() {
    let mut panel = panel();
    add(&mut panel, "Solid", "Sphere");
    assert!(shows(&panel, "Velocity") && !shows(&panel, "Oscillation"));
    click(&mut panel, "Density: Fixed");
    assert_eq!(panel.state().editor.document.scene.world.solids[0].density, None);
    assert!(!shows(&panel, "Velocity") && shows(&panel, "Oscillation"));

    click(&mut panel, "Solver");
    assert!(shows(&panel, "Time step: Automatic") && shows(&panel, "For most scenes"));
    assert!(shows(&panel, "Tolerance") && !shows(&panel, "Stiffness"));
    panel.state_mut().editor.document.scene.solver.method = Method::Wcsph;
    panel.run_steps(2);
    assert!(!shows(&panel, "Tolerance") && shows(&panel, "Stiffness"));
}

#[test]
fn a_reset_button_takes_a_real_click_while_the_panel_scrolls() {
    let mut panel = sized_panel(DEFAULT_SIZE);
    pick_material(&mut panel, "Add a material…", "honey");
    slide(&mut panel, "Gravity y", 4.0);
    panel.get_by_label("Reset Gravity").hover();
    panel.run_steps(5);
    panel.get_by_label("Reset Gravity").click();
    panel.run_steps(3);
    assert_eq!(panel.state().editor.document.scene.world.gravity.y, -9.81);
}

#[test]
fn no_page_pushes_a_reset_button_under_the_scroll_bar() {
    let mut panel = sized_panel([1280.0, 480.0]);
    add(&mut panel, "Nozzle", "Round");
    let scene = &mut panel.state_mut().editor.document.scene;
    (scene.world.emitters[0].speed, scene.presentation.time_scale) = (3.0, 0.5);
    (scene.presentation.look.foam, scene.solver.smoothing) = (2.0, 0.9);
    for page in ["Objects", "World", "Solver", "Look"] {
        click(&mut panel, page);
        let resets = panel.get_all_by_label_contains("Reset ");
        let right = resets.map(|it| it.rect().right()).fold(0.0, f32::max);
        let bar = if page == "Solver" { 0.0 } else { 6.0 };
        let edge = panel.get_by_label("Redo").rect().right() - bar;
        assert!((300.0..=edge + 0.5).contains(&right), "{page}: {right}");
    }
}
