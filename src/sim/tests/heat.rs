//! Heat, salt, melting and setting. `millrace validate` has their benchmarks.

use super::*;

/// Every scene has this solid, so that they share their kernels.
fn with_plate(text: &str, plate: &str) -> Simulation {
    flip(&format!(
        "spacing = 0.01
        {text}
        [[solid]]
        name = 'plate'
        box = {{ min = [-1, -1, -1], max = [1, 0.025, 1] }}
        {plate}"
    ))
}

fn column(simulation: &mut Simulation, name: &str) -> Vec<f64> {
    let (index, _) = simulation.extra_columns().into_iter().find(|it| it.1 == name).expect(name);
    simulation.now().iter().map(|it| it.extra()[index].into()).collect()
}

#[test]
fn cold_or_salt_water_runs_under_the_rest_at_a_gravity_currents_speed() {
    for (heavy, light, excess) in [
        ("salinity = 50", "salinity = 0", 50.0 * 7.6e-4),
        ("temperature = 5", "temperature = 95", 90.0 * 2.1e-4),
    ] {
        let mut simulation = with_plate(
            &format!(
                "tank.size = [1.6, 0.3, 0.02]
                fluid = [
                    {{ box = {{ min = [0, 0, 0], max = [0.8, 0.225, 0.02] }}, {heavy} }},
                    {{ box = {{ min = [0.8, 0, 0], max = [1.6, 0.225, 0.02] }}, {light} }},
                ]"
            ),
            "",
        );
        let heavy_count = simulation.now().iter().filter(|it| it.position[0] < 0.8).count();
        let [first, second] = [1.5, 4.0].map(|time| {
            let particles = simulation.run_to(time);
            particles[..heavy_count].iter().map(|it| it.place().x).fold(0.0, f64::max)
        });
        // Benjamin's (1968) ideal front has 0.5, and real ones about 0.45.
        assert_near(heavy, (second - first) / 2.5, 0.45 * (excess * G * 0.2_f64).sqrt(), 0.15);
        let [low, high] = [0.04, 0.21].map(|y| {
            let position = Vec3::new(0.8, y, 0.01);
            [Measure::Salinity { position }, Measure::Temperature { position }]
                .map(|it| simulation.scalar(it))
        });
        assert!(low[0] - high[0] > 45.0 || high[1] - low[1] > 80.0, "{low:?}, {high:?}");
    }
}

#[test]
fn a_plate_on_a_track_gives_heat_and_salt_as_to_a_half_space() {
    let mut simulation = with_plate(
        "tank.size = [0.08, 0.4, 0.02]
        materials.water = { conductivity = 4186, salt_diffusivity = 5e-4, expansion = 0 }
        fluid = [{ box = { min = [0, 0, 0], max = [0.08, 0.325, 0.02] } }]
        track = [{ key = 'solid.plate.temperature', points = [[1, 20], [1.001, 60]] }]",
        "salinity = 10\ntemperature = 20",
    );
    simulation.run_to(0.95);
    assert!(column(&mut simulation, "temperature").iter().all(|it| (it - 20.0).abs() < 1e-3));
    simulation.run_to(4.0);
    let taken = |diffusivity: f64, time: f64| {
        2.0 * (diffusivity * time / std::f64::consts::PI).sqrt() / 0.3
    };
    assert_near(
        "heat",
        mean(column(&mut simulation, "temperature")) - 20.0,
        40.0 * taken(1e-3, 3.0),
        0.06,
    );
    assert_near("salt", mean(column(&mut simulation, "salinity")), 10.0 * taken(5e-4, 4.0), 0.06);
}

#[test]
fn a_surface_loses_heat_to_the_air_and_by_radiation() {
    for (temperature, transfer) in [(80.0, 500.0), (1000.0, 0.0)] {
        let mut simulation = with_plate(
            &format!(
                "tank.size = [0.16, 0.2, 0.02]
                air.heat_transfer = {transfer}
                fluid = [{{ box = {{ min = [0, 0, 0], max = [0.16, 0.09, 0.02] }}, temperature = {temperature} }}]"
            ),
            "",
        );
        let volume = simulation.volume();
        simulation.run_to(1.0);
        let radiation = 0.95 * 5.67e-8 * ((temperature + 273.15_f64).powi(4) - 293.15_f64.powi(4));
        let lost = (temperature - mean(column(&mut simulation, "temperature"))) * 4186e3 * volume;
        assert_near(
            "the flux",
            lost / simulation.time() / (0.16 * 0.02),
            transfer * (temperature - 20.0) + radiation,
            0.1,
        );
    }
}

