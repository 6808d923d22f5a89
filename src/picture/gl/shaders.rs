//! Building programs from the files in `shaders/picture`.

use std::borrow::Cow;
use std::path::Path;

use anyhow::Result;

use super::{Gl, Program, Uniforms};
use crate::embedded;
use crate::picture::world::constants;

/// Defines `Shaders`, which has a program for each pass. A program is `gl/frame.glsl` followed by
/// the files that are listed for it.
macro_rules! programs {
    ($($pass:ident: $($file:literal)+;)+) => {
        pub struct Shaders {
            $(pub $pass: $crate::picture::gl::Program,)+
        }

        impl Shaders {
            /// Builds them all. `folder` is a copy of `shaders/`, whose files replace the built-in ones.
            pub fn build(
                gl: &$crate::picture::gl::Gl,
                folder: Option<&std::path::Path>,
            ) -> anyhow::Result<Self> {
                Ok(Self {$(
                    $pass: $crate::picture::gl::build_program(gl, folder, programs!(@files $($file)+))?,
                )+})
            }

            /// The files of each program.
            #[cfg(test)]
            pub const FILES: &[&[(&str, &str)]] = &[$(programs!(@files $($file)+),)+];
        }
    };
    (@files $($file:literal)+) => {
        &[$((
            concat!("picture/", $file, ".glsl"),
            include_str!(concat!("../../../shaders/picture/", $file, ".glsl")),
        ),)+]
    };
}
pub(crate) use programs;

const FRAME: (&str, &str) =
    ("picture/gl/frame.glsl", include_str!("../../../shaders/picture/gl/frame.glsl"));

/// Each file is a name and its built-in text.
pub fn build_program(
    gl: &Gl,
    folder: Option<&Path>,
    files: &[(&str, &'static str)],
) -> Result<Program> {
    let sources = sources(folder, files)?;
    Program::build(gl, &borrowed(&sources), size_of::<Uniforms>())
}

type Source = (String, Cow<'static, str>);

fn sources(folder: Option<&Path>, files: &[(&str, &'static str)]) -> Result<Vec<Source>> {
    let mut sources = vec![("declarations".into(), constants::declarations().into())];
    for &(name, built_in) in [FRAME].iter().chain(files) {
        sources.push(embedded::source(folder, name, built_in)?);
    }
    Ok(sources)
}

fn borrowed(sources: &[Source]) -> Vec<(&str, &str)> {
    sources.iter().map(|(name, text)| (&**name, &**text)).collect()
}

#[cfg(test)]
mod tests;
