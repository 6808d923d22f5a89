//! A side with water beyond it: a sea, or an outlet that holds a level.
//!
//! The solver finds the flow through each column of cells along it. This file tells it of the water outside, reads
//! those flows, and places the particles that come in. Lengths are in spacings.

use super::jet::{Sites, SlotAllocator};
use super::tide::Mouth;
use crate::compute::{Buffer, Queue};
use crate::launch::Float4;
use crate::scene::{HeldLevel, Material, Side, Vec3, World};
use crate::sim::dye;
use crate::sim::error::Result;
use crate::sim::geometry::Walls;
use crate::sim::layout::{ColumnFlow, Layer, Nozzle, Outside};
use crate::sim::materials::heat_of;

struct Column {
    /// The middle of its foot, on the side.
    bed: Vec3,
    width: f64,
}

pub struct OpenSide {
    pub side: Side,
    is_sea: bool,
    columns: Vec<Column>,
    /// Whether solids leave it no open surface, so that it can't hold its level.
    pub is_covered: bool,
    pub mouth: Mouth,
    pub outside: Outside,
    nozzle: Nozzle,
    pub beds: Buffer<Float4>,
    pub device_flows: Buffer<ColumnFlow>,
    flows: Vec<ColumnFlow>,
    /// The place of each particle that enters in this step, with its speed in w.
    sites: Buffer<Float4>,
    refused: Buffer<u32>,
}

impl OpenSide {
    pub fn new(
        queue: &Queue,
        world: &World,
        walls: &Walls,
        held: HeldLevel,
        [spacing, cell]: [f64; 2],
    ) -> Result<Self> {
        let (side, size) = (held.side, world.tank.size / spacing);
        let (inwards, across) = (side.inwards(), 2 - side.axis());
        let corner = side.corner(size);
        let column = |index: u32| {
            let start = f64::from(index) * cell;
            let width = (size[across] - start).min(cell);
            let foot = corner + Vec3::ith(across, start + width / 2.0);
            let inside = spacing * (foot + 0.5 * inwards);
            let bed = walls.bed(inside.x, inside.z, world.tank.size.y, spacing) / spacing;
            Column { bed: foot + bed * Vec3::y(), width }
        };
        let count = (size[across] / cell - 1e-3).ceil().max(1.0) as u32;
        let columns = Vec::from_iter((0..count).map(column));
        let level = (held.level / spacing).min(size.y);
        let has_surface = |column: &Column| {
            let surface = column.bed + (level - column.bed.y).max(0.5) * Vec3::y();
            column.bed.y < size.y && walls.distance(spacing * (surface + 0.5 * inwards)) > 0.0
        };
        Ok(Self {
            side,
            is_sea: held.is_sea,
            is_covered: !columns.iter().any(has_surface),
            mouth: Mouth::default(),
            outside: Outside::default(),
            nozzle: Nozzle { velocity: inwards.into(), is_on_wall: 1, ..Nozzle::default() },
            beds: queue.upload(&Vec::from_iter(columns.iter().map(|it| it.bed.into())))?,
            device_flows: Buffer::new(queue.context(), columns.len())?,
            flows: Vec::new(),
            sites: Buffer::new(queue.context(), 1)?,
            refused: queue.upload(&[0])?,
            columns,
        })
    }

    /// Takes the level and the liquid of the next step. The mouth's filling time is left to the caller.
    pub fn set_level(&mut self, held: HeldLevel, materials: &[Material], level: f64, gravity: f64) {
        let wet = self.columns.iter().filter(|column| column.bed.y < level);
        let width: f64 = wet.clone().map(|column| column.width).sum();
        let area: f64 = wet.map(|column| column.width * (level - column.bed.y)).sum();
        let depth = (area / width.max(1e-9)).max(1.0);
        let wave_speed = (gravity * depth).sqrt();
        self.mouth = Mouth { level, width, depth, wave_speed, filling_time: 0.0 };
        (self.nozzle.material, self.nozzle.dye) =
            (held.material as f32, dye::premultiplied(held.dye));
        self.nozzle.heat = heat_of(&materials[held.material], held.temperature, held.salinity);
    }

