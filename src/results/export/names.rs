//! The files of an export's folder, and their names.

use super::formats::Format;

/// Each kind of asset: how its contents begin, and the stem and the extension of its name.
const ASSETS: [(&[u8], &str, &str); 4] = [
    (b"ply", "solid", "ply"),
    (b"PXR", "solid", "usdc"),
    (b"\xff\xd8", "texture", "jpg"),
    (b"#?", "sky", "hdr"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExportFile {
    Frame(u64, Format),
    Whitewater(u64),
    OpenWater(u64),
    /// The solids that change their shape.
    Deforming(u64),
    /// The description of one frame of a surface export.
    Solids(u64),
    /// A shape or an image, by its number and its place in `ASSETS`.
    Asset(u64, usize),
    /// The table of the solids' poses in a particle export.
    Poses,
    /// Lists the frames with their times, for ParaView.
    Series(Format),
    /// The USD stage, and the list of what its frames have.
    Stage,
    Manifest,
}

impl ExportFile {
    pub fn asset(number: usize, contents: &[u8]) -> Self {
        let kind = ASSETS.iter().position(|(start, ..)| contents.starts_with(start));
        Self::Asset(number as u64, kind.unwrap_or(0))
    }

    pub fn name(self) -> String {
        match self {
            Self::Frame(number, format) => format!("frame_{number:05}.{}", format.extension()),
            Self::Whitewater(number) => format!("whitewater_{number:05}.ply"),
            Self::Solids(number) => format!("solids_{number:05}.json"),
            Self::OpenWater(number) => format!("open_water_{number:05}.ply"),
            Self::Deforming(number) => format!("deforming_{number:05}.ply"),
            Self::Asset(number, kind) => {
                format!("{}_{number:05}.{}", ASSETS[kind].1, ASSETS[kind].2)
            }
            Self::Poses => "solids.csv".into(),
            Self::Series(format) => format!("frames.{format}.series"),
            Self::Stage => "scene.usda".into(),
            Self::Manifest => "frames.manifest.usdc".into(),
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        let number = name.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap_or(0);
        let frames = [Format::Csv, Format::Vtk, Format::Ply, Format::Usd, Format::Vti]
            .map(|it| Self::Frame(number, it));
        let numbered = [Self::Whitewater, Self::OpenWater, Self::Deforming, Self::Solids]
            .map(|file| file(number));
        let assets = (0..ASSETS.len()).map(|kind| Self::Asset(number, kind));
        let series = [Format::Vtk, Format::Vti].map(Self::Series);
        let single = [Self::Poses, Self::Stage, Self::Manifest];
        let mut all = frames.into_iter().chain(numbered).chain(assets).chain(series).chain(single);
        all.find(|file| file.name() == name)
    }

    /// The number of the frame that the file belongs to, if any.
    pub fn frame(self) -> Option<u64> {
        match self {
            Self::Frame(number, _)
            | Self::Whitewater(number)
            | Self::OpenWater(number)
            | Self::Deforming(number)
            | Self::Solids(number) => Some(number),
            Self::Asset(..) | Self::Poses | Self::Series(_) | Self::Stage | Self::Manifest => None,
        }
    }
}
