//! Launches and transfers, and what each refuses.

use std::time::Duration;

use millrace::compute::{
    Argument, Buffer, Context, Device, Error, Format, Image, ImageKind, Local, Queue, Value,
};

use crate::compute::context;
use crate::gl::{build, kernel};
use crate::rig::{assert_says, on_double};

const KERNELS: &str = "
kernel void every_kind(global float *heights, constant uint *table, local float *tile,
                       read_only image2d_t picture, float time, unsigned int count) {
    tile[0] = read_imagef(picture, (int2)(0, 0)).x;
    heights[0] = tile[0] + time + count + table[0];
}
kernel void sampled(read_only image2d_t picture, sampler_t how, global float4 *to) {
    to[0] = read_imagef(picture, how, (int2)(0, 0));
}
kernel void reverse_groups(global uint *values, local uint *tile) {
    tile[get_local_id(0)] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];
}
kernel void place(global uint *to) {
    uint x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    to[x + 2 * (y + 2 * z)] = 1000 * get_local_size(2) + 100 * z + 10 * y + x;
}";

#[test]
fn every_argument_of_the_wrong_kind_is_refused_by_name() {
    let context = context();
    let (queue, program) = (Queue::new(&context).unwrap(), build(&context, KERNELS));
    let every_kind = program.kernel("every_kind").unwrap();
    let (heights, table) = (queue.upload(&[0f32]).unwrap(), queue.upload(&[8u32]).unwrap());
    let image = |kind| Image::new(&context, kind, [1; 3], Format::R32F).unwrap();
    let (flat, layers) = (image(ImageKind::D2), image(ImageKind::D2Array));
    queue.write_image(&flat, &[1f32]).unwrap();
    let right: [&dyn Argument; 6] = [&heights, &table, &Local::new::<f32>(1), &flat, &2f32, &4u32];
    queue.run(&every_kind, 1, &right).unwrap();

    let kinds = ["buffer", "buffer", "local memory", "image2d_t of 1×1", "f32", "integer"];
    let others: [(&dyn Argument, _); 2] =
        [(&layers, "image2d_array_t of 1×1×1"), (&Value(8usize), "value")];
    let names = [
        "global float* heights",
        "* table",
        "local float* tile",
        "image2d_t picture",
        "float time",
        "int count",
    ];
    for (place, name) in names.into_iter().enumerate() {
        for (wrong, kind) in right.into_iter().zip(kinds).chain(others) {
            // A value's size is the driver's to judge.
            if kind == kinds[place] || kind == "value" && place >= 4 {
                continue;
            }
            let mut arguments = right;
            arguments[place] = wrong;
            let refusal = queue.run(&every_kind, 1, &arguments).unwrap_err();
            assert_says(
                refusal,
                &[&format!("argument {place} of the kernel `every_kind`"), name, kind],
            );
        }
    }
    let sampler =
        queue.run(&program.kernel("sampled").unwrap(), 1, &[&flat, &Value(8usize), &heights]);
    assert_says(sampler.unwrap_err(), &["sampler_t how"]);
    assert_eq!(queue.read(&heights, 0, 1).unwrap(), [15.0]);
}

#[test]
fn what_belongs_to_another_context_is_refused() {
    let [ours, theirs] = [context(), context()];
    let queue = Queue::new(&ours).unwrap();
    let [own, foreign] = [&ours, &theirs].map(|it| Buffer::<u32>::new(it, 1).unwrap());
    let [own_image, foreign_image] =
        [&ours, &theirs].map(|it| Image::new(it, ImageKind::D2, [1; 3], Format::Rgba8).unwrap());
    for result in [
        queue.run(&kernel(&theirs, "count_from"), 1, &[&own, &0u32]),
        queue.run(&kernel(&ours, "count_from"), 1, &[&foreign, &0u32]),
        queue.run_2d(&kernel(&ours, "mirror"), [1, 1], &[&own_image, &foreign_image]),
        queue.write(&foreign, 0, &[0]),
        queue.read(&foreign, 0, 1).map(drop),
        queue.clear(&foreign),
        queue.copy(&own, &foreign, 1),
        queue.copy(&foreign, &own, 1),
        queue.write_image(&foreign_image, &[0u32]),
        queue.read_image::<u32>(&foreign_image).map(drop),
        queue.copy_image(&own_image, &foreign_image),
        queue.copy_to_image(&foreign, &own_image),
        queue.copy_from_image(&foreign_image, &own),
    ] {
        assert_says(result.unwrap_err(), &["belongs to another OpenCL context"]);
    }
}

