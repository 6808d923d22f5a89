//! The picture's OpenCL program, and how its kernels are launched and given room.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use bytemuck::Pod;

use super::scan::RUN;
use crate::compute::{Argument, Buffer, Context, Kernel, Program, Queue, Source};
use crate::embedded;

const FILES: [(&str, &str); 5] = [
    ("present.cl", include_str!("../../kernels/present.cl")),
    ("present_scan.cl", include_str!("../../kernels/present_scan.cl")),
    ("present_grid.cl", include_str!("../../kernels/present_grid.cl")),
    ("present_splats.cl", include_str!("../../kernels/present_splats.cl")),
    ("foam.cl", include_str!("../../kernels/foam.cl")),
];

macro_rules! kernels {
    ($($name:ident),+) => {
        pub struct Kernels {
            pub(super) program: Arc<Program>,
            $(pub(super) $name: Kernel,)+
        }

        impl Kernels {
            fn of(program: Program) -> Result<Self> {
                Ok(Self { $($name: program.kernel(stringify!($name))?,)+ program: Arc::new(program) })
            }
        }
    };
}

kernels! {
    sum_runs, offset_runs, deposit, settle, mark_visible, list_visible, shape_liquid, shape_spheres,
    move_motes, count_births, keep_survivors, bear_motes
}

impl Kernels {
    /// A file in `folder` replaces the built-in one of its name.
    pub fn build(context: &Context, folder: Option<&Path>) -> Result<Self> {
        let source = |(name, built_in)| {
            embedded::source(folder, name, built_in).map(|(name, text)| Source::new(name, text))
        };
        let sources = FILES.into_iter().map(source).collect::<Result<Vec<_>>>()?;
        let program = Program::build(context, &sources, &format!("-DRUN={RUN}"))?;
        // The GL thread makes its own, where a missing one would end the program.
        program.kernel("present")?;
        Self::of(program)
    }
}

/// Runs at least `items` work items. One size of group spares CPU drivers a build for each count.
pub fn launch(
    queue: &Queue,
    kernel: &Kernel,
    items: usize,
    arguments: &[&dyn Argument],
) -> Result<()> {
    let group = queue.context().device().largest_work_group.min(64);
    Ok(queue.run_groups(kernel, items, group, arguments)?)
}

/// Makes a buffer at least `len` long, with room to spare. Its contents are lost if it grows.
pub fn reserve<T: Pod>(context: &Context, buffer: &mut Arc<Buffer<T>>, len: usize) -> Result<()> {
    if buffer.len() < len {
        *buffer = Arc::new(Buffer::new(context, len + len / 4)?);
    }
    Ok(())
}

pub fn empty<T: Pod>(context: &Context) -> Result<Arc<Buffer<T>>> {
    Ok(Arc::new(Buffer::new(context, 0)?))
}
