//! Tests of the search.

use egui::{Event, Key, Role};
use egui_kittest::kittest::Queryable;

use super::harness::*;
use crate::app::actions::Action;
use crate::app::panel::search::{Effect, find};
use crate::app::panel::{Dialog, keys};
use crate::scene::{List, Owner, prefixes};

fn effects(panel: &mut Panel, text: &str) -> Vec<Effect> {
    let context = panel.ctx.clone();
    find(&context, &panel.state_mut().model(), text).into_iter().map(|it| it.effect).collect()
}

#[test]
fn every_parameter_is_found_by_its_key_and_every_shortcut_by_its_help() {
    let mut panel = panel();
    *panel.state_mut() = Fixture::new("mill");
    let scene = panel.state().editor.document.scene.clone();
    let mut seen = Vec::new();
    for (owner, prefix) in prefixes(&scene) {
        for key in scene.owner(&owner).unwrap().declared().iter().map(|it| it.key) {
            // One entry of each list is enough.
            if !seen.contains(&(prefix.split('.').next().unwrap().to_owned(), key)) {
                seen.push((prefix.split('.').next().unwrap().to_owned(), key));
                let wanted = Effect::Do(Action::Reveal(owner.clone(), key));
                assert!(
                    effects(&mut panel, &format!("{prefix}{key}")).contains(&wanted),
                    "{prefix}{key}"
                );
            }
        }
    }
    assert!(seen.len() > 100);
    for (.., action, help) in keys::KEYS {
        assert_eq!(effects(&mut panel, help)[0], Effect::Do(action.clone()), "{help}");
    }
}

#[test]
fn other_words_and_slips_find_what_was_meant() {
    let mut panel = panel();
    let water = || Owner::Material("water".into());
    for (text, action) in [
        ("Viscocity", Action::Reveal(water(), "viscosity")),
        ("alpha", Action::Reveal(Owner::Look, "transparent")),
        ("mm_per_hour", Action::AddRain),
        ("rain", Action::AddRain),
        ("weir", Action::Add(List::Solid, "box")),
        ("hydrograph", Action::Add(List::Inlet, "inlet")),
        ("flow rate", Action::Add(List::Inlet, "inlet")),
        ("emitter", Action::Add(List::Emitter, "round")),
        ("depth of field", Action::Reveal(Owner::Look, "aperture")),
        ("gravity.y = -1", Action::Set(vec!["gravity.y = -1".into()])),
    ] {
        assert_eq!(effects(&mut panel, text)[0], Effect::Do(action), "{text}");
    }
}

#[test]
fn a_parameter_that_is_found_is_brought_into_sight_even_if_it_was_hidden() {
    let mut panel = sized_panel(DEFAULT_SIZE);
    for (typed, label) in
        [("latent", "Latent heat"), ("gamma", "Gamma"), ("sun elev", "Sun elevation")]
    {
        panel.state_mut().panel.dialog = Some(Dialog::Search(Default::default()));
        panel.run_steps(3);
        panel.event(Event::Text(typed.into()));
        panel.run_steps(2);
        panel.key_press(Key::Enter);
        panel.run_steps(2);
        let Fixture { panel: state, editor, actions, .. } = panel.state_mut();
        let Some(Action::Reveal(owner, key)) = actions.pop() else {
            panic!("{typed} is not found")
        };
        state.reveal(owner, key, editor);
        panel.run_steps(12);
        let y = panel.get_by_role_and_label(Role::Slider, label).rect().center().y;
        assert!((150.0..620.0).contains(&y), "{label} is at {y}");
    }
}
