//! The search, which finds any parameter or command by its name, its key or its help.

use egui::{Button, Context, Key, Modifiers, RichText, TextEdit, Ui};

use super::state::{Model, Page, Query};
use super::{gallery, keys, labels, objects};
use crate::app::actions::{Action, FileUse, JobKind, MaterialUse, Plots, Shelf};
use crate::app::editor::catalogue;
use crate::scene::{
    Camera, Kind, List, Mark, Material, Owner, Parameter, Rain, Scene, Tunable, Waves, prefixes,
};

const MOST_SHOWN: usize = 14;
/// What people call things, by a part of the title that Millrace gives them.
const SYNONYMS: [(&str, &str); 13] = [
    ("add nozzle", "emitter source tap faucet jet spout"),
    ("add solid: box", "weir wall dam gate obstacle collider"),
    ("add river: inflow", "inlet flow rate discharge hydrograph stream"),
    ("add river: outflow", "outlet"),
    ("add drain", "sink kill"),
    ("add lamp", "light"),
    ("add probe", "gauge sensor measure"),
    ("discharge", "flow rate hydrograph"),
    ("aperture", "depth of field blur bokeh"),
    ("shutter", "motion blur"),
    ("transparent", "alpha"),
    ("viscosity", "thickness"),
    ("spacing", "resolution cell size"),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Do(Action),
    Show(Page),
}

pub struct Finding {
    pub title: String,
    /// Where it is, or its shortcut.
    pub place: String,
    /// Other words that find it.
    words: String,
    pub effect: Effect,
}

impl Finding {
    fn command(
        title: impl Into<String>,
        place: impl Into<String>,
        words: &str,
        action: Action,
    ) -> Self {
        Self {
            title: title.into(),
            place: place.into(),
            words: words.into(),
            effect: Effect::Do(action),
        }
    }

    /// Lower is better. `None` unless each of the words is somewhere in it.
    fn rank(&self, query: &str) -> Option<usize> {
        let [title, place, words] =
            [&self.title, &self.place, &self.words].map(|it| it.to_lowercase());
        let synonyms = SYNONYMS.iter().filter(|(own, _)| title.starts_with(own));
        let synonyms = String::from_iter(synonyms.map(|(_, others)| *others));
        let rank = |word: &str| {
            let starts = |text: &str| {
                text.split(|it: char| !it.is_alphanumeric()).any(|own| own.starts_with(word))
            };
            let is_near = || {
                title
                    .split(' ')
                    .any(|own| word.len() > 4 && strsim::damerau_levenshtein(own, word) < 2)
            };
            [
                starts(&title) || synonyms.split(' ').any(|own| own == word),
                starts(&place) || starts(&synonyms),
                title.contains(word) || is_near(),
                words.contains(word),
            ]
            .iter()
            .position(|it| *it)
        };
        let sum: usize = query.split_whitespace().map(rank).sum::<Option<_>>()?;
        Some(2 * sum + usize::from(title != query))
    }
}

/// The words that find a parameter, beside its label.
fn words_of(parameter: &Parameter<()>) -> String {
    let names =
        if let Kind::Choice(names) | Kind::Flags(names) = parameter.kind { names } else { &[] };
    format!("{} {} {} {}", parameter.label, parameter.key, names.join(" "), parameter.help)
}

fn all_words(parts: &[&dyn Tunable]) -> String {
    Vec::from_iter(parts.iter().flat_map(|part| part.declared()).map(|it| words_of(&it))).join(" ")
}