#[test]
fn groups_have_the_size_and_the_local_memory_that_they_are_given() {
    let context = context();
    let (queue, program) = (Queue::new(&context).unwrap(), build(&context, KERNELS));
    let [reverse, place] = ["reverse_groups", "place"].map(|name| program.kernel(name).unwrap());
    let values = queue.upload(&[0u32, 1, 2, 3, 4, 5, 6, 7]).unwrap();
    let run = |items, group, len| {
        queue.run_in_groups(&reverse, [items], [group], &[&values, &Local::new::<u32>(len)])
    };
    run(8, 4, 4).unwrap();
    assert_says(run(8, 3, 4).unwrap_err(), &["[8] work items", "not whole groups of [3]"]);
    assert_says(run(8, 0, 4).unwrap_err(), &["not whole groups of [0]"]);
    let (most, device) = (reverse.largest_work_group(), context.device());
    assert!((4..=device.largest_work_group()).contains(&most));
    let beyond = 2 * device.largest_work_group();
    assert_says(run(beyond, beyond, 4).unwrap_err(), &[&format!("allows {most} work items")]);
    for len in [device.local_memory() as usize / 4 + 1, usize::MAX] {
        assert_says(run(8, 4, len).unwrap_err(), &["bytes of local memory"]);
    }
    assert_eq!(queue.read(&values, 0, 8).unwrap(), [3, 2, 1, 0, 7, 6, 5, 4]);

    let places = [0, 1, 10, 11, 100, 101, 110, 111];
    queue.run_3d(&place, [2; 3], &[&values]).unwrap();
    assert!(queue.read(&values, 0, 8).unwrap().iter().map(|it| it % 1000).eq(places));
    for depth in [1, 2] {
        queue.run_in_groups(&place, [2; 3], [1, 1, depth], &[&values]).unwrap();
        assert_eq!(queue.read(&values, 0, 8).unwrap(), places.map(|it| it + 1000 * depth as u32));
    }
}

#[test]
fn copies_move_what_they_are_asked_to_and_never_cross_the_host() {
    let context = context();
    let queue = Queue::new(&context).unwrap();
    let numbers: Vec<u32> = (1..=12).collect();
    let (from, to) = (queue.upload(&numbers).unwrap(), queue.upload(&[9u32; 12]).unwrap());
    queue.clear(&to).unwrap();
    queue.copy_range(&from, 4..6, &to, 1).unwrap();
    assert_eq!(queue.read(&to, 0, 4).unwrap(), [0, 5, 6, 0]);
    assert!(matches!(queue.copy_range(&from, 4..6, &to, 11), Err(Error::Refused(_))));

    for (kind, size) in
        [(ImageKind::D2, [4, 3, 1]), (ImageKind::D2Array, [2, 2, 3]), (ImageKind::D3, [3, 2, 2])]
    {
        let [a, b] = [(); 2].map(|()| Image::new(&context, kind, size, Format::R32U).unwrap());
        assert_eq!((a.kind(), [a.size()[0], a.size()[1], a.depth()]), (kind, size));
        let before = context.host_bytes();
        queue.clear(&to).unwrap();
        queue.copy_to_image(&from, &a).unwrap();
        queue.copy_image(&a, &b).unwrap();
        queue.copy_from_image(&b, &to).unwrap();
        assert_eq!(context.host_bytes(), before);
        assert_eq!(queue.read(&to, 0, 12).unwrap(), numbers);
        assert_eq!(queue.read_image::<u32>(&b).unwrap(), numbers);

        assert_says(queue.write_image(&a, &numbers[1..]).unwrap_err(), &["has 48 bytes, not 44"]);
        assert_says(queue.read_image::<[u8; 5]>(&a).unwrap_err(), &["has 48 bytes"]);
        let small = Buffer::<u32>::new(&context, 11).unwrap();
        assert_says(queue.copy_from_image(&a, &small).unwrap_err(), &["do not fit a buffer of 11"]);
        let dot = Image::new(&context, kind, [1; 3], Format::R32U).unwrap();
        assert_says(queue.copy_image(&a, &dot).unwrap_err(), &["cannot be copied to"]);
        let too_deep = [1, 1, kind.largest_on(context.device())[2] + 1];
        assert_says(Image::new(&context, kind, too_deep, Format::R32U).unwrap_err(), &["allows"]);
    }
}

#[test]
fn launches_are_timed_even_on_rusticl_whose_queues_do_not_profile() {
    for (drivers, profiles) in [("sound", true), ("rusticl", false)] {
        on_double(drivers, || {
            let context = Context::new(&Device::choose(Some("double")).unwrap()).unwrap();
            let (queue, count_from) =
                (Queue::new(&context).unwrap(), kernel(&context, "count_from"));
            let properties = cl3::command_queue::CL_QUEUE_PROPERTIES;
            let properties = cl3::command_queue::get_command_queue_info(queue.as_raw(), properties);
            assert_eq!(properties.unwrap().to_ulong() != 0, profiles);

            let buffer = Buffer::<u32>::new(&context, 1 << 16).unwrap();
            let run = || queue.run(&count_from, buffer.len(), &[&buffer, &0u32]).unwrap();
            run();
            queue.start_timing();
            run();
            run();
            let times = queue.stop_timing().unwrap();
            assert_eq!(times.len(), 2);
            assert!(
                times.iter().all(|(name, time)| &**name == "count_from" && *time > Duration::ZERO)
            );
            run();
            assert_eq!(queue.stop_timing().unwrap(), []);
        });
    }
}
