//! Tracing a picture into OpenGL's objects, a round of samples at a time.

use anyhow::{Context, Result};
use nalgebra::{Point3, Vector2};

use super::film::{Film, add_bubbles, trace_picture};
use super::layout::Droplet;
use super::setting::{self, even};
use super::world::{World, make_spray, mark_spray, probe_pixels};
use crate::compute::{Buffer, Format};
use crate::interop::{Flow, Interop, SharedBuffer, SharedTexture};
use crate::launch::{Float2, Float4, Kernels, PrefixSum};
use crate::picture::present::buffers::{fit, reserve};
use crate::picture::present::contents::Contents;
use crate::picture::present::diffuse::Diffuse;
use crate::picture::present::layout::COMMAND_WORDS;
use crate::picture::render::{Frame, Pick, TraceSettings, Traced, View};
use crate::scene::Vec3;

/// How the camera takes a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Exposure {
    /// Simulated seconds for which the shutter is open, up to the frame's time.
    pub seconds: f64,
    /// The lens's radius, in metres.
    pub aperture: f64,
    /// Whether it keeps the light as it is, for an EXR file.
    pub is_linear: bool,
}

/// What the ray through a pixel meets, in the tank's frame.
pub struct Sighting {
    /// The point, and the normal there.
    pub liquid: Option<(Vec3, Vec3)>,
    /// The point, and the body's index.
    pub solid: Option<(Vec3, usize)>,
}

pub struct Tracer<'a> {
    interop: &'a Interop,
    world: Option<World>,
    /// The view that the world holds the present frame for, if it does.
    built: Option<View>,
    /// Whether the sun's maps are those of the first round.
    is_freshly_lit: bool,
    /// What the sums are of, and how many rounds and samples they hold.
    taken: Option<(View, Exposure)>,
    rounds: u32,
    samples: u32,
    film: Film,
    marks: Buffer<u32>,
    prefix_sum: PrefixSum,
    picture: SharedTexture<'a>,
    droplets: SharedBuffer<'a, Droplet>,
    command: SharedBuffer<'a, u32>,
}

/// A picture, and what to trace it with.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub kernels: &'a Kernels,
    pub frame: &'a Frame,
    pub contents: &'a Contents,
    pub settings: TraceSettings,
}

impl<'a> Tracer<'a> {
    pub fn new(interop: &'a Interop) -> Result<Self> {
        Ok(Self {
            interop,
            world: None,
            built: None,
            is_freshly_lit: false,
            taken: None,
            rounds: 0,
            samples: 0,
            film: Film::new(interop.context(), [1, 1])?,
            marks: Buffer::new(interop.context(), 0)?,
            prefix_sum: PrefixSum::default(),
            picture: interop.texture(1, 1, Format::Rgba16F, Flow::ToGl)?,
            droplets: interop.buffer(0, Flow::ToGl)?,
            command: interop.buffer(COMMAND_WORDS, Flow::ToGl)?,
        })
    }

    /// For when there is another frame.
    pub fn forget(&mut self) {
        (self.built, self.taken) = (None, None);
    }

    /// How many samples a pixel has of this view.
    pub fn samples_of(&self, view: &View, exposure: Exposure) -> u32 {
        if self.taken == Some((*view, exposure)) { self.samples } else { 0 }
    }

    /// Adds a round of `samples` to each pixel, and hands the picture to OpenGL. The host waits for
    /// nothing that the driver doesn't need.
    pub fn trace(
        &mut self,
        job: Job,
        view: &View,
        exposure: Exposure,
        samples: u32,
    ) -> Result<Traced> {
        let has_new_light = self.gather(job, view, exposure, samples)?;
        self.hand_over(job, has_new_light && self.rounds == 1)
    }

