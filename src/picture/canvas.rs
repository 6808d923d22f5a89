//! The GL thread's half of a frame. It holds the present picture and both renderers, and is the one
//! place that chooses between them.

use std::path::Path;

use anyhow::{Context, Result, bail};
use image::{DynamicImage, RgbImage, RgbaImage, buffer::ConvertBuffer};
use nalgebra::Vector2;

use super::gl::{BLANK, Gl};
use super::hardware::Hardware;
use super::overlay::arrows::{self, Arrows};
use super::overlay::{chequer, labels};
use super::passes::{self, Channels, Pass};
use super::preparer::Picture;
use super::raster::{self, Raster};
use super::renderer::{Effort, Image, Job, Renderer};
use super::traced::{self, Traced};
use super::world::{Frame, Legend, Pick, Tier, View, World, WorldCache};
use crate::interop::Interop;
use crate::scene::{Labels, Look, Quality, RendererChoice, Style};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Raster,
    Traced,
}

/// The renderer that a look gets. The styles with spheres are never traced.
fn choose(look: &Look, tier: Tier) -> Kind {
    let is_traced = match look.renderer {
        RendererChoice::Auto => tier == Tier::Traced && look.quality != Quality::Low,
        RendererChoice::Traced => true,
        RendererChoice::Screen => false,
    };
    if is_traced && look.style == Style::Surface { Kind::Traced } else { Kind::Raster }
}

/// Everything that draws. Only the renderer that drew last keeps its image.
pub(super) struct Renderers {
    raster: Raster,
    pub traced: Traced,
    arrows: Arrows,
}

impl Renderers {
    fn get(&mut self, kind: Kind) -> &mut dyn Renderer {
        match kind {
            Kind::Raster => &mut self.raster,
            Kind::Traced => &mut self.traced,
        }
    }

    fn invalidate(&mut self) {
        self.raster.invalidate();
        self.traced.invalidate();
    }

    fn draw(&mut self, kind: Kind, job: Job, effort: Effort) -> Result<()> {
        let (renderer, other): (&mut dyn Renderer, &mut dyn Renderer) = match kind {
            Kind::Raster => (&mut self.raster, &mut self.traced),
            Kind::Traced => (&mut self.traced, &mut self.raster),
        };
        if renderer.draw(job, effort)? {
            other.discard_image();
            if let Some(image) = renderer.image().filter(|image| !image.is_linear) {
                self.arrows.draw(job, image.target)?;
            }
        }
        Ok(())
    }
}

pub struct Canvas<'a> {
    gl: Gl,
    interop: &'a Interop,
    pub hardware: Hardware,
    /// The tier that a live window has measured its way to.
    pub tier: Option<Tier>,
    renderers: Renderers,
    /// It is dropped after the renderers, whose shared objects wait for the kernels that read it.
    picture: Option<Picture>,
    /// The picture in the view that was last asked for.
    world: Option<World>,
    cache: WorldCache,
    chequer: chequer::Shaders,
    /// A look that could not be traced, so that it is not tried again at every frame.
    untraceable: Option<Look>,
}

/// The picture, and the choice of its renderer.
impl<'a> Canvas<'a> {
    pub fn new(gl: &Gl, interop: &'a Interop) -> Result<Self> {
        Ok(Self {
            gl: gl.clone(),
            interop,
            hardware: Hardware::new(gl, interop.context().device()),
            tier: None,
            renderers: Renderers {
                raster: Raster::new(gl, interop)?,
                traced: Traced::new(gl)?,
                arrows: Arrows::new(gl)?,
            },
            picture: None,
            world: None,
            cache: WorldCache::default(),
            chequer: chequer::Shaders::new(gl, None)?,
            untraceable: None,
        })
    }

    /// Makes a picture the one that is drawn.
    pub fn present(&mut self, picture: Picture) -> Result<()> {
        // The last picture's buffers go back to the solver now, so its kernels must have ended.
        self.interop.queue().finish()?;
        if self.renderers.traced.set_program(&picture.tracer) {
            self.untraceable = None;
        }
        (self.picture, self.world) = (Some(picture), None);
        self.renderers.invalidate();
        Ok(())
    }

    pub fn frame(&self) -> Option<&Frame> {
        self.picture.as_ref().map(|picture| &picture.frame)
    }

    fn look(&self) -> Option<&Look> {
        self.frame().map(|frame| &frame.scene.presentation.look)
    }

