//! The forces that FLIP puts on solids, wherever they lie among the cells.

use std::f64::consts::PI;

use super::*;

#[test]
fn a_jet_pushes_a_thin_plate_at_a_slant_with_its_normal_momentum() {
    for (thickness, degrees, x) in
        [(0.004, 21.0_f64, 0.28), (0.01, 35.0, 0.287), (0.02, 21.0, 0.293)]
    {
        let mut simulation = flip(&format!(
            "spacing = 0.01
            gravity = [0, 0, 0]
            tank = {{ size = [0.44, 0.44, 0.44], open = 'all' }}
            emitter = [{{ position = [0.1, 0.22, 0.22], direction = [1, 0, 0], speed = 5, diameter = 0.05 }}]
            solid = [{{ box = {{ center = [{x}, 0.22, 0.22], size = [{thickness}, 0.3, 0.3], rotation = [0, 0, {degrees}] }} }}]"
        ));
        simulation.run_to(0.1);
        let (sin, cos) = degrees.to_radians().sin_cos();
        let force = simulation.mean_force(0, 0.35).dot(&Vec3::new(cos, sin, 0.0));
        assert_near("force", force, 1000.0 * 25.0 * PI * 0.025 * 0.025 * cos, 0.06);
    }
}

#[test]
fn a_thin_paddle_gets_the_momentum_that_the_water_loses() {
    for (density, x) in [(1500.0, 0.55), (1500.0, 0.563), (8000.0, 0.55)] {
        let mut simulation = flip(&format!(
            "spacing = 0.02
            gravity = [0, 0, 0]
            tank = {{ size = [2, 1, 1], open = 'all' }}
            fluid = [{{ box = {{ min = [0.2, 0.4, 0.4], max = [0.4, 0.6, 0.6] }}, velocity = [1, 0, 0] }}]
            solid = [{{ box = {{ center = [{x}, 0.53, 0.5], size = [0.02, 0.24, 0.24] }}, density = {density} }}]"
        ));
        let lost = 8.0 * (1.0 - mean_of(&simulation.run_to(0.4), Particle::motion).x);
        let gained = density * 0.02 * 0.24 * 0.24 * simulation.solid(0).velocity.x;
        assert_near("momentum", gained, lost, 0.1);
    }
}

#[test]
fn a_solid_under_the_floor_feels_nothing() {
    let mut simulation = flip(
        "spacing = 0.02
        tank.size = [0.4, 0.3, 0.2]
        fluid = [{ box = { min = [0, 0, 0], max = [0.4, 0.08, 0.2] } }]
        solid = [{ box = { min = [-1, -0.015, -1], max = [1, -0.005, 1] } }]",
    );
    let (force, weight) = (simulation.mean_force(0, 0.3), 1000.0 * G * 0.4 * 0.08 * 0.2);
    assert!(force.norm() < 1e-3 * weight, "{force}");
}

#[test]
fn a_thin_dam_is_pushed_along_its_normal() {
    for (degrees, x) in [(-4.0_f64, 0.33), (7.0, 0.345), (33.0, 0.32)] {
        let mut simulation = flip(&format!(
            "spacing = 0.02
            tank.size = [0.6, 0.36, 0.2]
            fluid = [{{ fill = {{ from = [0.02, 0.02, 0.1], level = 0.2 }} }}]
            solid = [{{ box = {{ center = [{x}, 0, 0.1], size = [0.008, 2, 2], rotation = [0, {degrees}, 0] }} }}]"
        ));
        let thrust = 0.5 * 1000.0 * G * 0.2 * 0.2 * 0.2;
        let expected = thrust * Vec3::new(1.0, 0.0, -degrees.to_radians().tan());
        simulation.run_to(0.3);
        let force = simulation.mean_force(0, 1.0);
        assert!((force - expected).norm() < 0.03 * thrust, "{force} and not {expected}");
    }
}

#[test]
fn a_fixed_ball_that_is_smaller_than_a_cell_has_its_buoyancy_and_its_drag() {
    for radius in [0.003, 0.018] {
        let mut simulation = flip(&format!(
            "spacing = 0.02
            tank = {{ size = [4, 0.4, 0.28], open = ['-x', '+x'] }}
            materials.water.wall_friction = 0
            fluid = [{{ box = {{ min = [0, 0, 0], max = [4, 0.28, 0.28] }}, velocity = [1, 0, 0] }}]
            solid = [{{ sphere = {{ center = [2.013, 0.131, 0.147], radius = {radius} }} }}]"
        ));
        simulation.run_to(0.1);
        let (force, face) = (simulation.mean_force(0, 0.3), PI * radius * radius);
        assert_near("lift", force.y, 1000.0 * G * 4.0 / 3.0 * radius * face, 0.03);
        assert_near("drag", force.x, 0.5 * 1000.0 * 0.44 * face, 0.15);
    }
}
