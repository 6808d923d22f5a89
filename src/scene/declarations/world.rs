//! The parameters of the scene as a whole: its tank, air, solver and camera.

use super::{MIN_LENGTH, TEMPERATURES, described};
use crate::scene::parameter::{choices, field};
use crate::scene::{
    Air, Camera, Described, Look, Material, Method, Oscillation, PERIODIC_AXES, Parameter,
    Presentation, ROOM_TEMPERATURE, SIDES, Scene, Shot, Solver, Tank, Vec3, World,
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
    Parameter::new("temperature", "Temperature", field!(Air.temperature))
        .number(ROOM_TEMPERATURE, "°C")
        .limits(TEMPERATURES.0, TEMPERATURES.1)
        .slider(-40.0, 100.0)
        .help("The temperature of the surroundings, which a liquid's surface trades heat with."),
    Parameter::new("heat_transfer", "Heat transfer", field!(Air.heat_transfer))
        .number(10.0, "W/(m²·K)")
        .limits(0.0, 1e8)
        .log_slider(0.0, 1e5)
        .help("How fast the air takes heat from a surface: about 10 in still air, and 100 in a strong wind. Radiation comes on top of it."),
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
            marks: Default::default(),
            shot: Shot::default(),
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
    Air by AIR, from Self { pressure: 0.0, gamma: 0.0, temperature: 0.0, heat_transfer: 0.0 };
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
