//! The parameters of materials, and the materials that are built in.

use super::described;
use crate::scene::parameter::field;
use crate::scene::{Described, Material, Parameter};

const MATERIAL: &[Parameter<Material>] = &[
    Parameter::new("density", "Density", field!(Material.density))
        .number(1000.0, "kg/m³")
        .limits(0.1, 1e5)
        .log_slider(100.0, 14000.0)
        .help("The density at rest. A lighter liquid rises above a heavier one. For grains, it is that of a heap with its gaps."),
    Parameter::new("viscosity", "Viscosity", field!(Material.viscosity))
        .number(0.001, "Pa·s")
        .limits(0.0, 1e6)
        .log_slider(0.001, 1000.0)
        .help("Dynamic viscosity: how thick the liquid is. With a flow index n, it is the consistency, in Pa·sⁿ."),
    Parameter::new("yield_stress", "Yield stress", field!(Material.yield_stress))
        .number(0.0, "Pa")
        .limits(0.0, 1e9)
        .log_slider(0.0, 5000.0)
        .help("Makes a paste, which stands still under this stress. FLIP only."),
    Parameter::new("flow_index", "Flow index", field!(Material.flow_index))
        .number(1.0, "")
        .limits(0.1, 4.0)
        .slider(0.2, 3.0)
        .help("The stress grows with the rate of shear to this power. Under 1 the liquid thins as it is stirred, as paint does. Over 1 it thickens, as cornflour in water does. FLIP only."),
    Parameter::new("friction_angle", "Friction angle", field!(Material.friction_angle))
        .number(32.0, "°")
        .optional()
        .limits(1.0, 60.0)
        .slider(10.0, 45.0)
        .help("Makes the material granular. It is about the slope of a poured heap. Left out: the material is a liquid or a paste. FLIP only."),
    Parameter::new("cohesion", "Cohesion", field!(Material.cohesion))
        .number(0.0, "Pa")
        .limits(0.0, 1e9)
        .log_slider(0.0, 5000.0)
        .help("How strongly grains stick together, as damp sand does. They lose it when they are soaked."),
    Parameter::new("grain", "Grain", field!(Material.grain))
        .number(0.0005, "m")
        .limits(1e-6, 10.0)
        .log_slider(1e-4, 0.05)
        .help("The diameter of a grain. Large grains have more friction in a fast flow, and are drawn larger."),
    Parameter::new("surface_tension", "Surface tension", field!(Material.surface_tension))
        .number(0.0, "N/m")
        .limits(0.0, 1e4)
        .log_slider(0.0, 50.0)
        .help("The surface tension, which pulls drops into spheres. Real water has 0.072, which matters only at sizes below a few centimetres."),
    Parameter::new("contact_angle", "Contact angle", field!(Material.contact_angle))
        .number(90.0, "°")
        .limits(0.0, 180.0)
        .slider(0.0, 180.0)
        .help("The angle at which the surface meets a wall, if it has surface tension. Below 90° the liquid spreads, and above 90° it forms beads. FLIP only."),
    Parameter::new("wall_friction", "Wall friction", field!(Material.wall_friction))
        .number(1.0, "")
        .help("The friction at walls, from free slip (0) to no slip (1). It acts through the viscosity. For pastes and grains it also scales the stress at which they slide."),
    Parameter::new("temperature", "Temperature", field!(Material.temperature))
        .temperature()
        .help("The temperature that the material is poured at, and that its density and viscosity are given for. Left out: it is 20 °C. FLIP only."),
    Parameter::new("conductivity", "Conductivity", field!(Material.conductivity))
        .number(0.6, "W/(m·K)")
        .limits(0.0, 1e8)
        .log_slider(0.01, 1e4)
        .help("How well heat is conducted."),
    Parameter::new("heat_capacity", "Heat capacity", field!(Material.heat_capacity))
        .number(4186.0, "J/(kg·K)")
        .limits(1.0, 1e6)
        .log_slider(100.0, 5000.0)
        .help("The heat that warms a kilogram by one kelvin."),
    Parameter::new("expansion", "Expansion", field!(Material.expansion))
        .number(2.1e-4, "1/K")
        .limits(-0.1, 0.1)
        .log_slider(0.0, 0.01)
        .help("The share of its density that the material loses for each kelvin. It makes warm liquid rise."),
    Parameter::new("thinning", "Thinning", field!(Material.thinning))
        .number(0.0, "1/K")
        .limits(0.0, 1.0)
        .slider(0.0, 0.2)
        .help("How fast the viscosity falls with the temperature. At 0.1, it falls by a tenth for each kelvin, as honey's does. FLIP only."),
    Parameter::new("melting_point", "Melting point", field!(Material.melting_point))
        .temperature()
        .help("Below this temperature the material is solid. Left out: it never sets. FLIP only."),
    Parameter::new("latent_heat", "Latent heat", field!(Material.latent_heat))
        .number(334e3, "J/kg")
        .limits(0.0, 1e8)
        .log_slider(0.0, 5e5)
        .help("The heat that a kilogram takes to melt, and gives off when it sets."),
    Parameter::new("strength", "Strength", field!(Material.strength))
        .number(1e6, "Pa")
        .limits(0.0, 1e10)
        .log_slider(100.0, 1e7)
        .help("The yield stress that the material has once it has set."),
    Parameter::new("salt_diffusivity", "Salt diffusivity", field!(Material.salt_diffusivity))
        .number(1.5e-9, "m²/s")
        .limits(0.0, 100.0)
        .log_slider(1e-10, 1e-3)
        .help("How fast salt spreads through the liquid when it is still."),
    Parameter::new("color", "Colour", field!(Material.color))
        .color([0.16, 0.66, 0.82])
        .help("The colour of a thick layer of the liquid."),
    Parameter::new("opacity", "Opacity", field!(Material.opacity))
        .number(0.01, "m")
        .optional()
        .limits(1e-6, 1e4)
        .log_slider(1e-4, 10.0)
        .help("How far light gets before it scatters: about 0.3 in a cloudy river, and 0.001 in milk or paint. Left out: the liquid is clear."),
    Parameter::new("refractive_index", "Refractive index", field!(Material.refractive_index))
        .number(1.333, "")
        .limits(1.0, 2.5)
        .help("How strongly the liquid bends light."),
];