    /// Takes shaders from a copy of `shaders/`. If one fails to build, all the old ones stay.
    pub fn reload_shaders(&mut self, folder: &Path) -> Result<()> {
        let (gl, folder) = (&self.gl, Some(folder));
        let raster = raster::Programs::new(gl, folder)?;
        let traced = traced::Shaders::new(gl, folder)?;
        (self.renderers.arrows.shaders, self.chequer) =
            (arrows::Shaders::new(gl, folder)?, chequer::Shaders::new(gl, folder)?);
        self.renderers.raster.programs = raster;
        self.renderers.traced.set_shaders(traced);
        self.renderers.invalidate();
        Ok(())
    }

    /// The renderer that the picture is meant to have.
    fn chosen(&self) -> Kind {
        let look = self.look().filter(|&look| self.untraceable.as_ref() != Some(look));
        look.map_or(Kind::Raster, |look| choose(look, self.tier.unwrap_or(self.hardware.tier)))
    }

    /// The renderer that can draw now. The raster one stands in while the tracer's kernels build.
    fn available(&self) -> Kind {
        match self.chosen() {
            Kind::Traced if self.renderers.traced.is_ready() => Kind::Traced,
            _ => Kind::Raster,
        }
    }

    pub fn is_to_be_traced(&self) -> bool {
        self.chosen() == Kind::Traced
    }

    pub fn is_traced_now(&self) -> bool {
        self.available() == Kind::Traced
    }

    /// Whether the picture is of a surface, and is not to be traced.
    pub fn forgoes_tracing(&self) -> bool {
        self.look().is_some_and(|look| look.style == Style::Surface) && !self.is_to_be_traced()
    }

    /// Uses the raster renderer until the look or the tracer's source changes.
    pub fn give_up_tracing(&mut self) {
        self.untraceable = self.look().cloned();
    }

    /// The picture in a view. Its world is worked out again only if one of the two has changed.
    pub(super) fn job(&mut self, view: View) -> Result<(Job<'_>, &mut Renderers)> {
        let view = View { tier: self.tier, ..view };
        let Self { gl, interop, hardware, renderers, picture, world, cache, .. } = self;
        let Picture { frame, contents, kernels, .. } =
            picture.as_ref().context("there is no picture yet")?;
        world.take_if(|world| world.view != view);
        let world = world.get_or_insert_with(|| World::new(frame.clone(), view, cache));
        Ok((Job { gl, interop, hardware, world, contents, kernels }, renderers))
    }
}

/// For an interactive program. None of these waits for the tracer's kernels to build.
impl Canvas<'_> {
    /// Has the device start on the picture, which [`Self::refine`] finishes in this view or another.
    pub fn begin(&mut self, view: View) {
        let kind = self.available();
        // `refine` meets any error again, and reports it.
        let _ = self.job(view).and_then(|(job, renderers)| renderers.get(kind).begin(job));
    }

    /// Draws the picture, or improves the last image of it. Returns whether another call would improve it.
    pub fn refine(&mut self, view: View) -> Result<bool> {
        let (kind, chosen) = (self.available(), self.chosen());
        let (job, renderers) = self.job(view)?;
        renderers.draw(kind, job, Effort::Progressive)?;
        Ok(kind != chosen || renderers.get(kind).progress(job) < 1.0)
    }

    /// Enqueues a round of samples for [`Effort::Accumulated`], and returns the share that it has.
    /// Nothing else may be drawn until they are all there.
    pub fn accumulate(&mut self, view: View) -> Result<f64> {
        self.hardware.check_size(view.size)?;
        let kind = self.available();
        if kind != self.chosen() {
            return Ok(0.0);
        }
        let (job, renderers) = self.job(view)?;
        renderers.get(kind).accumulate(job)?;
        Ok(renderers.get(kind).progress(job))
    }

    /// Fills the window with the last image.
    pub fn show(&self, View { size, lift, .. }: View) -> Result<()> {
        match self.image() {
            Some(image) if self.has_alpha() => {
                chequer::show(&self.gl, &self.chequer, image.target, size, lift)?
            }
            Some(image) => image.target.blit(None, size, lift),
            None => self.gl.clear_window(BLANK),
        }
        Ok(())
    }

    /// Why the look's panorama can't be read. Its built-in environment is then drawn instead.
    pub fn problem(&self) -> Option<&str> {
        self.cache.problem()
    }

    /// What a view shows at a pixel.
    pub fn pick(&mut self, view: View, pixel: Vector2<f64>) -> Option<Pick> {
        let kind = self.available();
        let (job, renderers) = self.job(view).ok()?;
        if kind == Kind::Raster {
            // It picks from its depth buffers, which must show this view.
            renderers.draw(kind, job, Effort::Live).ok()?;
        }
        renderers.get(kind).pick(job, pixel).ok()?
    }
}

