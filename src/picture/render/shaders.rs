//! The program of each pass, and the files that it is made of.

use std::path::Path;

use anyhow::Result;

use super::gl::{Gl, Program};
use super::uniforms::Uniforms;
use crate::embedded;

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
                        ("frame.glsl", include_str!("../../../shaders/frame.glsl")),
                        $((concat!($file, ".glsl"), include_str!(concat!("../../../shaders/", $file, ".glsl"))),)+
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
    ground: "light" "mesh" "ground" "solid";
    back: "mesh" "back";
    spheres: "light" "sprite" "spheres";
    depth: "sprite" "depth";
    smooth: "screen" "smooth";
    foam: "light" "foam";
    compose: "screen" "light" "backdrop" "compose";
    glass: "light" "mesh" "glass";
    edges: "edges";
    resolve: "screen" "resolve";
    arrows: "arrows";
    spray: "spray";
    traced: "screen" "traced";
}

fn build(gl: &Gl, folder: Option<&Path>, files: &[(&str, &'static str)]) -> Result<Program> {
    let read = |&(name, built_in)| embedded::source(folder, name, built_in);
    let sources = files.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let files = Vec::from_iter(sources.iter().map(|(name, text)| (&**name, &**text)));
    Program::build(gl, &files, size_of::<Uniforms>())
}
