//! Shader programs, built from named files that each hold both stages.

use anyhow::{Error, Result, bail, ensure};
use glow::HasContext;

use super::{Gl, Texture};

/// A texture unit. Every shader calls its sampler by the same name.
#[derive(Clone, Copy)]
pub enum Slot {
    Volume,
    SkyMap,
    ShadowMap,
    PhotonLight,
    PhotonPath,
    CausticMap,
    LiquidDepth,
    SolidColor,
    SolidDepth,
    SolidBack,
    FoamCover,
    ColorMap,
    Picture,
    Traced,
    Thickness,
    Mixture,
    Coats,
    GroundMap,
    WaterGrid,
    OpenWaterDepth,
    Paint,
}

const SAMPLERS: [(Slot, &str); 21] = [
    (Slot::Volume, "volume"),
    (Slot::SkyMap, "sky_map"),
    (Slot::ShadowMap, "shadow_map"),
    (Slot::PhotonLight, "photon_light"),
    (Slot::PhotonPath, "photon_path"),
    (Slot::CausticMap, "caustic_map"),
    (Slot::LiquidDepth, "liquid_depth"),
    (Slot::SolidColor, "solid_color"),
    (Slot::SolidDepth, "solid_depth"),
    (Slot::SolidBack, "solid_back"),
    (Slot::FoamCover, "foam_cover"),
    (Slot::ColorMap, "color_map"),
    (Slot::Picture, "picture"),
    (Slot::Traced, "traced"),
    (Slot::Thickness, "liquid_thickness"),
    (Slot::Mixture, "mixture"),
    (Slot::Coats, "coats"),
    (Slot::GroundMap, "ground_map"),
    (Slot::WaterGrid, "water_grid"),
    (Slot::OpenWaterDepth, "open_water_depth"),
    (Slot::Paint, "paint_textures"),
];

impl Slot {
    pub fn bind(self, gl: &Gl, texture: &Texture) {
        self.bind_name(gl, texture.kind, texture.name);
    }

    /// A 2D texture that is not the renderer's own.
    pub fn bind_shared(self, gl: &Gl, name: glow::Texture) {
        self.bind_name(gl, glow::TEXTURE_2D, name);
    }

    fn bind_name(self, gl: &Gl, kind: u32, name: glow::Texture) {
        // SAFETY: the context is current.
        unsafe {
            // Unit 0 is left to whoever makes a texture, and to the panel.
            gl.0.active_texture(glow::TEXTURE1 + self as u32);
            gl.0.bind_texture(kind, Some(name));
            gl.0.active_texture(glow::TEXTURE0);
        }
    }
}

pub struct Program {
    pub(super) gl: Gl,
    pub(super) name: glow::Program,
    pub(super) parameters: Option<glow::UniformLocation>,
    pub(super) model: Option<glow::UniformLocation>,
    pub(super) finish: Option<glow::UniformLocation>,
}

impl Program {
    /// Joins `files`, each a name and a text, and compiles them once with `VERTEX` defined and once
    /// with `FRAGMENT`. Their `Frame` block must be `frame_bytes` long.
    pub fn build(gl: &Gl, files: &[(&str, &str)], frame_bytes: usize) -> Result<Self> {
        if uses_conservative_depth(files)
            && gl.0.supported_extensions().contains("GL_ARB_conservative_depth")
        {
            // It only saves time, and a compiler that follows glslang refuses it before GLSL 4.20.
            match Self::build_after(CONSERVATIVE_DEPTH, gl, files, frame_bytes) {
                Ok(program) => return Ok(program),
                Err(error) => tracing::debug!("building without conservative depth: {error}"),
            }
        }
        Self::build_after(PLAIN, gl, files, frame_bytes)
    }

