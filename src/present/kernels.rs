//! The picture's OpenCL program, and the prefix sum that its stages share.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use bytemuck::Pod;

use crate::compute::{Argument, Buffer, Context, Kernel, Program, Queue, Source};

const FILES: [(&str, &str); 5] = [
    ("present.cl", include_str!("../../kernels/present.cl")),
    ("present_scan.cl", include_str!("../../kernels/present_scan.cl")),
    ("present_grid.cl", include_str!("../../kernels/present_grid.cl")),
    ("present_splats.cl", include_str!("../../kernels/present_splats.cl")),
    ("foam.cl", include_str!("../../kernels/foam.cl")),
];

/// How many values a work item of the prefix sum owns.
const RUN: usize = 32;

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
        let source = |(name, built_in): (&'static str, &'static str)| -> Result<Source> {
            let Some(path) = folder.map(|folder| folder.join(name)).filter(|path| path.is_file())
            else {
                return Ok(Source::new(name, built_in));
            };
            let text = std::fs::read_to_string(&path)
                .with_context(|| format!("can't read {}", path.display()))?;
            Ok(Source::new(name, text))
        };
        let sources = FILES.into_iter().map(source).collect::<Result<Vec<_>>>()?;
        let program = Program::build(context, &sources, &format!("-DRUN={RUN}"))?;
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

/// The partial sums of each level of the tree.
#[derive(Default)]
pub struct Scan(Vec<Arc<Buffer<u32>>>);

impl Scan {
    /// Replaces each of the first `count` values by the sum of those before it.
    pub fn run(
        &mut self,
        queue: &Queue,
        kernels: &Kernels,
        values: &Buffer<u32>,
        count: usize,
    ) -> Result<()> {
        let counts: Vec<_> =
            std::iter::successors(Some(count), |&count| (count > RUN).then(|| count.div_ceil(RUN)))
                .collect();
        for (level, &count) in counts[1..].iter().enumerate() {
            if self.0.len() == level {
                self.0.push(empty(queue.context())?);
            }
            reserve(queue.context(), &mut self.0[level], count)?;
        }
        let top = counts.len() - 1;
        let at = |level: usize| if level == 0 { values } else { &self.0[level - 1] };
        for (level, &count) in counts[..top].iter().enumerate() {
            launch(
                queue,
                &kernels.sum_runs,
                count.div_ceil(RUN),
                &[&(count as u32), at(level), at(level + 1)],
            )?;
        }
        for (level, &count) in counts.iter().enumerate().rev() {
            let starts = at(top.min(level + 1));
            launch(
                queue,
                &kernels.offset_runs,
                count.div_ceil(RUN),
                &[&(count as u32), at(level), starts],
            )?;
        }
        Ok(())
    }
}
