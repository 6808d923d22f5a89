//! Who made a driver.

/// The makers whose drivers need telling apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Maker {
    Nvidia,
    Amd,
    Intel,
    Apple,
    Mesa,
    Arm,
    Qualcomm,
}

impl Maker {
    /// The maker that a vendor string of OpenCL or GL stands for.
    pub(crate) fn named_in(vendor: &str) -> Option<Self> {
        let vendor = vendor.to_lowercase();
        // By whole words, since "Corporation" holds "ati".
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
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn makers_are_known_by_their_gl_and_opencl_names() {
        for (vendor, maker) in [
            ("NVIDIA Corporation", Some(Maker::Nvidia)),
            ("Intel(R) Corporation", Some(Maker::Intel)),
            ("ATI Technologies Inc.", Some(Maker::Amd)),
            ("Advanced Micro Devices, Inc.", Some(Maker::Amd)),
            ("Mesa/X.org", Some(Maker::Mesa)),
            ("Microsoft Corporation", None),
            ("The pocl project", None),
        ] {
            assert_eq!(Maker::named_in(vendor), maker, "{vendor}");
        }
    }
}
