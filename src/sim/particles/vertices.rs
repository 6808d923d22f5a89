//! Writes the particles as vertices into a buffer that the caller owns.

use super::set::Particles;
use crate::compute::{Buffer, Queue};
use crate::launch::{Float4, Launcher, kernels};
use crate::sim::error::{Error, Result};
use crate::sim::layout::Moment;

kernels! {
    VERTICES in "particles/vertices.cl";
    #[deferred]
    Outputs write_vertices {
        count: u32, moment: Moment, spacing: f32, old_position: [Float4], position: [Float4],
        old_velocity: [Float4], velocity: [Float4], vertices: [[f32; 4]],
    }
}

/// The kernel runs on the caller's queue, since a GL buffer belongs to the queue that acquired it.
pub fn write(
    launcher: &Launcher,
    particles: &Particles,
    (blend, spacing): (f64, f64),
    (queue, vertices): (&Queue, &Buffer<[f32; 4]>),
) -> Result<usize> {
    let (count, room) = (particles.count, vertices.len());
    if queue.context().as_raw() != launcher.queue.context().as_raw() {
        return Err(Error::BadCall(
            "the queue is not in the context that the simulation runs in".into(),
        ));
    } else if room < count {
        return Err(Error::BadCall(format!(
            "a buffer of {room} vertices can't hold {count} particles"
        )));
    }
    let launch = write_vertices {
        count: count as u32,
        moment: particles.moment(blend),
        spacing: spacing as f32,
        old_position: particles.sorted_position(),
        position: &particles.fields.position,
        old_velocity: particles.sorted_velocity(),
        velocity: &particles.fields.velocity,
        vertices,
    };
    // Two queues are not ordered. The last step must end before this kernel, and the next must wait
    // for it.
    launcher.queue.finish()?;
    launcher.kernels.run(queue, count, launch)?;
    queue.finish()?;
    Ok(count)
}