described! {
    Material by MATERIAL, from Self {
        name: "water".into(),
        density: 0.0,
        viscosity: 0.0,
        yield_stress: 0.0,
        flow_index: 0.0,
        cohesion: 0.0,
        grain: 0.0,
        conductivity: 0.0,
        heat_capacity: 0.0,
        expansion: 0.0,
        thinning: 0.0,
        latent_heat: 0.0,
        strength: 0.0,
        salt_diffusivity: 0.0,
        friction_angle: None,
        temperature: None,
        melting_point: None,
        surface_tension: 0.0,
        contact_angle: 0.0,
        wall_friction: 0.0,
        color: [0.0; 3],
        opacity: None,
        refractive_index: 0.0,
        is_air: false,
    };
}

impl Material {
    /// The materials that a scene can name without declaring them.
    pub(crate) fn presets() -> [Self; 9] {
        let liquid = |name: &str, density, viscosity, color, refractive_index| Self {
            name: name.into(),
            density,
            viscosity,
            color,
            refractive_index,
            ..Self::default()
        };
        let opaque = |name, density, viscosity, color, conductivity, heat_capacity| Self {
            opacity: Some(1e-4),
            conductivity,
            heat_capacity,
            ..liquid(name, density, viscosity, color, 1.45)
        };
        [
            Self::default(),
            liquid("oil", 900.0, 0.08, [0.9, 0.78, 0.2], 1.47),
            liquid("honey", 1400.0, 10.0, [0.86, 0.59, 0.1], 1.49),
            // It flows as water does, since a stored scene's own `[materials.milk]` starts from water.
            Self {
                opacity: Some(0.001),
                ..liquid("milk", 1000.0, 0.001, [0.96, 0.95, 0.91], 1.35)
            },
            Self {
                yield_stress: 200.0,
                refractive_index: 1.333,
                ..opaque("mud", 1600.0, 2.0, [0.4, 0.3, 0.21], 1.2, 2000.0)
            },
            Self {
                friction_angle: Some(32.0),
                expansion: 0.0,
                ..opaque("sand", 1600.0, 0.0, [0.8, 0.67, 0.48], 0.3, 830.0)
            },
            Self {
                yield_stress: 15.0,
                temperature: Some(40.0),
                melting_point: Some(32.0),
                latent_heat: 45e3,
                thinning: 0.04,
                expansion: 4e-4,
                ..opaque("chocolate", 1250.0, 3.0, [0.29, 0.15, 0.08], 0.25, 1600.0)
            },
            // Basalt. Its crust is weak, since it cracks.
            Self {
                temperature: Some(1150.0),
                melting_point: Some(1080.0),
                latent_heat: 350e3,
                thinning: 0.025,
                expansion: 3e-5,
                strength: 5e4,
                ..opaque("lava", 2600.0, 100.0, [0.24, 0.23, 0.23], 2.0, 1200.0)
            },
            // Paraffin.
            Self {
                temperature: Some(65.0),
                melting_point: Some(55.0),
                latent_heat: 200e3,
                thinning: 0.02,
                expansion: 8e-4,
                opacity: Some(0.003),
                ..opaque("wax", 800.0, 0.005, [0.95, 0.91, 0.82], 0.22, 2200.0)
            },
        ]
    }

    /// Air, for a fluid that is a bubble or an emitter that blows.
    pub fn air() -> Self {
        Self { name: "air".into(), is_air: true, ..Self::default() }
    }

    pub(crate) fn preset(name: &str) -> Option<Self> {
        Self::presets().into_iter().find(|preset| preset.name == name)
    }

    /// The built-in `water`, `oil`, `honey`, `milk`, `mud`, `sand`, `chocolate`, `lava` or `wax`. Any other name gets
    /// the properties of water.
    pub fn named(name: &str) -> Self {
        Self::preset(name).unwrap_or_else(|| Self { name: name.into(), ..Self::default() })
    }
}
