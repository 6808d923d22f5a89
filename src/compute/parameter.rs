//! A kernel's declared parameters, for checking its arguments. A driver checks only an argument's
//! size, and dereferences whatever it is given for a memory object.

use cl3::kernel::*;
use opencl3::types::cl_kernel;

use super::argument::ArgumentKind;
use super::{Doing, Result};

#[derive(Debug)]
pub(super) struct Parameter {
    /// As in `global float* heights`.
    pub(super) declaration: String,
    kind: Kind,
}

#[derive(Debug)]
enum Kind {
    Buffer,
    Local,
    /// An image, with its type's name unless a `typedef` hides that.
    Image(Option<&'static str>),
    Sampler,
    Integer,
    Float,
    OtherValue,
}

const IMAGE_TYPES: [&str; 8] = [
    "image1d_t",
    "image1d_array_t",
    "image1d_buffer_t",
    "image2d_t",
    "image2d_depth_t",
    "image2d_array_t",
    "image2d_array_depth_t",
    "image3d_t",
];

impl Parameter {
    pub(super) fn of(kernel: cl_kernel, index: u32) -> Result<Self> {
        let info = |what| {
            get_kernel_arg_info(kernel, index, what)
                .doing("clGetKernelArgInfo", "asking for a kernel's parameters")
        };
        let type_name = String::from(info(CL_KERNEL_ARG_TYPE_NAME)?);
        // Some compilers put qualifiers before the type, and some write "unsigned int".
        let last_word = type_name.split_whitespace().last().unwrap_or_default();
        let image = IMAGE_TYPES.into_iter().find(|name| *name == last_word);
        let has_access =
            info(CL_KERNEL_ARG_ACCESS_QUALIFIER)?.to_uint() != CL_KERNEL_ARG_ACCESS_NONE;
        let is_image = image.is_some() || has_access && !type_name.contains('*');
        let (space, kind) = match (info(CL_KERNEL_ARG_ADDRESS_QUALIFIER)?.to_uint(), last_word) {
            (_, "sampler_t") => ("", Kind::Sampler),
            (CL_KERNEL_ARG_ADDRESS_PRIVATE, "int" | "uint") => ("", Kind::Integer),
            (CL_KERNEL_ARG_ADDRESS_PRIVATE, "float") => ("", Kind::Float),
            (CL_KERNEL_ARG_ADDRESS_PRIVATE, _) if image.is_none() => ("", Kind::OtherValue),
            (CL_KERNEL_ARG_ADDRESS_LOCAL, _) => ("local ", Kind::Local),
            (CL_KERNEL_ARG_ADDRESS_CONSTANT, _) => ("constant ", Kind::Buffer),
            _ if is_image => ("", Kind::Image(image)),
            _ => ("global ", Kind::Buffer),
        };
        let name = String::from(info(CL_KERNEL_ARG_NAME)?);
        Ok(Self { declaration: format!("{space}{type_name} {name}"), kind })
    }

    pub(super) fn takes(&self, given: ArgumentKind) -> bool {
        match (&self.kind, given) {
            (Kind::Buffer, ArgumentKind::Buffer(_)) | (Kind::Local, ArgumentKind::Local(_)) => true,
            (Kind::Image(wanted), ArgumentKind::Image(image)) => {
                wanted.is_none_or(|wanted| wanted == image.type_name())
            }
            (
                Kind::Integer | Kind::OtherValue,
                ArgumentKind::Integer(_) | ArgumentKind::Value(_),
            )
            | (Kind::Float | Kind::OtherValue, ArgumentKind::Float(_))
            | (Kind::Float, ArgumentKind::Value(_)) => true,
            _ => false,
        }
    }
}
