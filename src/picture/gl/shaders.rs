//! Building programs from the files in `shaders/picture`.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::Path;

use anyhow::Result;

use super::{Draw, Gl, Program, Uniforms};
use crate::embedded;
use crate::launch::Includer;
use crate::picture::world::layout;

/// Defines `Shaders`, which has a program for each pass. A program is `gl/frame.glsl` followed by
/// the files that are listed for it, after the kernels' files that those include.
macro_rules! programs {
    ($($pass:ident: $($file:literal)+;)+) => {
        pub struct Shaders {
            $(pub $pass: $crate::picture::gl::LazyProgram,)+
        }

        impl Shaders {
            /// `folder` is a copy of `shaders/`, whose files replace the built-in ones.
            pub fn new(
                gl: &$crate::picture::gl::Gl,
                folder: Option<&std::path::Path>,
            ) -> anyhow::Result<Self> {
                Ok(Self {$(
                    $pass: $crate::picture::gl::LazyProgram::new(gl, folder, programs!(@files $($file)+))?,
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

const DIALECT: (&str, &str) =
    ("picture/gl/dialect.glsl", include_str!("../../../shaders/picture/gl/dialect.glsl"));

/// A program that is built when it first draws. A scene uses about half of them, and a driver with
/// an empty cache takes up to a second over one.
pub struct LazyProgram {
    gl: Gl,
    /// Each is a name and its built-in text.
    files: &'static [(&'static str, &'static str)],
    program: OnceCell<Program>,
}

impl LazyProgram {
    /// A program from a `folder` is built at once, so that its errors are known before it replaces another.
    pub fn new(
        gl: &Gl,
        folder: Option<&Path>,
        files: &'static [(&'static str, &'static str)],
    ) -> Result<Self> {
        let program = match folder {
            Some(_) => build(gl, folder, files)?.into(),
            None => OnceCell::new(),
        };
        Ok(Self { gl: gl.clone(), files, program })
    }

    pub fn built(&self) -> Result<&Program> {
        if let Some(program) = self.program.get() {
            return Ok(program);
        }
        let program = build(&self.gl, None, self.files)?;
        Ok(self.program.get_or_init(|| program))
    }

    pub fn draw(&self, draw: Draw) -> Result<()> {
        self.built().map(|program| program.draw(draw))
    }
}

fn build(gl: &Gl, folder: Option<&Path>, files: &[(&str, &'static str)]) -> Result<Program> {
    Program::build(gl, &borrowed(&sources(folder, files)?), size_of::<Uniforms>())
}

type Source = (String, Cow<'static, str>);

fn sources(folder: Option<&Path>, files: &[(&str, &'static str)]) -> Result<Vec<Source>> {
    let kernels = folder.map(|shaders| shaders.with_file_name("kernels"));
    let (mut includer, mut own) = (Includer::new(kernels.as_deref()), Vec::new());
    includer.skip("picture/world/dialect.cl");
    for &(name, built_in) in [FRAME].iter().chain(files) {
        let (shown, text) = embedded::source(folder, name, built_in)?;
        let text = includer.resolve(&shown, &text)?;
        own.push((shown, text.into()));
    }
    let first = [
        embedded::source(folder, DIALECT.0, DIALECT.1)?,
        ("declarations".into(), declarations().into()),
    ];
    let shared =
        includer.sources.into_iter().map(|it| (it.name.to_string(), it.text.to_string().into()));
    Ok(first.into_iter().chain(shared).chain(own).collect())
}

/// The world's constants and structs. GLSL has no `typedef`.
fn declarations() -> String {
    let in_glsl = |line: &str| match line.strip_prefix("typedef ") {
        None => Some(format!("{line}\n")),
        Some(rest) => {
            let (fields, name) =
                rest.strip_prefix("struct ")?.strip_suffix(';')?.rsplit_once(' ')?;
            Some(format!("struct {name} {fields};\n"))
        }
    };
    layout::declarations().lines().filter_map(in_glsl).collect()
}

fn borrowed(sources: &[Source]) -> Vec<(&str, &str)> {
    sources.iter().map(|(name, text)| (&**name, &**text)).collect()
}

#[cfg(test)]
mod tests;
