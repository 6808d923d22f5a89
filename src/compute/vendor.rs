//! Recognising a driver's vendor from its OpenCL or OpenGL vendor string.

/// The vendors whose drivers need special handling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Vendor {
    Nvidia,
    Amd,
    Intel,
    Apple,
    Mesa,
    Arm,
    Qualcomm,
}

impl Vendor {
    /// The vendor that an OpenCL or OpenGL vendor string names.
    pub(crate) fn named_in(vendor: &str) -> Option<Self> {
        let vendor = vendor.to_lowercase();
        // Match whole words, since "Corporation" contains "ati".
        vendor.split(|letter: char| !letter.is_alphanumeric()).find_map(|word| match word {
            "nvidia" => Some(Self::Nvidia),
            "amd" | "ati" | "advanced" | "authenticamd" => Some(Self::Amd),
            "intel" | "genuineintel" => Some(Self::Intel),
            "apple" => Some(Self::Apple),
            "mesa" => Some(Self::Mesa),
            "arm" => Some(Self::Arm),
            "qualcomm" => Some(Self::Qualcomm),
            _ => None,
        })
    }

    /// The maker of the GPU that OpenGL runs on, from `GL_VENDOR`. Software renderers name none.
    #[cfg(feature = "render")]
    pub(crate) fn of_gpu(gl_vendor: &str) -> Option<Self> {
        Self::named_in(gl_vendor).filter(|vendor| *vendor != Self::Mesa)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn makers_are_known_by_their_gl_and_opencl_names() {
        for (vendor, maker) in [
            ("NVIDIA Corporation", Some(Vendor::Nvidia)),
            ("Intel(R) Corporation", Some(Vendor::Intel)),
            ("ATI Technologies Inc.", Some(Vendor::Amd)),
            ("Advanced Micro Devices, Inc.", Some(Vendor::Amd)),
            ("Mesa/X.org", Some(Vendor::Mesa)),
            ("Microsoft Corporation", None),
            ("The pocl project", None),
        ] {
            assert_eq!(Vendor::named_in(vendor), maker, "{vendor}");
        }
    }
}
