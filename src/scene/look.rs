//! How a scene is drawn. None of it reaches the solver.

use std::path::{Path, PathBuf};

use super::files::Location;
use super::parameter::{Field, choices};
use super::{Value, Vec3};
use crate::files::input;

#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    pub style: Style,
    pub quality: Quality,
    pub renderer: RendererChoice,
    pub environment: Environment,
    /// A panorama replaces the environment.
    pub panorama: Option<PanoramaFile>,
    /// The factor on the light of the environment and its sun.
    pub environment_strength: f64,
    pub surroundings: Surroundings,
    pub transparent: bool,
    pub exposure: f64,
    pub walls: Walls,
    pub wall_height: f64,
    pub floor: Floor,
    pub foam: f64,
    pub ripples: f64,
    pub clarity: f64,
    pub range: Option<f64>,
    pub scale: Scale,
    pub arrows: f64,
    pub labels: Labels,
    pub view: Viewpoint,
    pub cut: Cut,
    pub cut_at: f64,
    pub sun_azimuth: f64,
    pub sun_elevation: f64,
    pub shutter: f64,
    pub aperture: f64,
}

/// A panorama's file is read only when a picture is drawn, so a scene can run without it.
#[derive(Clone, Debug, PartialEq)]
pub struct PanoramaFile {
    /// The file's name as the scene spells it.
    pub name: String,
    pub path: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RendererChoice {
    Auto,
    Traced,
    Screen,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Environment {
    Day,
    Sunset,
    Studio,
    Room,
    White,
}

/// What lies around the tank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surroundings {
    /// Land if the scene has terrain, and otherwise the stage.
    Auto,
    /// The environment's own ground.
    Stage,
    Sea,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Floor {
    Textured(Texture),
    /// Neither the tank's floor nor any ground is drawn.
    None,
    /// As `None`, but shadows and caustics still fall there.
    Shadows,
}

/// Where the range of the colour scale comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    Scene,
    Data,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Labels {
    None,
    Legend,
    Clock,
    Both,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Viewpoint {
    #[default]
    Camera,
    Side,
    Top,
    Front,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Walls {
    Glass,
    Basin,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Surface,
    Speed,
    Pressure,
    Density,
    Vorticity,
    Temperature,
    Salinity,
    Material,
    DepthMap,
    LevelMap,
    SpeedMap,
    ArrivalMap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quality {
    Auto,
    Low,
    Medium,
    High,
    Ultra,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    None,
    X,
    Y,
    Z,
}

/// How a solid's surface reflects light. [`Scene::set`](super::Scene::set) changes it, by keys such as
/// `solid.0.roughness`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Finish {
    pub(crate) roughness: f64,
    pub(crate) metal: f64,
    /// If this is `None`, the solid is glass when it is hollow and fixed.
    pub(crate) glass: Option<f64>,
    pub(crate) texture: Texture,
    pub(crate) hidden: bool,
    pub(crate) holdout: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Texture {
    #[default]
    Auto,
    Plain,
    Wood,
    Stone,
    Sand,
    Ground,
    Tiles,
    Paving,
    Planks,
}

choices!(Texture {
    Auto = "auto",
    Plain = "plain",
    Wood = "wood",
    Stone = "stone",
    Sand = "sand",
    Ground = "ground",
    Tiles = "tiles",
    Paving = "paving",
    Planks = "planks",
});
choices!(RendererChoice { Auto = "auto", Traced = "traced", Screen = "screen" });
choices!(Environment { Day = "day", Sunset = "sunset", Studio = "studio", Room = "room", White = "white" });
choices!(Surroundings { Auto = "auto", Stage = "stage", Sea = "sea" });
choices!(Scale { Scene = "scene", Data = "data" });
choices!(Labels { None = "none", Legend = "legend", Clock = "clock", Both = "both" });
choices!(Viewpoint { Camera = "camera", Side = "side", Top = "top", Front = "front" });
choices!(Walls { Glass = "glass", Basin = "basin", None = "none" });
choices!(Style {
    Surface = "surface",
    Speed = "speed",
    Pressure = "pressure",
    Density = "density",
    Vorticity = "vorticity",
    Temperature = "temperature",
    Salinity = "salinity",
    Material = "material",
    DepthMap = "depth-map",
    LevelMap = "level-map",
    SpeedMap = "speed-map",
    ArrivalMap = "arrival-map",
});
choices!(Quality { Auto = "auto", Low = "low", Medium = "medium", High = "high", Ultra = "ultra" });
choices!(Cut { None = "none", X = "x", Y = "y", Z = "z" });

impl Floor {
    /// The textures' names, and then its own.
    pub const NAMES: &[&str] = &{
        let mut names = ["none"; Texture::NAMES.len() + 2];
        names.split_at_mut(Texture::NAMES.len()).0.copy_from_slice(Texture::NAMES);
        names[Texture::NAMES.len() + 1] = "shadows";
        names
    };
}

impl Field for Floor {
    fn value(&self) -> Value {
        match self {
            Self::Textured(texture) => texture.value(),
            Self::None => Value::Choice(Texture::ALL.len()),
            Self::Shadows => Value::Choice(Texture::ALL.len() + 1),
        }
    }

    fn assign(&mut self, value: Value) {
        let textured = Texture::ALL.iter().map(|&texture| Self::Textured(texture));
        let mut all = textured.chain([Self::None, Self::Shadows]);
        *self = all.find(|floor| floor.value() == value).unwrap_or(*self);
    }
}

impl Look {
    /// The unit vector towards the sun, in world coordinates.
    pub fn sun(&self) -> Vec3 {
        let share = if self.environment == Environment::Sunset { 0.3 } else { 1.0 };
        bearing(self.sun_azimuth, share * self.sun_elevation)
    }

    /// Whether the scene stands under a sky, and not in a room or on a white page.
    pub fn is_outdoors(&self) -> bool {
        self.panorama.is_some()
            || matches!(self.environment, Environment::Day | Environment::Sunset)
    }
}

/// The unit vector at an azimuth and an elevation, in degrees.
pub fn bearing(azimuth: f64, elevation: f64) -> Vec3 {
    let ((sin_a, cos_a), (sin_e, cos_e)) =
        (azimuth.to_radians().sin_cos(), elevation.to_radians().sin_cos());
    Vec3::new(sin_a * cos_e, sin_e, cos_a * cos_e)
}

impl PanoramaFile {
    /// Locates a panorama for a scene in `folder`. Returns `None` unless `name` is an .hdr or .exr
    /// file.
    pub fn named(name: &str, folder: &Path) -> Option<Self> {
        let path = std::path::absolute(input::find(name, folder)).ok()?;
        let extension = path.extension()?.to_ascii_lowercase();
        (extension == "hdr" || extension == "exr").then(|| Self { name: name.into(), path })
    }

    pub fn location(&self) -> Location<'_> {
        Location { name: &self.name, path: Some(&self.path) }
    }
}

impl Style {
    /// The next that shows the particles.
    pub fn next(self) -> Self {
        let later = Self::ALL.get(self as usize + 1).filter(|style| !style.is_map());
        later.copied().unwrap_or(Self::Surface)
    }

    /// Whether it shows what the liquid has done so far, in place of the liquid.
    pub fn is_map(self) -> bool {
        matches!(self, Self::DepthMap | Self::LevelMap | Self::SpeedMap | Self::ArrivalMap)
    }
}
