//! The scenes that are part of the program.

pub struct BuiltIn {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! built_in {
    ($($name:literal),* $(,)?) => {
        &[$(BuiltIn {
            name: $name,
            text: include_str!(concat!("../../assets/scenes/", $name, ".toml")),
        }),*]
    };
}

/// The first is the default.
pub const BUILT_IN: &[BuiltIn] = built_in![
    "mill",
    "dam-break",
    "double-dam-break",
    "obstacle",
    "wave-tank",
    "fountain",
    "floating-toys",
    "water-wheel",
    "oil-on-water",
    "honey",
    "droplet",
    "planet",
    "stirrer",
    "sloshing",
    "flood",
    "moored-boat",
    "glass",
    "ink",
    "coiling-honey",
    "bottle",
    "aquarium",
    "milk",
    "hourglass",
    "sandcastle",
    "lava"
];
