//! The program of each pass, and the files that it is made of.

use std::borrow::Cow;
use std::path::Path;

use anyhow::{Context, Result};

use super::gl::{Gl, Program};
use super::uniforms::Uniforms;

macro_rules! programs {
    ($($pass:ident: $($file:literal)+;)+) => {
        pub struct Shaders {
            $(pub $pass: Program,)+
        }

        impl Shaders {
            /// Builds them all. A file in `folder` replaces the built-in one of its name.
            pub fn build(gl: &Gl, folder: Option<&Path>) -> Result<Self> {
                Ok(Self {$(
                    $pass: build(gl, folder, &[
                        ("frame.glsl", include_str!("../../shaders/frame.glsl")),
                        $((concat!($file, ".glsl"), include_str!(concat!("../../shaders/", $file, ".glsl"))),)+
                    ])?,
                )+})
            }
        }
    };
}

programs! {
    sky: "screen" "sky";
    shadow: "shadow" "mesh";
    photons: "screen" "light" "photons";
    caustics: "light" "caustics";
    solid: "light" "mesh" "solid";
    back: "mesh" "back";
    spheres: "light" "sprite" "spheres";
    depth: "sprite" "depth";
    smooth: "screen" "smooth";
    foam: "light" "foam";
    compose: "screen" "light" "backdrop" "compose";
    glass: "light" "mesh" "glass";
    edges: "edges";
    resolve: "screen" "resolve";
}

fn build(gl: &Gl, folder: Option<&Path>, files: &[(&str, &'static str)]) -> Result<Program> {
    let read = |&(name, built_in): &(&str, &'static str)| -> Result<Cow<'static, str>> {
        match folder.map(|folder| folder.join(name)).filter(|path| path.is_file()) {
            Some(path) => std::fs::read_to_string(&path)
                .map(Cow::Owned)
                .with_context(|| format!("can't read {}", path.display())),
            None => Ok(built_in.into()),
        }
    };
    let texts = files.iter().map(read).collect::<Result<Vec<_>>>()?;
    let files: Vec<_> =
        files.iter().zip(&texts).map(|((name, _), text)| (*name, &**text)).collect();
    Program::build(gl, &files, size_of::<Uniforms>())
}
