//! The files that the program writes: exports, probe tables, plots, maps, pictures and reports.
//! This module also decides what each may replace, and how a resumed run continues them.

mod bookmark;
mod comparison;
mod consent;
mod destination;
mod earlier_table;
mod envelope;
mod export;
mod ffmpeg;
mod frame_folder;
mod geotiff;
mod growing;
mod kind;
mod ledger;
mod lock;
mod maps;
mod movie;
mod plot;
mod probe_plot;
mod probe_table;
mod report;
mod row;
mod saved_maps;
mod start;
mod still;
mod usdc;

pub use bookmark::Bookmark;
pub use comparison::Comparison;
pub use consent::MayReplace;
pub use destination::Destination;
pub use earlier_table::{EarlierTable, Extent};
pub use envelope::Envelope;
pub use export::{ExportRequest, Exporter, FolderInUse, Format};
pub use ffmpeg::{Codec, abandon_videos};
pub use kind::{FileKind, check_writable};
pub use ledger::ledger_to_json;
pub use lock::Lock;
pub use maps::Maps;
pub use movie::Movie;
pub use plot::{Chart, Curve, plot, round_step};
pub use probe_plot::ProbePlot;
pub use probe_table::ProbeTable;
pub use report::{Report, Work};
pub use row::Row;
pub use start::{Start, read_force};
pub use still::{Still, image_format, save_image};
