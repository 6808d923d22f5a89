//! The formats of pixels.

use cl3::memory::*;

macro_rules! formats {
    ($($format:ident $order:ident $scalar:ident,)*) => {
        /// What an image's or a texture's pixels hold: the channels, and the bits in each.
        ///
        /// | Ends in | A channel is | Kernels use |
        /// |---|---|---|
        /// | a number | from 0 to 1 | `read_imagef`, `write_imagef` |
        /// | `F` | a float | `read_imagef`, `write_imagef` |
        /// | `U` | an unsigned integer | `read_imageui`, `write_imageui` |
        /// | `I` | a signed integer | `read_imagei`, `write_imagei` |
        ///
        /// OpenCL 1.2 promises only those with four channels on every device.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Format {
            $(
                #[doc = concat!("`", stringify!($order), "`, `", stringify!($scalar), "`.")]
                $format,
            )*
        }

        impl Format {
            pub(crate) const ALL: &[Self] = &[$(Self::$format),*];

            pub(crate) fn opencl(self) -> cl_image_format {
                let (image_channel_order, image_channel_data_type) = match self {
                    $(Self::$format => ($order, $scalar),)*
                };
                cl_image_format { image_channel_order, image_channel_data_type }
            }
        }
    };
}

formats! {
    R8 CL_R CL_UNORM_INT8,
    R16 CL_R CL_UNORM_INT16,
    R16F CL_R CL_HALF_FLOAT,
    R32F CL_R CL_FLOAT,
    R8U CL_R CL_UNSIGNED_INT8,
    R16U CL_R CL_UNSIGNED_INT16,
    R32U CL_R CL_UNSIGNED_INT32,
    R8I CL_R CL_SIGNED_INT8,
    R16I CL_R CL_SIGNED_INT16,
    R32I CL_R CL_SIGNED_INT32,
    Rg8 CL_RG CL_UNORM_INT8,
    Rg16 CL_RG CL_UNORM_INT16,
    Rg16F CL_RG CL_HALF_FLOAT,
    Rg32F CL_RG CL_FLOAT,
    Rg8U CL_RG CL_UNSIGNED_INT8,
    Rg16U CL_RG CL_UNSIGNED_INT16,
    Rg32U CL_RG CL_UNSIGNED_INT32,
    Rg8I CL_RG CL_SIGNED_INT8,
    Rg16I CL_RG CL_SIGNED_INT16,
    Rg32I CL_RG CL_SIGNED_INT32,
    Rgba8 CL_RGBA CL_UNORM_INT8,
    Rgba16 CL_RGBA CL_UNORM_INT16,
    Rgba16F CL_RGBA CL_HALF_FLOAT,
    Rgba32F CL_RGBA CL_FLOAT,
    Rgba8U CL_RGBA CL_UNSIGNED_INT8,
    Rgba16U CL_RGBA CL_UNSIGNED_INT16,
    Rgba32U CL_RGBA CL_UNSIGNED_INT32,
    Rgba8I CL_RGBA CL_SIGNED_INT8,
    Rgba16I CL_RGBA CL_SIGNED_INT16,
    Rgba32I CL_RGBA CL_SIGNED_INT32,
}
