//! The parameters of the scene as a whole: its tank, air, solver, materials and camera.

use super::{MIN_LENGTH, described};
use crate::scene::parameter::{choices, field};
use crate::scene::{
    Air, Camera, Described, Look, Material, Method, Oscillation, PERIODIC_AXES, Parameter,
    Presentation, SIDES, Scene, Solver, Tank, Vec3, World,
};

const SCENE: &[Parameter<Scene>] = &[
    Parameter::new("spacing", "Spacing", field!(Scene.solver.spacing))
        .number(0.03, "m")
        .optional()
        .limits(MIN_LENGTH, 1000.0)
        .log_slider(0.002, 0.2)
        .fixed()
        .help("The distance between particles. A smaller spacing gives more detail, and is slower. Left out: it is chosen to suit the device."),
    Parameter::new("gravity", "Gravity", field!(Scene.world.gravity))
        .vector([0.0, -9.81, 0.0], "m/s²")
        .limits(-1e4, 1e4)
        .slider(-20.0, 20.0)
        .help("The acceleration due to gravity."),
    Parameter::new("time_scale", "Time scale", field!(Scene.presentation.time_scale))
        .number(1.0, "")
        .limits(1e-4, 100.0)
        .log_slider(0.01, 100.0)
        .help("The playback speed, in simulated seconds for each second on screen. It doesn't change the results."),
];

const TANK: &[Parameter<Tank>] = &[
    Parameter::new("size", "Size", field!(Tank.size))
        .extent([3.2, 1.6, 1.2])
        .required()
        .fixed()
        .help("The tank's width, height and depth. One corner is at the origin."),
    Parameter::new("open", "Open sides", field!(Tank.open))
        .flags(&SIDES)
        .help("The sides that let fluid out. Fluid that leaves the tank is removed."),
    Parameter::new("periodic", "Periodic", field!(Tank.periodic))
        .flags(&PERIODIC_AXES)
        .fixed()
        .help("Along these axes, what leaves by one side comes in by the other. The spacing is reduced, if need be, to make the tank a multiple of eight spacings long. FLIP only."),
    Parameter::new("sealed", "Sealed", field!(Tank.sealed))
        .flag(false)
        .help("Makes the tank airtight. Otherwise its lid holds liquid in, but lets air through. FLIP only."),
    Parameter::new("capacity", "Capacity", field!(Tank.capacity))
        .number(1.0, "m³")
        .optional()
        .limits(1e-15, 1e15)
        .log_slider(0.01, 10.0)
        .fixed()
        .help("Emitters, inlets, seas and rain pause while the tank holds this volume of fluid. Left out: it is chosen from the emitters' flow, and the others have no limit."),
    Parameter::new("manning", "Manning's n", field!(Tank.manning))
        .manning()
        .help("The roughness of the floor, as Manning's n. Left out: the floor is smooth. FLIP only."),
    Parameter::new("position", "Position", field!(Tank.position))
        .point()
        .help("The tank's position in the world. A track on it moves the tank, and the liquid feels the acceleration."),
    Parameter::new("tilt", "Tilt", field!(Tank.tilt))
        .angles(45.0)
        .help("The tank's rotation about the middle of its floor, as a rotation vector."),
    Parameter::new("shake.amplitude", "Shake", field!(Tank.shake.amplitude))
        .displacement()
        .help("How far the tank shakes to either side of its position."),
    Parameter::new("shake.frequency", "Shake frequency", field!(Tank.shake.frequency)).frequency(),
    Parameter::new("rock.amplitude", "Rock", field!(Tank.rock.amplitude))
        .angles(30.0)
        .help("How far the tank rocks to either side of its tilt."),
    Parameter::new("rock.frequency", "Rock frequency", field!(Tank.rock.frequency)).frequency(),
];

const AIR: &[Parameter<Air>] = &[
    Parameter::new("pressure", "Pressure", field!(Air.pressure))
        .number(101_325.0, "Pa")
        .limits(0.0, 1e8)
        .slider(0.0, 2e5)
        .help("The atmospheric pressure. All other pressures are relative to it. 0 is a vacuum, in which bubbles collapse and there is no suction."),
    Parameter::new("gamma", "Gamma", field!(Air.gamma))
        .number(1.4, "")
        .limits(1.0, 2.0)
        .slider(1.0, 2.0)
        .help("The exponent γ in the gas law of trapped air, which keeps p·V^γ constant. Use 1 for air that is compressed so slowly that it stays cool."),
];

choices!(Method { Flip = "flip", Dfsph = "dfsph", Wcsph = "wcsph" });