    /// Only enqueues such a round, and says whether it lights the world anew.
    pub fn gather(
        &mut self,
        job: Job,
        view: &View,
        exposure: Exposure,
        samples: u32,
    ) -> Result<bool> {
        let (Job { kernels, contents, settings, .. }, queue) = (job, self.interop.queue());
        if self.taken.take() != Some((*view, exposure)) {
            (self.rounds, self.samples) = (0, 0);
        }
        let (round, size) = (self.rounds, settings.size(view.size, view.resolution));
        let earlier = exposure.seconds * even(round, 0.618_033_99, 0.0);
        let frame = &job.frame.earlier(earlier);
        self.build(Job { frame, ..job }, view, exposure.seconds > 0.0)?;
        let world = self.world.as_mut().context("there is nothing to trace")?;
        let is_relit = round > 0 || !self.is_freshly_lit;
        if is_relit {
            world.light(queue, kernels, frame, contents, round)?;
            self.is_freshly_lit = round == 0;
        }
        let (maps, world) = (world.sunlight.maps(), world.arguments(contents));

        let [width, height] = size.map(|side| side as usize);
        if self.film.size != size {
            self.film = Film::new(queue.context(), size)?;
        }
        let (Film { sums, fronts, specks, .. }, lens) =
            (&self.film, setting::lens(frame, view, size));
        let launch = trace_picture {
            world,
            maps,
            lens,
            first: self.samples,
            samples,
            most_rays: if round == 0 { settings.most_rays } else { 2 * settings.most_rays },
            shadow_rays: if round == 0 { settings.shadow_rays } else { 1 },
            aperture: exposure.aperture as f32,
            sums,
            fronts,
            specks,
        };
        kernels.run(queue, width.next_multiple_of(8) * height.next_multiple_of(8), launch)?;
        if let Some(diffuse) = &contents.diffuse {
            let launch = add_bubbles {
                world,
                maps,
                lens,
                shift: -earlier as f32,
                size: 0.3 * frame.foam_radius() as f32,
                samples,
                alive: &diffuse.alive,
                diffuse_positions: &diffuse.positions,
                diffuse_velocities: &diffuse.velocities,
                fronts,
                specks,
            };
            kernels.run(queue, diffuse.positions.len(), launch)?;
        }
        (self.rounds, self.samples) = (round + 1, self.samples + samples);
        self.taken = Some((*view, exposure));
        Ok(is_relit)
    }

    /// Hands the samples so far to OpenGL. Its droplets stay as they are, unless they are to be made anew.
    pub fn hand_over(&mut self, job: Job, makes_spray: bool) -> Result<Traced> {
        let (Job { kernels, contents, .. }, queue) = (job, self.interop.queue());
        let (world, (view, exposure)) =
            self.world.as_ref().zip(self.taken).context("nothing has been traced")?;
        let (maps, world, size) =
            (world.sunlight.maps(), world.arguments(contents), self.film.size);
        let [width, height] = size.map(|side| side as usize);
        if self.picture.size() != [width, height] {
            self.picture.resize(width, height)?;
        }
        let slots = job.frame.diffuse_slots;
        fit(&mut self.droplets, slots)?;
        let spray = contents.diffuse.as_ref().filter(|_| makes_spray);
        if let Some(Diffuse { positions: diffuse_positions, alive, .. }) = spray {
            reserve(queue.context(), &mut self.marks, PrefixSum::padded(slots + 1))?;
            let (marks, count) = (&self.marks, slots + 1);
            let launch = mark_spray { world, slots: slots as u32, alive, diffuse_positions, marks };
            kernels.run(queue, count, launch)?;
            self.prefix_sum.run_on(queue, kernels, count, marks, marks)?;
        }

        let print = setting::print(job.frame, &view, self.samples, exposure.is_linear);
        let vertices = Vec::from_iter(spray.map(|_| (&mut self.droplets, &mut self.command)));
        let acquired = self.interop.acquire((&mut self.picture, vertices))?;
        let (picture, vertices) = acquired.objects();
        for (diffuse, (gl_droplets, gl_command)) in spray.into_iter().zip(vertices) {
            let launch = make_spray {
                world,
                maps,
                print,
                slots: slots as u32,
                offsets: &self.marks,
                diffuse_positions: &diffuse.positions,
                diffuse_velocities: &diffuse.velocities,
                gl_droplets,
                gl_command,
            };
            kernels.run(queue, slots, launch)?;
        }
        self.film.print(queue, kernels, print, picture)?;
        acquired.release()?;
        Ok(Traced {
            picture: glow::NativeTexture(self.picture.gl_name()),
            droplets: glow::NativeBuffer(self.droplets.gl_name()),
            command: glow::NativeBuffer(self.command.gl_name()),
            size,
            is_linear: exposure.is_linear,
            shutter: exposure.seconds,
            aperture: exposure.aperture,
            focus: view.orbit.distance(),
        })
    }