#[test]
fn wax_stands_and_melts_and_sets_again_and_resumes_to_the_bit() {
    let mut simulation = with_plate(
        "tank.size = [0.4, 0.2, 0.02]
        materials.wax = { conductivity = 3000 }
        fluid = [{ material = 'wax', temperature = 20, box = { min = [0.16, 0, 0], max = [0.24, 0.145, 0.02] } }]",
        "temperature = 20",
    );
    let top = |particles: &[Particle]| particles.iter().map(|it| it.place().y).fold(0.0, f64::max);
    assert!(top(&simulation.run_to(1.0)) > 0.135);
    assert!(column(&mut simulation, "solid").iter().all(|share| *share == 1.0));

    simulation.edit(|scene| scene.world.solids[0].temperature = Some(200.0)).unwrap();
    simulation.run_to(2.0);
    let (scene, state) = (simulation.scene().clone(), simulation.save().unwrap());
    let mut resumed = Simulation::resume(&context(), &scene, &Code::default(), &state).unwrap();
    let molten = simulation.run_to(8.0);
    assert_eq!(resumed.run_to(8.0), molten);
    assert!(top(&molten) < 0.065 && mean(column(&mut simulation, "solid")) < 0.01);

    simulation.edit(|scene| scene.world.solids[0].temperature = Some(0.0)).unwrap();
    let set = simulation.run_to(14.0);
    assert_eq!(mean(column(&mut simulation, "solid")), 1.0);
    simulation.edit(|scene| scene.world.gravity.x = 5.0).unwrap();
    let moved = mean_of(&simulation.run_to(15.0), Particle::place) - mean_of(&set, Particle::place);
    assert!(moved.norm() < 5e-4, "{moved}");
}

#[test]
fn heat_can_be_poured_into_a_scene_that_had_none() {
    let mut simulation = with_plate(
        "tank.size = [0.2, 0.3, 0.02]\nfluid = [{ box = { min = [0, 0, 0], max = [0.2, 0.1, 0.02] } }]",
        "",
    );
    let count = simulation.run_to(0.1).len();
    assert!(simulation.extra_columns().iter().all(|it| it.1 != "temperature"));
    let nozzle = crate::scene::Emitter {
        position: Vec3::new(0.1, 0.2, 0.01),
        opening: crate::scene::Opening::Rectangle { width: 0.04, height: 0.02 },
        speed: 0.5,
        temperature: Some(70.0),
        ..Default::default()
    };
    simulation.edit(|scene| scene.world.emitters.push(nozzle)).unwrap();
    simulation.run_to(0.4);
    // The particles keep their heat when its source is gone.
    simulation.edit(|scene| scene.world.emitters.clear()).unwrap();
    simulation.run_to(0.6);
    let temperatures = column(&mut simulation, "temperature");
    let poured = (temperatures.len() - count) as f64 / temperatures.len() as f64;
    assert!(poured > 0.2 && temperatures.iter().all(|it| (19.0..71.0).contains(it)));
    assert_near("the mean", mean(temperatures), 20.0 + 50.0 * poured, 0.002);
}

#[test]
fn sph_refuses_each_by_its_key() {
    for (material, fluid, key) in [
        ("sand", "", "`materials.sand.friction_angle`"),
        ("mud", "", "`materials.mud.yield_stress`"),
        ("wax", "", "`materials.wax.melting_point`"),
        ("water", ", salinity = 3", "`fluid.0.salinity`"),
    ] {
        let text = format!(
            "tank.size = [1, 1, 1]
            fluid = [{{ material = '{material}', box = {{ min = [0, 0, 0], max = [1, 0.5, 1] }}{fluid} }}]"
        );
        let error = Simulation::new(&context(), &scene_for(Method::Dfsph, &text)).unwrap_err();
        assert!(error.to_string().contains(key), "{error}");
    }
}
