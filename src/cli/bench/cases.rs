//! The work that `millrace bench` measures.

use clap::ValueEnum;

use crate::compute::DeviceKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Case {
    /// DFSPH: a dam break of 671,000 particles with a fixed step, for 2 s
    DamBreak,
    /// The SPHERIC 2 dam break against a box, with 671,000 particles, for 4 s
    Laboratory,
    /// The same with 10.5 million particles
    LaboratoryFine,
    /// The same with 43,000 particles
    LaboratoryCoarse,
    /// 100 steps of that dam break with 43,000 particles each of water, honey, mud, tar and sand
    Thick,
    /// The same with 3.1 million particles
    ThickFine,
    /// DFSPH: a dam break of 32,768 particles with a fixed step, for 1 s
    Small,
    /// 50 steps each with 1, 10 and 50 million particles
    Scaling,
    /// 20 steps of a million particles in a tank, and in one of ten times the volume
    Room,
    /// 100 steps of 1,500 particles in a tank, and in one of 1,500 times the volume
    EmptyTank,
    /// 70 steps each with 2, 12 and 24 rings that fall into a pool, and onto one another
    Rings,
    /// A dam break of 260,000 particles under 500 small balls, and under 500 that the grid resolves, for 3 s
    Crowd,
    /// Three built-in scenes in the window: millions of particles on a GPU, and else 25,000
    Scenes,
    /// A million particles as a surface with foam at 1920×1080, and the time to the first frame
    Window,
    /// Handing a million particles to OpenGL, shared and copied
    Handover,
}

pub enum Length {
    Seconds(f64),
    Steps(u64),
}

/// One simulation to time.
pub struct Trial {
    pub name: String,
    pub scene: String,
    pub length: Length,
}

impl Case {
    /// Those that take no more than a minute or two.
    pub fn usual(kind: DeviceKind) -> &'static [Self] {
        match kind {
            DeviceKind::Gpu => &[
                Self::DamBreak,
                Self::Laboratory,
                Self::LaboratoryFine,
                Self::ThickFine,
                Self::Scaling,
                Self::Room,
                Self::Rings,
                Self::Crowd,
                Self::Window,
                Self::Scenes,
                Self::Handover,
            ],
            _ => &[
                Self::LaboratoryCoarse,
                Self::Thick,
                Self::EmptyTank,
                Self::Rings,
                Self::Small,
                Self::Handover,
            ],
        }
    }

    pub fn trials(self) -> Vec<Trial> {
        let trial = |name: &str, length, scene: &str| Trial {
            name: name.into(),
            scene: scene.into(),
            length,
        };
        let laboratory = |name, spacing: f64| {
            vec![trial(name, Length::Seconds(4.0), &format!("spacing = {spacing}\n{LABORATORY}"))]
        };
        let thick = |name: &str, spacing: f64| {
            let materials = [
                ("water", ""),
                ("honey", "like = 'honey'"),
                ("mud", "like = 'mud'"),
                ("tar", "viscosity = 5000"),
                ("sand", "like = 'sand'"),
            ];
            Vec::from_iter(materials.map(|(material, table)| {
                let scene =
                    format!("spacing = {spacing}\nmaterials.water = {{ {table} }}\n{LABORATORY}");
                trial(&format!("{name}-{material}"), Length::Steps(100), &scene)
            }))
        };
        match self {
            Self::Thick => thick("thick", 0.025),
            Self::ThickFine => thick("thick-fine", 0.006),
            Self::DamBreak => vec![trial("dam-break", Length::Seconds(2.0), DAM_BREAK)],
            Self::Laboratory => laboratory("laboratory", 0.01),
            Self::LaboratoryFine => laboratory("laboratory-fine", 0.004),
            Self::LaboratoryCoarse => laboratory("laboratory-coarse", 0.025),
            Self::Small => vec![trial("small", Length::Seconds(1.0), SMALL)],
            Self::Scaling => [1.0_f64, 10.0, 50.0]
                .map(|millions| {
                    let scene = cubic_metre(0.01 / millions.cbrt(), 1.0);
                    trial(&format!("scaling-{millions}M"), Length::Steps(50), &scene)
                })
                .into(),
            Self::Room => [1.0, 10.0]
                .map(|times| {
                    trial(&format!("room-{times}"), Length::Steps(20), &cubic_metre(0.01, times))
                })
                .into(),
            Self::EmptyTank => [(1, [12.0, 0.6, 4.0]), (1500, [60.0, 12.0, 60.0])]
                .map(|(times, size)| {
                    let scene = format!("spacing = 0.04\ntank.size = {size:?}\n{PUDDLE}");
                    trial(&format!("empty-tank-{times}"), Length::Steps(100), &scene)
                })
                .into(),
            Self::Rings => [2, 12, 24]
                .map(|count| trial(&format!("rings-{count}"), Length::Steps(70), &rings(count)))
                .into(),
            Self::Crowd => [("crowd-small", 0.02), ("crowd-large", 0.04)]
                .map(|(name, radius)| trial(name, Length::Seconds(3.0), &crowd(radius)))
                .into(),
            Self::Window | Self::Scenes | Self::Handover => Vec::new(),
        }
    }
}