    /// Starts on what no camera changes, so that the device has work while the host looks at input.
    pub fn begin(&mut self, job: Job, view: &View) -> Result<()> {
        self.build(job, view, false)?;
        Ok(self.interop.queue().flush()?)
    }

    /// Brings the world up to date. One that `is_passing` serves for a single round.
    fn build(&mut self, job: Job, view: &View, is_passing: bool) -> Result<()> {
        let marks = |view: &View| (view.hand, view.selected);
        let (Job { kernels, frame, contents, settings }, queue) = (job, self.interop.queue());
        match (self.built.take().filter(|_| !is_passing), &mut self.world) {
            (Some(built), _) if marks(&built) == marks(view) => {}
            // The liquid doesn't feel the marks.
            (Some(_), Some(world)) => world.place(queue, frame, view)?,
            _ => {
                self.is_freshly_lit = false;
                let world = World::fit(self.world.take(), queue, frame, view, &settings)?;
                self.world.insert(world).build(queue, kernels, frame, contents)?;
            }
        }
        self.built = (!is_passing).then_some(*view);
        Ok(())
    }

    /// Pixels are counted from the top left.
    pub fn sight(
        &mut self,
        job: Job,
        view: &View,
        pixels: &[Vector2<f64>],
    ) -> Result<Vec<Sighting>> {
        self.build(job, view, false)?;
        let (world, queue) =
            (self.world.as_ref().context("there is no world")?, self.interop.queue());
        let flip =
            |pixel: &Vector2<f64>| Float2([pixel.x as f32, view.size[1] as f32 - pixel.y as f32]);
        let (count, found) = (pixels.len(), Buffer::new(queue.context(), 3 * pixels.len())?);
        let launch = probe_pixels {
            world: world.arguments(job.contents),
            lens: setting::lens(job.frame, view, view.size),
            count: count as u32,
            pixels: &queue.upload(&Vec::from_iter(pixels.iter().map(flip)))?,
            found: &found,
        };
        job.kernels.run(queue, count, launch)?;
        let sighting = |[liquid, normal, solid]: &[Float4; 3]| Sighting {
            liquid: (liquid.w() >= 0.0).then(|| (liquid.xyz(), normal.xyz())),
            solid: (solid.w() >= 0.0).then(|| (solid.xyz(), solid.w() as usize)),
        };
        Ok(queue.read(&found, 0, 3 * count)?.as_chunks().0.iter().map(sighting).collect())
    }

    pub fn pick(&mut self, job: Job, view: &View, pixel: Vector2<f64>) -> Option<Pick> {
        let Sighting { liquid, solid } = self.sight(job, view, &[pixel]).ok()?.pop()?;
        let part = solid.and_then(|(_, body)| *self.world.as_ref()?.bodies.parts.get(body)?);
        let (liquid, solid) = (liquid.map(|(point, _)| point), solid.map(|(point, _)| point));
        let point = if part.is_some() { solid } else { liquid.or(solid) }?;
        let in_world = |point: Vec3| (job.frame.tank * Point3::from(point)).coords;
        Some(Pick { point: in_world(point), part, liquid: liquid.map(in_world) })
    }
}