    /// Sets the speed at which the water outside flows inwards. An outlet gives back no more than the tank has `lost`
    /// by it.
    pub fn set_current(&mut self, current: f64, lost: f64) {
        let Mouth { level, depth, wave_speed, .. } = self.mouth;
        self.outside = Outside {
            inwards: self.side.inwards().into(),
            level: level as f32,
            // At the first limit nothing outside holds the water back, and at the second it comes in critically.
            froude: (current / wave_speed).clamp(-2.0, 1.0) as f32,
            gravity: (wave_speed * wave_speed / depth) as f32,
            may_enter: (self.is_sea || lost > 0.0).into(),
        };
    }

    /// About the most that can enter in a second.
    pub fn most_inflow(&self) -> f64 {
        self.mouth.width * self.mouth.depth * self.mouth.wave_speed
    }

    /// Call it once the step is solved.
    pub fn read_flows(&mut self, queue: &Queue) -> Result<()> {
        self.flows = queue.read(&self.device_flows, 0, self.columns.len())?;
        Ok(())
    }

    pub fn has_outflow(&self) -> bool {
        self.flows.iter().any(|flow| flow.speed < 0.0)
    }

    /// The mean height of the surface over the level. A column counts as level if its flow can't answer to that.
    pub fn rise(&self) -> f64 {
        let rises = self.columns.iter().zip(&self.flows);
        rises.map(|(column, flow)| column.width * f64::from(flow.rise)).sum::<f64>()
            / self.mouth.width.max(1.0)
    }

    /// The volume that enters by each column in a second. It is negative where liquid leaves.
    pub fn discharges(&self) -> impl Iterator<Item = f64> {
        let flows = self.columns.iter().zip(&self.flows);
        flows.map(|(column, flow)| column.width * f64::from(flow.depth * flow.speed))
    }

    pub fn sites(&self) -> Sites<'_> {
        Sites { sites: &self.sites, refused: &self.refused }
    }

    /// The particles that enter during `dt`. They come singly, since the flow may turn before a whole layer is due.
    /// `owed` counts those that are due but not yet emitted.
    pub fn layers(
        &mut self,
        queue: &Queue,
        allocator: &mut SlotAllocator,
        owed: &mut f64,
        dt: f64,
    ) -> Result<Vec<Layer>> {
        let running_sum = self.discharges().scan(0.0, |sum, discharge: f64| {
            *sum += discharge.max(0.0);
            Some(*sum)
        });
        let sums = Vec::from_iter(running_sum);
        let inflow = sums.last().copied().unwrap_or(0.0);
        *owed += inflow * dt;
        let due = if inflow > 0.0 { owed.round() as usize } else { 0 };
        *owed -= due as f64;
        let count = due.min(allocator.free.len());
        allocator.are_waiting |= self.is_sea && count == allocator.free.len();
        if count == 0 {
            return Ok(Vec::new());
        }

        let ids = (0..count as u32).map(|index| allocator.next_id + index);
        let sites = Vec::from_iter(ids.map(|id| self.site(&sums, id)));
        if self.sites.len() < count {
            self.sites = Buffer::new(queue.context(), 2 * count)?;
        }
        queue.write(&self.sites, 0, &sites)?;
        let fastest = self.flows.iter().map(|flow| f64::from(flow.speed)).fold(0.0, f64::max);
        Ok(allocator.stream(self.nozzle, count, fastest * dt, dt))
    }

    /// Where a particle enters. `sums` is the running sum of the columns' inflows, and the R2 sequence spreads any
    /// run of ids evenly over that and over the depth (Roberts 2018).
    fn site(&self, sums: &[f64], id: u32) -> Float4 {
        let [along, up] = [3_242_174_889, 2_447_445_414]
            .map(|step| f64::from(id.wrapping_mul(step)) / 2_f64.powi(32));
        let wanted = along * sums[sums.len() - 1];
        let index = sums.partition_point(|sum| *sum <= wanted);
        let before = index.checked_sub(1).map_or(0.0, |it| sums[it]);
        let (column, flow) = (&self.columns[index], self.flows[index]);
        let aside = ((wanted - before) / (sums[index] - before) - 0.5) * column.width;
        let offset =
            Vec3::ith(2 - self.side.axis(), aside) + up * f64::from(flow.depth) * Vec3::y();
        Float4::new(column.bed + offset, flow.speed.into())
    }
}