fn parameters(scene: &Scene) -> Vec<Finding> {
    let fluids = (0..scene.world.fluids.len())
        .map(|index| (Owner::Entry(List::Fluid, index), "fluid.".into()));
    let mut owners = Vec::from_iter(prefixes(scene).into_iter().chain(fluids));
    owners.dedup_by(|later, earlier| later.0 == earlier.0);
    let mut findings = Vec::new();
    for (owner, prefix) in owners {
        let mut declared = scene.owner(&owner).map(|it| it.declared()).unwrap_or_default();
        if let Owner::Entry(List::Fluid, index) = owner {
            declared.extend(scene.world.fluids[index].declared());
        }
        findings.extend(declared.iter().map(|it| {
            let (words, place) =
                (format!("{prefix}{} {}", it.key, words_of(it)), labels::owner(&owner, scene));
            Finding::command(it.label, place, &words, Action::Reveal(owner.clone(), it.key))
        }));
    }
    findings
}

/// What the menus add. Each is also found by its parameters, which the scene may not have yet.
fn additions(scene: &Scene) -> Vec<Finding> {
    // Placing an object in a full scene takes time, and only its parameters matter here.
    let blank = Scene::new(scene.world.tank.size);
    let words = |action: &Action| match *action {
        Action::AddRain => all_words(&[&Rain::default()]),
        Action::AddWaves => all_words(&[&Waves::default()]),
        Action::Add(list, kind) => {
            let mut sample = blank.clone();
            let added =
                catalogue::make(list, kind, &blank, None).and_then(|it| it.add_to(&mut sample));
            let owners = [added.map_or(Owner::Top, |it| it.owner()), Owner::Entry(list, 0)];
            let parts =
                owners.iter().filter(|it| **it != Owner::Top).filter_map(|it| sample.owner(it));
            format!("{} {}", list.key(), all_words(&Vec::from_iter(parts)))
        }
        _ => "mesh model gltf glb obj stl ply terrain geotiff import".into(),
    };
    let offers = objects::MENUS
        .into_iter()
        .flat_map(|menu| objects::offers(menu).into_iter().map(move |it| (menu, it)));
    offers
        .map(|(menu, (label, action))| {
            Finding::command(format!("Add {menu}: {label}"), "Objects", &words(&action), action)
        })
        .collect()
}

fn commands(context: &Context, model: &Model) -> Vec<Finding> {
    let mut findings = Vec::from_iter(keys::KEYS.iter().map(|(modifiers, key, action, help)| {
        Finding::command(*help, keys::name(context, *modifiers, *key), "", action.clone())
    }));
    findings.dedup_by(|later, earlier| later.title == earlier.title);
    let (render, ask) = (JobKind::Render(model.panel.output.path()), Action::AskForFile);
    let materials = Material::presets().map(|it| it.name).join(" ");
    let others = [
        ("Start the render", "Render", "video film movie export", Action::StartJob(render.clone())),
        ("Copy the render as a command", "Render", "line", Action::CopyJob(render)),
        (
            "Set the camera to this view",
            "Camera",
            &*all_words(&[&Camera::default()]),
            Action::KeepView,
        ),
        ("Focus by a click", "Camera", "depth of field", Action::AskWhereToFocus),
        ("Play the shot", "Timeline", "loop preview", Action::PlayShot),
        ("Add a material", "World", &materials, Action::Browse(Shelf::Materials(MaterialUse::Add))),
        ("Light it with a panorama", "Look", "hdri exr environment sky", ask(FileUse::Panorama)),
        (
            "Save the flood maps",
            "Export",
            "depth level speed arrival geotiff gis",
            ask(FileUse::Maps),
        ),
        ("Save the probes as CSV", "Plots", "table export", ask(FileUse::PlotTable(Plots::Probes))),
        (
            "Save the probes as SVG",
            "Plots",
            "chart export",
            ask(FileUse::PlotPicture(Plots::Probes)),
        ),
        ("Compare with measurements", "Plots", "csv", ask(FileUse::Measurements)),
        (
            "Check the spacing",
            "Plots",
            "converge convergence resolution",
            Action::StartJob(JobKind::Converge),
        ),
        ("Hide or show the selection", "Objects", "", Action::Toggle(Mark::Hidden)),
        ("Lock or unlock the selection", "Objects", "", Action::Toggle(Mark::Locked)),
        (
            "Cut solids out of the last selected",
            "Objects",
            "boolean hole notch subtract",
            Action::Carve,
        ),
    ]
    .map(|(title, place, words, action)| Finding::command(title, place, words, action));
    let pages = Page::ALL.map(|(page, _)| {
        let words = match page {
            Page::World => "particles count resolution",
            Page::Plots => "ledger energy graph",
            Page::Export => "usd vtk vti ply csv blender paraview screenshot",
            _ => "",
        };
        Finding {
            title: format!("{page:?}"),
            place: "Page".into(),
            words: words.into(),
            effect: Effect::Show(page),
        }
    });
    let open = |path: std::path::PathBuf| Action::UseFile(FileUse::Open, path);
    let scenes = (gallery::SCENES.iter()).map(|(name, description)| {
        Finding::command(format!("Open {name}"), "Scenes", description, open(name.into()))
    });
    let recent = model.recent.iter().map(|path| {
        let title = format!("Open {}", path.file_name().unwrap_or_default().display());
        Finding::command(title, "Recent files", "", open(path.clone()))
    });
    pages.into_iter().chain(others).chain(findings).chain(recent).chain(scenes).collect()
}

