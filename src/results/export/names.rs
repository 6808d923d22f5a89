//! The files of an export's folder, and their names.

use super::formats::Format;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExportFile {
    Frame(u64, Format),
    Whitewater(u64),
    /// The solids' poses in one frame of a surface export.
    Solids(u64),
    Shape(u64),
    /// The table of the solids' poses in a particle export.
    Poses,
    /// Lists the VTK frames with their times, for ParaView.
    Series,
}

impl ExportFile {
    pub fn name(self) -> String {
        match self {
            Self::Frame(number, format) => format!("frame_{number:05}.{}", format.extension()),
            Self::Whitewater(number) => format!("whitewater_{number:05}.ply"),
            Self::Solids(number) => format!("solids_{number:05}.json"),
            Self::Shape(number) => format!("solid_{number:05}.ply"),
            Self::Poses => "solids.csv".into(),
            Self::Series => "frames.vtk.series".into(),
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        let number = name.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap_or(0);
        let frames = [Format::Csv, Format::Vtk, Format::Ply].map(|it| Self::Frame(number, it));
        let numbered = [Self::Whitewater, Self::Solids, Self::Shape].map(|file| file(number));
        let mut all = frames.into_iter().chain(numbered).chain([Self::Poses, Self::Series]);
        all.find(|file| file.name() == name)
    }

    /// The number of the frame that the file belongs to, if any.
    pub fn frame(self) -> Option<u64> {
        match self {
            Self::Frame(number, _) | Self::Whitewater(number) | Self::Solids(number) => {
                Some(number)
            }
            Self::Shape(_) | Self::Poses | Self::Series => None,
        }
    }
}
