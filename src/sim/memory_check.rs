//! Whether a scene fits on a device, and if not, what would.
//! Every remedy is tried before it is advised.

use super::configuration::Dimensions;
use super::error::{Error, Result};
use super::plan::{HOST_BYTES_PER_PARTICLE, MOST_PARTICLES, Plan};
use super::sources::{Census, capacity_for};
use super::spacing::spacing_for;
use crate::compute::{Device, DeviceKind};
use crate::scene::{Opening, Scene, Vec3, World};

/// A key is the cause if, with it mended, the spacing could shrink to this share: twice the particles.
const SPARE: f64 = 0.8;
/// A count is advised with this margin, as what the host grants varies a little from run to run.
const ADVISED_SHARE: f64 = 0.97;
/// Fewer particles than this are no simulation.
const FEWEST_ADVISED: usize = 100;

/// Holds a plan against a device's memory.
#[derive(Clone, Copy)]
pub struct MemoryCheck<'a> {
    pub device: &'a Device,
    pub plan: Plan,
    /// How many particles the scene began with, if it has begun. Its spacing is then settled.
    pub first_count: Option<u64>,
}

impl MemoryCheck<'_> {
    /// For a scene that is yet to be filled, which would take the host's memory.
    pub fn check(self, scene: &Scene, spacing: f64) -> Result<()> {
        if self.fits(scene, spacing) { Ok(()) } else { Err(self.refusal(scene, spacing)) }
    }

    /// Those that hold `capacity` particles, or why the device has no room for them.
    pub fn dimensions(self, scene: &Scene, spacing: f64, capacity: f64) -> Result<Dimensions> {
        self.plan
            .fit(self.device, &scene.world, spacing, capacity)
            .ok_or_else(|| self.refusal(scene, spacing))
    }

    fn refusal(self, scene: &Scene, spacing: f64) -> Error {
        let (device, particles) = (self.device.name(), self.particles(scene, spacing));
        let count = self.first_count.is_none().then(|| self.largest_count(scene)).flatten();
        let too_big =
            format!("at a spacing of {} m the scene doesn't fit on {device}", spacing as f32);
        Error::TooLarge(match (self.cause(scene, spacing), count) {
            (Some(cause), Some(count)) => format!("{too_big}: {cause}, or use --particles {count}"),
            (Some(cause), None) => format!("{too_big}: {cause}"),
            (None, Some(count)) => format!(
                "{particles:.0} particles in this tank are too many for {device}: the largest count \
                 that fits is about {count}. Use --particles {count}, or a larger spacing"
            ),
            (None, None) => format!(
                "{too_big}: {particles:.0} particles in this tank are too many. It needs a smaller \
                 tank.size and fewer particles, or a device with more memory"
            ),
        })
    }

    fn particles(self, scene: &Scene, spacing: f64) -> f64 {
        let initial = || Census::of(scene).initial(spacing) as u64;
        capacity_for(scene, spacing, self.first_count.unwrap_or_else(initial))
    }

    fn fits(self, scene: &Scene, spacing: f64) -> bool {
        let Self { device, plan, first_count } = self;
        let particles = self.particles(scene, spacing);
        plan.fit(device, &scene.world, spacing, particles).is_some_and(|dimensions| {
            let mut bytes = dimensions.particles as u64 * HOST_BYTES_PER_PARTICLE;
            if device.kind() == DeviceKind::Cpu {
                bytes += plan.buffer_bytes(dimensions).iter().sum::<u64>();
            }
            // A scene that has begun holds its share already.
            first_count.is_some() || host_grants(bytes)
        })
    }

    /// The one key that is out of proportion, if there is one.
    fn cause(self, scene: &Scene, spacing: f64) -> Option<String> {
        let is_mended_by = |mend: &dyn Fn(&mut Scene)| {
            let mut mended = scene.clone();
            mend(&mut mended);
            self.fits(&mended, SPARE * spacing)
        };
        let narrow = |scene: &mut Scene| {
            let wide = scene
                .world
                .emitters
                .iter_mut()
                .filter(|emitter| emitter.span() > scene.world.tank.size.norm());
            wide.for_each(|emitter| {
                (emitter.mesh, emitter.opening) = (None, Opening::Round { diameter: spacing })
            });
        };
        let reach = scene.world.tank.size.norm();
        if let Some(index) = scene.world.emitters.iter().position(|emitter| emitter.span() > reach)
            && is_mended_by(&narrow)
        {
            let span = scene.world.emitters[index].span();
            return Some(format!(
                "the opening of `emitter.{index}` is {span} m across, which is more than the tank. Make it smaller"
            ));
        }
        if scene.world.has_supply() && is_mended_by(&|scene| scene.world.tank.capacity = Some(0.0))
        {
            let room = Census::of(scene).emitted(spacing);
            return Some(format!(
                "the emitters are given room for {room:.0} particles. Set a lower `tank.capacity`"
            ));
        }
        is_mended_by(&|scene| {
            scene.world.tank.size =
                used_part(&scene.world).add_scalar(spacing).inf(&scene.world.tank.size)
        })
        .then(|| {
            let [x, y, z] = scene.world.tank.size.into();
            format!(
                "`tank.size` of [{x}, {y}, {z}] is far more than its fluid needs. Make it smaller"
            )
        })
    }

    /// The largest `--particles` of three digits that fits.
    fn largest_count(self, scene: &Scene) -> Option<usize> {
        let fits = |count| self.fits(scene, spacing_for(scene, count));
        let (mut fitting, mut too_many) = (FEWEST_ADVISED, MOST_PARTICLES);
        while too_many - fitting > fitting / 100 {
            let middle = (fitting as f64 * too_many as f64).sqrt().ceil() as usize;
            *(if fits(middle) { &mut fitting } else { &mut too_many }) = middle;
        }
        let count = (ADVISED_SHARE * fitting as f64) as usize;
        let count = count - count % 10_usize.pow(count.ilog10().saturating_sub(2));
        let keeps_fluid = scene.world.fluids.is_empty()
            || Census::of(scene).initial(spacing_for(scene, count)) >= 1.0;
        (count >= FEWEST_ADVISED && keeps_fluid && fits(count)).then_some(count)
    }
}

/// The far corner of all that the fluids and emitters take up.
fn used_part(world: &World) -> Vec3 {
    let fluids = world.fluids.iter().map(|fluid| fluid.bounds(world.tank.size).1);
    let corners = fluids.chain(world.emitters.iter().map(|emitter| emitter.position));
    corners.fold(Vec3::zeros(), |far, corner| far.sup(&corner))
}

/// A process can be allowed less than the machine has, and an allocation that fails would abort it.
fn host_grants(bytes: u64) -> bool {
    let mut trial = Vec::<u8>::new();
    let granted = usize::try_from(bytes).is_ok_and(|bytes| trial.try_reserve_exact(bytes).is_ok());
    std::hint::black_box(trial);
    granted
}