    fn build_after(
        preamble: &str,
        gl: &Gl,
        files: &[(&str, &str)],
        frame_bytes: usize,
    ) -> Result<Self> {
        let context = &gl.0;
        // SAFETY: the context is current.
        unsafe {
            let name = context.create_program().map_err(Error::msg)?;
            let mut program =
                Self { gl: gl.clone(), name, parameters: None, model: None, finish: None };
            for (kind, stage) in
                [(glow::VERTEX_SHADER, "VERTEX"), (glow::FRAGMENT_SHADER, "FRAGMENT")]
            {
                let shader = context.create_shader(kind).map_err(Error::msg)?;
                context.shader_source(shader, &join(preamble, stage, files));
                context.compile_shader(shader);
                context.attach_shader(name, shader);
                // GL keeps an attached shader until its program is deleted.
                context.delete_shader(shader);
                if !context.get_shader_compile_status(shader) {
                    bail!(
                        "a shader did not compile:\n{}",
                        name_files(&context.get_shader_info_log(shader), files)
                    );
                }
            }
            let last = files.last().map_or("", |(name, _)| name);
            context.link_program(name);
            if !context.get_program_link_status(name) {
                bail!("{last} did not link:\n{}", context.get_program_info_log(name).trim());
            }

            if let Some(block) = context.get_uniform_block_index(name, "Frame") {
                let bytes = context.get_active_uniform_block_parameter_i32(
                    name,
                    block,
                    glow::UNIFORM_BLOCK_DATA_SIZE,
                );
                ensure!(
                    bytes as usize == frame_bytes,
                    "the `Frame` block has {bytes} bytes, and must have {frame_bytes}"
                );
                context.uniform_block_binding(name, block, 0);
            }
            context.use_program(Some(name));
            for (slot, sampler) in SAMPLERS {
                context.uniform_1_i32(
                    context.get_uniform_location(name, sampler).as_ref(),
                    1 + slot as i32,
                );
            }
            context.use_program(None);
            program.parameters = context.get_uniform_location(name, "parameters");
            program.model = context.get_uniform_location(name, "tank_from_model");
            program.finish = context.get_uniform_location(name, "finish");
            Ok(program)
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: the context is current.
        unsafe { self.gl.0.delete_program(self.name) }
    }
}

/// Drivers disagree about `#line`'s file number, so each file has a range of line numbers instead.
const LINES_PER_FILE: usize = 10_000;

/// Every program must build with this preamble.
pub(super) const PLAIN: &str = "#version 330 core";
pub(super) const CONSERVATIVE_DEPTH: &str =
    "#version 330 core\n#extension GL_ARB_conservative_depth : enable\n#define CONSERVATIVE_DEPTH";

pub(super) fn uses_conservative_depth(files: &[(&str, &str)]) -> bool {
    files.iter().any(|(_, text)| text.contains("CONSERVATIVE_DEPTH"))
}

pub(super) fn join(preamble: &str, stage: &str, files: &[(&str, &str)]) -> String {
    let mut text = format!("{preamble}\n#define {stage}\n");
    for (index, (_, file)) in files.iter().enumerate() {
        text += &format!("#line {}\n{file}\n", (index + 1) * LINES_PER_FILE + 1);
    }
    text
}

/// Rewrites the places in a compiler's log, `0:20012` or `0(20012)`, as `file:12`.
pub(super) fn name_files(log: &str, files: &[(&str, &str)]) -> String {
    let rename = |line: &str| {
        let start = ["0:", "0("].iter().filter_map(|mark| line.find(mark)).min()?;
        let rest = &line[start + 2..];
        let (digits, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
        let number: usize = digits.parse().ok()?;
        let (name, _) = files.get((number / LINES_PER_FILE).checked_sub(1)?)?;
        Some(format!(
            "{}{name}:{}{}",
            &line[..start],
            number % LINES_PER_FILE,
            rest.trim_start_matches(')')
        ))
    };
    let lines = log.trim().lines().map(|line| rename(line).unwrap_or_else(|| line.to_owned()));
    lines.collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::name_files;

    #[test]
    fn each_vendors_log_gets_the_file_and_line() {
        let files = [("frame.glsl", ""), ("sky.glsl", "")];
        for (log, named) in [
            ("0:20012(5): error: x", "sky.glsl:12(5): error: x"),
            ("0(10007) : error C1503: x", "frame.glsl:7 : error C1503: x"),
            ("ERROR: 0:20100: x", "ERROR: sky.glsl:100: x"),
            ("0:3(1): error: in the preamble", "0:3(1): error: in the preamble"),
        ] {
            assert_eq!(name_files(log, &files), named);
        }
    }
}