const SOLVER: &[Parameter<Solver>] = &[
    Parameter::new("method", "Method", field!(Solver.method))
        .choice(Method::NAMES)
        .help("The solver. FLIP uses particles and a grid, and is the fastest and the most like water. The SPH solvers use only particles: DFSPH is incompressible, and WCSPH is weakly compressible."),
    Parameter::new("tolerance", "Tolerance", field!(Solver.tolerance))
        .number(0.001, "")
        .limits(1e-6, 0.1)
        .log_slider(1e-4, 0.02)
        .help("The accuracy of the pressure solve. In FLIP, the remaining error moves the water by about this fraction of a cell in a step. In DFSPH, it is the mean compression that a step may leave: 0.001 is 0.1 %."),
    Parameter::new("time_step", "Time step", field!(Solver.time_step))
        .number(0.002, "s")
        .optional()
        .limits(1e-8, 1.0)
        .log_slider(1e-4, 0.02)
        .help("A fixed time step. Left out: the step adapts to the flow."),
    Parameter::new("smoothing", "Smoothing", field!(Solver.smoothing))
        .number(0.5, "")
        .help("How strongly noise in the particles' motion is damped. Unlike viscosity, this is numerical and not physical."),
    Parameter::new("vorticity", "Vorticity", field!(Solver.vorticity))
        .number(0.0, "")
        .help("How strongly the solver restores the eddies that are lost at a coarse spacing."),
    Parameter::new("stiffness", "Stiffness", field!(Solver.stiffness))
        .number(1e6, "Pa")
        .limits(1.0, 1e10)
        .log_slider(1e4, 1e8)
        .help("The bulk modulus in WCSPH. A stiffer fluid compresses less, but needs shorter steps."),
    Parameter::new("density_diffusion", "Density diffusion", field!(Solver.density_diffusion))
        .number(0.1, "")
        .limits(0.0, 0.5)
        .help("The density diffusion coefficient δ in WCSPH, which smooths out noise in the pressure."),
];

const MATERIAL: &[Parameter<Material>] = &[
    Parameter::new("density", "Density", field!(Material.density))
        .number(1000.0, "kg/m³")
        .limits(0.1, 1e5)
        .log_slider(100.0, 14000.0)
        .help("The density at rest. A lighter liquid rises above a heavier one."),
    Parameter::new("viscosity", "Viscosity", field!(Material.viscosity))
        .number(0.001, "Pa·s")
        .limits(0.0, 1e6)
        .log_slider(0.001, 1000.0)
        .help("Dynamic viscosity: how thick the liquid is."),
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
        .help("The friction at walls, from free slip (0) to no slip (1). It acts through the viscosity."),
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

const CAMERA: &[Parameter<Camera>] = &[
    Parameter::new("position", "Position", field!(Camera.position))
        .point()
        .required()
        .help("The position of the camera."),
    Parameter::new("target", "Target", field!(Camera.target))
        .point()
        .required()
        .help("The point that the camera looks at and orbits."),
    Parameter::new("fov", "Field of view", field!(Camera.fov))
        .number(32.0, "°")
        .limits(1.0, 150.0)
        .slider(10.0, 100.0)
        .help("The vertical field of view."),
];

described! {
    Scene by SCENE, from Self {
        world: World {
            gravity: Vec3::zeros(),
            tank: Tank::default(),
            air: Air::default(),
            materials: Vec::new(),
            fluids: Vec::new(),
            solids: Vec::new(),
            ropes: Vec::new(),
            emitters: Vec::new(),
            inlets: Vec::new(),
            outlets: Vec::new(),
            seas: Vec::new(),
            rain: None,
            waves: None,
            drains: Vec::new(),
            forces: Vec::new(),
            probes: Vec::new(),
        },
        solver: Solver::default(),
        presentation: Presentation {
            description: String::new(),
            names: Default::default(),
            time_scale: 0.0,
            camera: None,
            look: Look::default(),
            lamps: Vec::new(),
        },
        tracks: Vec::new(),
    };
    Tank by TANK, from Self {
        size: Vec3::zeros(),
        open: [false; 6],
        periodic: [false; 2],
        sealed: false,
        capacity: None,
        manning: None,
        position: Vec3::zeros(),
        tilt: Vec3::zeros(),
        shake: Oscillation::default(),
        rock: Oscillation::default(),
    };
    Air by AIR, from Self { pressure: 0.0, gamma: 0.0 };
    Solver by SOLVER, from Self {
        spacing: None,
        method: Method::Flip,
        tolerance: 0.0,
        time_step: None,
        smoothing: 0.0,
        vorticity: 0.0,
        stiffness: 0.0,
        density_diffusion: 0.0,
    };
    Material by MATERIAL, from Self {
        name: "water".into(),
        density: 0.0,
        viscosity: 0.0,
        surface_tension: 0.0,
        contact_angle: 0.0,
        wall_friction: 0.0,
        color: [0.0; 3],
        opacity: None,
        refractive_index: 0.0,
        is_air: false,
    };
    Camera by CAMERA, from Self { position: Vec3::zeros(), target: Vec3::zeros(), fov: 0.0 };
}

impl Scene {
    /// An empty tank of this width, height and depth. Water is its only material.
    pub fn new(tank_size: impl Into<Vec3>) -> Self {
        let mut scene = Self::default();
        scene.world.tank.size = tank_size.into();
        scene.world.materials.push(Material::default());
        scene
    }
}

impl Material {
    /// The materials that a scene can name without declaring them.
    pub(crate) fn presets() -> [Self; 4] {
        let liquid = |name: &str, density, viscosity, color, refractive_index| Self {
            name: name.into(),
            density,
            viscosity,
            color,
            refractive_index,
            ..Self::default()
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
        ]
    }

    /// Air, for a fluid that is a bubble or an emitter that blows.
    pub fn air() -> Self {
        Self { name: "air".into(), is_air: true, ..Self::default() }
    }

    pub(crate) fn preset(name: &str) -> Option<Self> {
        Self::presets().into_iter().find(|preset| preset.name == name)
    }

    /// The built-in `water`, `oil`, `honey` or `milk`. Any other name gets the properties of water.
    pub fn named(name: &str) -> Self {
        Self::preset(name).unwrap_or_else(|| Self { name: name.into(), ..Self::default() })
    }
}