const DAM_BREAK: &str = "spacing = 0.01
    tank.size = [3.22, 1.8, 1.0]
    solver = { method = 'dfsph', tolerance = 0.0005, time_step = 0.0008 }
    fluid = [{ box = { min = [0, 0, 0], max = [1.22, 0.55, 1.0] } }]";

/// The geometry of Kleefsman et al. (2005).
const LABORATORY: &str = "tank.size = [3.22, 2.0, 1.0]
    fluid = [{ box = { min = [1.992, 0, 0], max = [3.22, 0.55, 1.0] } }]
    solid = [{ box = { min = [0.6635, 0, 0.2985], max = [0.8245, 0.161, 0.7015] } }]";

const SMALL: &str = "spacing = 0.025
    tank.size = [3.2, 2.0, 0.8]
    solver = { method = 'dfsph', time_step = 0.002 }
    fluid = [{ box = { min = [0, 0, 0], max = [0.8, 0.8, 0.8] } }]";

const PUDDLE: &str = "fluid = [{ box = { min = [0, 0, 0], max = [1.2, 0.2, 0.4] } }]";

/// In layers of eight, each a little to the side of the one below.
fn rings(count: u32) -> String {
    let ring = |index: u32| {
        let [column, row, layer] = [index % 4, index / 4 % 2, index / 8].map(f64::from);
        let place = [
            0.3 + 0.21 * column + 0.05 * layer,
            0.16 + 0.1 * layer,
            0.15 + 0.22 * row + 0.05 * layer,
        ];
        format!(
            "{{ mesh = {{ file = 'builtin:ring', fit = 0.2, position = {place:?} }}, density = 500 }},"
        )
    };
    format!(
        "spacing = 0.04
        tank.size = [1.2, 0.6, 0.6]
        fluid = [{{ box = {{ min = [0, 0, 0], max = [1.2, 0.12, 0.6] }} }}]
        solid = [{}]",
        String::from_iter((0..count).map(ring))
    )
}

/// Floating balls, in layers of 200 over the water.
fn crowd(radius: f64) -> String {
    let ball = |index: u32| {
        let [column, row, layer] = [index % 20, index / 20 % 10, index / 200].map(f64::from);
        let center = [0.05 + 0.1 * column, 0.6 + 0.1 * layer, 0.05 + 0.1 * row + 0.004 * layer];
        format!("{{ sphere = {{ center = {center:?}, radius = {radius} }}, density = 500 }},")
    };
    format!(
        "spacing = 0.012
        tank.size = [2, 1.2, 1]
        fluid = [{{ box = {{ min = [0, 0, 0], max = [0.9, 0.5, 1] }} }}]
        solid = [{}]",
        String::from_iter((0..500).map(ball))
    )
}

/// More room goes to the tank's length and height, so that the water moves as it did.
fn cubic_metre(spacing: f64, room: f64) -> String {
    let [length, height] = [4.0, 1.5].map(|side| side * room.sqrt());
    format!(
        "spacing = {spacing}
        tank.size = [{length}, {height}, 1]
        fluid = [{{ box = {{ min = [0, 0, 0], max = [2, 0.5, 1] }} }}]"
    )
}
