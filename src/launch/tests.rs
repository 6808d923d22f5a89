use std::path::Path;

use opencl3::kernel::{CL_KERNEL_ARG_NAME, CL_KERNEL_ARG_TYPE_NAME, CL_KERNEL_NUM_ARGS};

use super::arguments::Signature;
use super::files::FILES;
use super::job::WarmUp;
use super::kernel_set::Kernels;
use super::launcher::Launcher;
use super::part::{Part, Pipeline};
use super::prefix_sum::{PREFIX_SUM, PrefixSum};
use super::recipe::{Module, Recipe};
use crate::compute::{Context, Device, Queue};

/// Holds each kernel's arguments, as Rust declares them, against what the driver compiled.
pub fn assert_arguments_match(context: &Context, recipe: Recipe) {
    let kernels = Kernels::build(context, recipe).unwrap();
    assert!(!kernels.by_name.is_empty());
    for (name, entry) in &kernels.by_name {
        let kernel = entry.kernel().unwrap();
        let count = cl3::kernel::get_kernel_info(kernel.as_raw(), CL_KERNEL_NUM_ARGS).unwrap();
        let compiled = (0..count.to_uint()).map(|index| {
            [CL_KERNEL_ARG_TYPE_NAME, CL_KERNEL_ARG_NAME]
                .map(|what| cl3::kernel::get_kernel_arg_info(kernel.as_raw(), index, what).unwrap())
                .map(String::from)
                .join(" ")
        });
        let declared =
            Vec::from_iter(entry.signature.parameters().into_iter().map(|(text, _)| text));
        assert_eq!(declared, Vec::from_iter(compiled), "the arguments of `{name}`");
    }
}

/// Launches each kernel as a build worker does. A kernel that doesn't end with zeros for arguments
/// hangs here, and under Oclgrind one that leaves its buffers is logged.
pub fn warm_up_all(context: &Context, recipe: &Recipe) {
    let queue = Queue::new(context).unwrap();
    for part in Part::split(Pipeline::AtLaunch, context, recipe, recipe.group, false) {
        for signature in &part.kernels {
            WarmUp::of(signature, recipe.group).run(&queue, part.program().unwrap()).unwrap();
        }
    }
}

#[test]
fn every_file_in_a_folder_of_kernels_is_built_in() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("kernels");
    let entries = |folder: &Path| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut found = Vec::from_iter(entries(&root).filter(|path| path.is_dir()));
    while let Some(folder) = found.iter().position(|path| path.is_dir()) {
        let folder = found.swap_remove(folder);
        found.extend(entries(&folder));
    }
    let mut listed = Vec::from_iter(FILES.iter().map(|(name, _)| root.join(name)));
    found.sort();
    listed.sort();
    assert_eq!(found, listed);
}

#[test]
fn the_prefix_sum_equals_the_hosts_in_place_too() {
    let context = Context::new(&Device::choose(None).unwrap()).unwrap();
    let mut recipe = Recipe::new(32);
    recipe.add(String::new(), &[PREFIX_SUM], None, None).unwrap();
    let kernels = Kernels::build(&context, recipe).unwrap();
    let launcher = Launcher { queue: Queue::new(&context).unwrap(), kernels };
    let mut prefix_sum = PrefixSum::default();
    for count in [0, 1, 16, 513, 100_003] {
        let values = Vec::from_iter((0..PrefixSum::padded(count) as u32).map(|n| n * 7 % 11));
        let buffer = launcher.queue.upload(&values).unwrap();
        prefix_sum.run(&launcher, count, &buffer, &buffer).unwrap();
        let sums = values.iter().scan(0, |sum, value| Some(std::mem::replace(sum, *sum + value)));
        assert!(sums.take(count).eq(launcher.queue.read(&buffer, 0, count).unwrap()), "{count}");
    }
}

#[test]
fn a_deferred_kernel_is_built_when_it_is_first_launched() {
    const DEFERRED: Module = Module {
        kernels: &[PREFIX_SUM.kernels[0], Signature { is_deferred: true, ..PREFIX_SUM.kernels[1] }],
        ..PREFIX_SUM
    };
    let context = Context::new(&Device::choose(None).unwrap()).unwrap();
    let mut recipe = Recipe::new(32);
    recipe.add(String::new(), &[DEFERRED], None, None).unwrap();
    let built =
        |kernels: &Kernels| ["sum_blocks", "sum_prefixes"].map(|it| kernels.by_name[it].is_built());
    let build = |defers| Kernels::build_for(Pipeline::AtBuild, defers, &context, recipe.clone());
    assert_eq!(built(&build(false).unwrap()), [true, true]);

    let launcher = Launcher { queue: Queue::new(&context).unwrap(), kernels: build(true).unwrap() };
    assert_eq!(built(&launcher.kernels), [true, false]);
    let buffer = launcher.queue.upload(&[2u32; 16]).unwrap();
    PrefixSum::default().run(&launcher, 16, &buffer, &buffer).unwrap();
    assert_eq!(launcher.queue.read(&buffer, 15, 1).unwrap(), [30]);
}
