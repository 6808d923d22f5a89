//! A GL context with no window, made as any program might make one.

use std::num::NonZeroU32;
use std::ops::Deref;

use bytemuck::Pod;
use glow::{HasContext, NativeBuffer};
use glutin::api::egl::context::PossiblyCurrentContext;
use glutin::api::egl::device::Device;
use glutin::api::egl::display::Display;
use glutin::config::{ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, Version};
use glutin::prelude::*;
use millrace::compute::{Context, Kernel, Program, Source};

pub struct Gl {
    functions: glow::Context,
    pub context: PossiblyCurrentContext,
}

impl Gl {
    pub fn new() -> Self {
        let software = |device: &Device| device.extensions().contains("EGL_MESA_device_software");
        let device = Device::query_devices().unwrap().find(software).expect("Mesa is installed");
        let template = ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty());
        let api = ContextApi::OpenGl(Some(Version::new(3, 3)));
        // SAFETY: no native handles are involved, and the context is current when GL is loaded.
        unsafe {
            let display = Display::with_device(&device, None).unwrap();
            let config = display.find_configs(template.build()).unwrap().next().unwrap();
            let attributes = ContextAttributesBuilder::new().with_context_api(api).build(None);
            let context = display.create_context(&config, &attributes).unwrap();
            let context = context.make_current_surfaceless().unwrap();
            let functions =
                glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
            Self { functions, context }
        }
    }

    pub fn write<T: Pod>(&self, buffer: NonZeroU32, values: &[T]) {
        let (from, to) = (glow::COPY_READ_BUFFER, glow::ARRAY_BUFFER);
        // SAFETY: the context is current.
        unsafe {
            // Through another buffer, since the store may be immutable.
            let staging = self.create_buffer().unwrap();
            self.bind_buffer(from, Some(staging));
            self.buffer_data_u8_slice(from, bytemuck::cast_slice(values), glow::STREAM_COPY);
            self.bind_buffer(to, Some(NativeBuffer(buffer)));
            self.copy_buffer_sub_data(from, to, 0, 0, size_of_val(values) as i32);
            self.delete_buffer(staging);
        }
    }

    pub fn read<T: Pod>(&self, buffer: NonZeroU32, count: usize) -> Vec<T> {
        let mut values = vec![T::zeroed(); count];
        let (from, to, bytes) = (glow::ARRAY_BUFFER, glow::COPY_READ_BUFFER, size_of_val(&*values));
        // SAFETY: the context is current.
        unsafe {
            // Through another buffer, as external memory wants.
            let staging = self.create_buffer().unwrap();
            self.bind_buffer(to, Some(staging));
            self.buffer_data_size(to, bytes as i32, glow::STREAM_READ);
            self.bind_buffer(from, Some(NativeBuffer(buffer)));
            self.copy_buffer_sub_data(from, to, 0, 0, bytes as i32);
            self.get_buffer_sub_data(to, 0, bytemuck::cast_slice_mut(&mut values));
            self.delete_buffer(staging);
        }
        values
    }
}

impl Deref for Gl {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        &self.functions
    }
}

pub const KERNELS: &str = "
kernel void add(global const uint *from, global uint *to, uint amount) {
    to[get_global_id(0)] = from[get_global_id(0)] + amount;
}
kernel void count_from(global uint *to, uint first) {
    to[get_global_id(0)] = first + get_global_id(0);
}
kernel void mirror(read_only image2d_t from, write_only image2d_t to) {
    const sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
    int x = get_global_id(0), y = get_global_id(1);
    write_imagef(to, (int2)(x, y), read_imagef(from, exact, (int2)(get_image_width(from) - 1 - x, y)));
}";

pub fn kernel(context: &Context, name: &str) -> Kernel {
    build(context, KERNELS).kernel(name).unwrap()
}

pub fn build(context: &Context, code: &'static str) -> Program {
    Program::build(context, &[Source::new("test.cl", code)], "").unwrap()
}
