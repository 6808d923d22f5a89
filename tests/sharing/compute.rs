//! Devices, errors and build logs.

use millrace::compute::{Buffer, Context, Device, DeviceKind, Program, Queue, Source, Value};

use crate::gl::kernel;
use crate::rig::{assert_says, on_double};

#[test]
fn a_device_is_chosen_by_index_name_vendor_or_kind() {
    on_double("intel,fast,old+fast", || {
        let name = |wanted| Device::choose(wanted).unwrap().name().to_owned();
        assert_eq!(name(None), "double (fast)");
        assert_eq!(name(Some("GPU")), "double (fast)");
        assert_eq!(name(Some("cpu")), "double (intel)");
        assert_eq!(name(Some("1")), "double (intel)");
        assert_eq!(name(Some("Corporation")), "double (intel)");
        assert_eq!(name(Some("double (FAST")), "double (fast)");
        assert_eq!(name(Some("pocl")), name(Some("0")));
        assert_eq!(Device::choose(Some("pocl")).unwrap().kind(), DeviceKind::Cpu);

        for wanted in ["4", "accelerator", "voodoo"] {
            let refusal = Device::choose(Some(wanted)).unwrap_err();
            assert_says(
                refusal,
                &["no OpenCL device matches", wanted, "2  double (fast) (gpu, Test double)"],
            );
        }
        assert_says(Device::choose(Some("3")).unwrap_err(), &["is usable", "1.2 is needed"]);
    });
}

#[test]
fn each_flaw_is_named_and_rules_its_device_out() {
    on_double("unavailable,no-compiler,other-endian,old", || {
        let devices = Device::all().unwrap();
        assert_eq!(devices.len(), 5);
        for (device, flaw) in
            devices[1..].iter().zip(["unavailable", "no compiler", "byte order", "OpenCL 1.1"])
        {
            assert_says(device.flaw().unwrap(), &[flaw]);
        }
        assert_eq!(Device::choose(None).unwrap().name(), devices[0].name());
    });
}

pub fn context() -> Context {
    Context::new(&Device::choose(None).unwrap()).unwrap()
}

#[test]
fn a_failed_build_names_the_file_and_the_line() {
    let sources = [
        Source::new("first.cl", "// Two lines,\r\n// and no end to the last."),
        Source::new(
            "my kernels/second.cl",
            "\u{feff}kernel void k(global int *x) {\n\n    *x = nowhere;\n}",
        ),
    ];
    let error = Program::build(&context(), &sources, "").unwrap_err().to_string();
    assert_says(&error, &["did not build", "my kernels/second.cl:3:", "nowhere"]);
    assert!(!error.contains("second.cl:1:"), "{error}");
}

#[test]
fn an_error_gives_the_call_its_name_and_the_purpose() {
    let context = context();
    let (queue, count_from) = (Queue::new(&context).unwrap(), kernel(&context, "count_from"));
    let buffer = Buffer::<u32>::new(&context, 4).unwrap();

    let wrong_size = queue.run(&count_from, 4, &[&buffer, &Value(0u64)]).unwrap_err();
    assert_says(
        wrong_size,
        &["clSetKernelArg", "CL_INVALID_ARG_SIZE (-51)", "argument 1 of the kernel `count_from`"],
    );
    assert_says(
        queue.run(&count_from, 4, &[&buffer]).unwrap_err(),
        &["takes 2 arguments, and was given 1"],
    );
    assert_says(
        queue.read(&buffer, 2, 3).unwrap_err(),
        &["3 elements from index 2", "a buffer of 4"],
    );
    assert_says(Buffer::<u32>::new(&context, 1 << 50).unwrap_err(), &["allocates at once"]);
}