/// Drawing a picture to keep, and reading it back.
impl Canvas<'_> {
    /// Draws with the chosen renderer, and waits for its kernels to build if it must.
    pub fn draw(&mut self, view: View, effort: Effort) -> Result<()> {
        self.hardware.check_size(view.size)?;
        let kind = self.chosen();
        self.job(view)?;
        if let Some(problem) = self.problem() {
            bail!("{problem}");
        }
        let (job, renderers) = self.job(view)?;
        renderers.draw(kind, job, effort)
    }

    /// The image that was last drawn.
    pub fn image(&self) -> Option<Image<'_>> {
        self.renderers.traced.image().or(self.renderers.raster.image())
    }

    fn has_alpha(&self) -> bool {
        self.frame().is_some_and(|frame| frame.scene.has_alpha())
    }

    /// The last image as premultiplied sRGB, with the labels that the look asks for.
    fn read_premultiplied(&self, size: [u32; 2]) -> Result<RgbaImage> {
        let mut pixels =
            self.image().context("nothing has been drawn yet")?.read(&self.gl, size)?;
        if let Some(frame) =
            self.frame().filter(|it| it.scene.presentation.look.labels != Labels::None)
        {
            labels::add(&mut pixels, frame)?;
        }
        Ok(pixels)
    }

    /// Reads the last image back as sRGB. What is transparent is black.
    pub fn read(&self, size: [u32; 2]) -> Result<RgbImage> {
        Ok(self.read_premultiplied(size)?.convert())
    }

    /// The same with straight alpha, if the scene has any.
    pub fn read_with_alpha(&self, size: [u32; 2]) -> Result<DynamicImage> {
        if !self.has_alpha() {
            return self.read(size).map(Into::into);
        }
        let mut pixels = self.read_premultiplied(size)?;
        for image::Rgba([colors @ .., alpha]) in pixels.pixels_mut() {
            *colors =
                colors.map(|it| (255.0 * f32::from(it) / f32::from(*alpha).max(1.0)).round() as u8);
        }
        Ok(pixels.into())
    }

    /// Reads the last image back as linear light, with some passes, which are traced on any device.
    /// Motion is over the `seconds` between two frames.
    pub fn read_channels(&mut self, view: View, passes: &[Pass], seconds: f64) -> Result<Channels> {
        let light =
            self.image().context("nothing has been drawn yet")?.read_light(&self.gl, view.size)?;
        let names = &["R", "G", "B", "A"][..3 + usize::from(self.has_alpha())];
        let channel = |(index, name): (usize, &&str)| {
            (name.to_string(), light.pixels().map(|it| it[index]).collect())
        };
        let channels = names.iter().enumerate().map(channel).collect();
        let mut picture = Channels { size: view.size, channels, attributes: Vec::new() };
        if !passes.is_empty() {
            let (job, renderers) = self.job(view)?;
            passes::add(&mut picture, passes, job.world, &renderers.traced.survey(job)?, seconds);
        }
        Ok(picture)
    }

    /// Draws and reads the refined picture, in the view's [plain](View::plain) form.
    pub fn capture(&mut self, view: View) -> Result<DynamicImage> {
        self.draw(view.plain(), Effort::Refined)?;
        self.read_with_alpha(view.size)
    }

    /// Logs what the colours stand for, since a saved picture has no legend unless one is asked for.
    pub fn log_color_scale(&self) {
        let frame =
            self.frame().filter(|frame| frame.scene.presentation.look.style != Style::Material);
        if let Some(Legend { title, range: [low, high], .. }) = frame.and_then(Frame::legend) {
            tracing::info!("{title}: the colours run from {} to {}", low as f32, high as f32);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Scene;

    #[test]
    fn a_surface_is_traced_when_asked_for_or_in_the_top_tier() {
        for (look, is_top, is_traced) in [
            ("", true, true),
            ("", false, false),
            ("quality = 'low'", true, false),
            ("renderer = 'screen'", true, false),
            ("renderer = 'traced', quality = 'low'", false, true),
            ("renderer = 'traced', style = 'speed'", true, false),
        ] {
            let fluid = "fluid = [{ box = { min = [0, 0, 0], max = [1, 0.5, 1] } }]";
            let text = format!("tank.size = [1, 1, 1]\nlook = {{ {look} }}\n{fluid}");
            let tier = if is_top { Tier::Traced } else { Tier::High };
            let kind = choose(&Scene::parse(&text).unwrap().presentation.look, tier);
            assert_eq!(kind == Kind::Traced, is_traced, "{look}, {tier:?}");
        }
    }
}