/// The best first. Text with an equals sign is a setting, as `--set` takes it.
pub fn find(context: &Context, model: &Model, text: &str) -> Vec<Finding> {
    let (text, scene) = (text.trim(), &model.editor.document.scene);
    if text.contains('=') {
        return vec![Finding::command(
            format!("Set {text}"),
            "A key of the scene",
            "",
            Action::Set(vec![text.into()]),
        )];
    }
    let (query, commands) = (text.to_lowercase(), commands(context, model));
    if query.is_empty() {
        return commands;
    }
    let all = parameters(scene).into_iter().chain(additions(scene)).chain(commands);
    let mut ranked = Vec::from_iter(all.filter_map(|it| Some((it.rank(&query)?, it))));
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, finding)| finding).collect()
}

pub fn show(ui: &mut Ui, model: &mut Model, query: &mut Query) {
    ui.set_width(480.0_f32.min(ui.ctx().content_rect().width() - 40.0));
    let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    let (is_up, is_down, is_entered) =
        (pressed(Key::ArrowUp), pressed(Key::ArrowDown), pressed(Key::Enter));
    let field =
        TextEdit::singleline(&mut query.text).hint_text("A setting or a command, or key=value");
    let field = ui.add(field.desired_width(f32::INFINITY)).accessible_name("What to find");
    field.request_focus();
    if field.changed() {
        query.chosen = 0;
    }
    let findings = find(ui.ctx(), model, &query.text);
    query.chosen = (query.chosen + usize::from(is_down))
        .saturating_sub(is_up.into())
        .min(findings.len().saturating_sub(1));
    let first = (query.chosen + 1).saturating_sub(MOST_SHOWN);
    for (index, Finding { title, place, effect, .. }) in
        findings.iter().enumerate().skip(first).take(MOST_SHOWN)
    {
        let is_chosen = index == query.chosen;
        let entry = Button::selectable(is_chosen, title)
            .right_text(if is_chosen { RichText::new(place) } else { RichText::new(place).weak() })
            .truncate();
        let entry = ui
            .add_sized([ui.available_width(), 20.0], entry)
            .accessible_name(format!("{title} ({place})"));
        if entry.clicked() || (is_entered && is_chosen) {
            match effect.clone() {
                Effect::Do(action) => model.actions.push(action),
                Effect::Show(page) => (model.panel.page, model.panel.visible) = (page, true),
            }
            ui.close();
        }
    }
    match findings.len().saturating_sub(first + MOST_SHOWN) {
        _ if findings.is_empty() => _ = ui.weak("Nothing is found. Try a shorter word"),
        0 => {}
        more => _ = ui.weak(format!("And {more} more")),
    }
}
