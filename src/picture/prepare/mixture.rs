//! The optics of each place, for a scene with several liquids or with dye. It reads the volume's sums.

use anyhow::Result;

use super::buffers::reserve;
use super::coats::has_coats;
use super::ink::Ink;
use super::layout::{Grid, Tint};
use crate::compute::{Buffer, Context, Queue};
use crate::launch::{Float2, Float4, Int4, Launcher, kernels};
use crate::picture::world::{absorption_scale, foaminess, optics};
use crate::scene::{MAX_MATERIALS, Material, Scene, Style};
use crate::sim::Snapshot;

kernels! {
    MIXTURE in "picture/prepare/volume.cl";
    Outputs resolve_mixture {
        grid: Grid, planes: u32, unit: f32, largest: f32, tints: [Tint], sums: [i32], optics: [Float2],
        indices: [f32], inks: [Float2],
    }
}

/// The sums of one cell: for one liquid, for a mixture, and for dye. See the kernels' enum.
const PLANES: [u32; 3] = [5, 10, 14];
/// What the darkest undiluted dye absorbs in each channel and scatters, as multiples of [`absorption_scale`].
const DYE_STRENGTH: [f64; 4] = [8.0, 8.0, 8.0, 0.25];

pub struct Mixture {
    /// Those of `optics`. `None` if the liquid is the same everywhere.
    pub cells: Option<Int4>,
    /// The absorption and the scattering in a spacing, as four half floats.
    pub optics: Buffer<Float2>,
    /// The refractive index in each of the volume's cells.
    pub indices: Buffer<f32>,
}

impl Mixture {
    pub fn new(context: &Context) -> Result<Self> {
        Ok(Self {
            cells: None,
            optics: Buffer::new(context, 0)?,
            indices: Buffer::new(context, 0)?,
        })
    }
}

/// What the particles are to add up in each cell.
#[derive(Clone, Copy, Default)]
pub struct Sums {
    pub planes: u32,
    /// What one particle adds for a tint of one.
    pub unit: f32,
}

pub struct Mixer {
    pub tints: Buffer<Tint>,
    uploaded: Vec<Tint>,
    /// The optical depth across a spacing that a tint of one stands for.
    largest: f32,
    sums: Sums,
    ink: Option<Ink>,
}

impl Mixer {
    pub fn new(context: &Context) -> Result<Self> {
        let tints = Buffer::new(context, MAX_MATERIALS)?;
        Ok(Self { tints, uploaded: Vec::new(), largest: 0.0, sums: Sums::default(), ink: None })
    }

    pub fn reset(&mut self) {
        self.ink = None;
    }

    /// Uploads the materials' tints, and says which sums a snapshot needs.
    pub fn begin(
        &mut self,
        queue: &Queue,
        scene: &Scene,
        snapshot: &Snapshot,
        grid: Grid,
    ) -> Result<Sums> {
        let (materials, spacing) = (&scene.world.materials, snapshot.spacing);
        let own = |material: &Material| optics(material, scene, spacing.into()).0;
        let largest = materials.iter().flat_map(own).fold(1e-9, f32::max);
        let tints = Vec::from_iter(materials.iter().map(|material| Tint {
            optics: Float4(own(material).map(|it| it / largest)),
            index: material.refractive_index as f32,
            foams: foaminess(material) as f32,
            ..Tint::default()
        }));
        if tints != self.uploaded {
            queue.write(&self.tints, 0, &tints)?;
            self.uploaded = tints;
        }
        let is_mixed = materials.iter().filter(|material| !material.is_air).count() > 1
 // Only the shaders for a mixture draw coats.
 || has_coats(scene, snapshot);
        let kind = if snapshot.dyes.is_some() { 2 } else { usize::from(is_mixed) };
        let planes = PLANES[if scene.presentation.look.style == Style::Surface { kind } else { 0 }];
        // There is room for a cell that is 32 times too full.
        let unit = 2f64.powi(27) * (grid.scale.xyz() * f64::from(spacing)).product().min(1.0);
        (self.largest, self.sums) = (largest * spacing, Sums { planes, unit: unit as f32 });
        Ok(self.sums)
    }

    pub fn resolve(
        &mut self,
        launcher: &Launcher,
        scene: &Scene,
        snapshot: &Snapshot,
        (grid, sums, flow): (Grid, &Buffer<i32>, &Buffer<Float4>),
        mixture: &mut Mixture,
    ) -> Result<()> {
        let (Sums { planes, unit }, context) = (self.sums, launcher.queue.context());
        let ratio = Ink::ratio_for(context.device(), grid, scene.presentation.look.renderer);
        self.ink.take_if(|ink| planes < PLANES[2] || (ink.grid, ink.ratio) != (grid, ratio));
        if planes == PLANES[2] && self.ink.is_none() {
            self.ink = Some(Ink::new(&launcher.queue, grid, ratio)?);
        }
        mixture.cells =
            (planes > PLANES[0]).then(|| self.ink.as_ref().map_or(grid.cells, |ink| ink.cells));
        let Some(Int4([.., count])) = mixture.cells else { return Ok(()) };
        reserve(context, &mut mixture.optics, count as usize)?;
        reserve(context, &mut mixture.indices, flow.len())?;
        let (Mixture { optics, indices, .. }, tints) = (&*mixture, &self.tints);
        let [coarse, inks] =
            self.ink.as_ref().map_or([optics; 2], |ink| [&ink.coarse_optics, &ink.target]);
        let launch = resolve_mixture {
            grid,
            planes,
            unit,
            largest: self.largest,
            tints,
            sums,
            optics: coarse,
            indices,
            inks,
        };
        launcher.run(flow.len(), launch)?;
        let strength =
            DYE_STRENGTH.map(|it| (it * absorption_scale(scene)) as f32 * snapshot.spacing);
        // Like ripples, its detail is painted, and `ripples = 0` asks for the solver's result alone.
        self.ink
            .iter_mut()
            .filter(|_| scene.presentation.look.ripples == 0.0)
            .for_each(Ink::forget);
        self.ink.as_mut().map_or(Ok(()), |ink| {
            ink.advance(launcher, snapshot.time, flow, Float4(strength), optics)
        })
    }
}
