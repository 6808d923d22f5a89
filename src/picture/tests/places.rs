//! The land and the open water around the tank.

use crate::picture::fixtures::{RENDERERS, particles, pixel_at, snapshot, with_studio};
use crate::picture::world::layout::{LAND, STAGE};
use crate::picture::world::{World, WorldCache};
use crate::picture::{Effort, Frame, Pass, View};
use crate::scene::{Geometry, RendererChoice, Scene, Vec3};

fn valley(terrain: &str, [x, y, z]: [f64; 3], more: &str) -> Scene {
    let text = format!(
        "tank.size = [{x}, {y}, {z}]
        solid = [{{ terrain = {{ file = 'builtin:{terrain}.png', size = [{x}, {}, {z}] }} }}]
        {more}",
        0.9 * y
    );
    Scene::parse(&text).unwrap()
}

fn world_of(scene: &Scene) -> World {
    World::new(Frame::at_rest(scene), View::new(scene, [16, 9]), &mut WorldCache::default())
}

#[test]
fn the_land_meets_terrain_of_any_size_at_its_edge_and_reaches_far() {
    let mut random = fastrand::Rng::with_seed(30);
    for terrain in ["stream", "valley", "stream", "valley"] {
        let scale = 10_f64.powf(4.0 * random.f64() - 1.0);
        let size = [1.0 + 2.0 * random.f64(), 0.1 + 0.3 * random.f64(), 1.0 + 2.0 * random.f64()]
            .map(|it| it * scale);
        let scene = valley(terrain, size, "");
        let world = world_of(&scene);
        let Some([_, land]) = &world.scenery.land else { panic!("no land around {size:?}") };
        let (Geometry::Mesh(land), own) =
            (&land.geometry, scene.world.solids[0].shape.as_mesh().unwrap())
        else {
            panic!()
        };
        assert!(land.bounds.1.x > 50.0 * size[0]);

        let [land, own] = [land, own].map(|mesh| {
            Vec::from_iter(
                mesh.vertices.iter().map(|&it| nalgebra::Vector3::from(it).cast::<f64>()),
            )
        });
        let is_on_edge =
            |point: &&Vec3| point.x.abs() < 1e-5 * scale && (0.0..size[2]).contains(&point.z);
        let rim = Vec::from_iter(own.iter().filter(is_on_edge).filter(|it| it.y >= 0.0));
        let steps = land.iter().filter(is_on_edge).map(|point| {
            let nearest =
                rim.iter().min_by(|a, b| (a.z - point.z).abs().total_cmp(&(b.z - point.z).abs()));
            (nearest.unwrap().y - point.y).abs() / size[1]
        });
        let steps = Vec::from_iter(steps);
        assert!(
            steps.len() > 100 && steps.iter().sum::<f64>() < 0.01 * steps.len() as f64,
            "{size:?}: {steps:.3?}"
        );
    }
}

#[test]
fn a_figure_or_a_camera_under_the_land_gets_the_stage() {
    for (more, expected) in [
        ("", LAND),
        ("look.surroundings = 'stage'", STAGE),
        ("look.view = 'side'", STAGE),
        ("look.cut = 'z'", STAGE),
        ("look.environment = 'studio'", STAGE),
        ("camera = { position = [2, 0.1, 6], target = [2, 0.5, 1] }", STAGE),
    ] {
        assert_eq!(
            world_of(&valley("stream", [4.8, 1.5, 2.1], more)).scenery.surroundings,
            expected,
            "{more}"
        );
    }
}

#[test]
fn a_river_goes_on_beyond_the_tank_at_its_level() {
    const SIZE: [u32; 2] = [90, 60];
    let more = "camera = { position = [-0.2, 4, 0.9], target = [-0.2, 0.7, 0.8] }
        look = { quality = 'low', foam = 0 }
        inlet = [{ side = '-x', discharge = 0.1 }]
        materials.water = { color = '#ff0000', opacity = 0.001 }
        fluid = [{ box = { min = [0, 0.4, 0.52], max = [0.8, 0.76, 1.08] } }]";
    let scene = valley("stream", [4.8, 1.5, 2.1], more);
    with_studio(|studio| {
        let mut dry = scene.clone();
        dry.world.solids.clear();
        for renderer in RENDERERS {
            let mut water = snapshot(studio.context, &dry, 0.0, 0.0);
            water.solids = vec![scene.world.solids[0].shape.pose];
            studio.show(&scene, renderer, water);
            studio.canvas.draw(View::new(&scene, SIZE), Effort::Live).unwrap();
            let image = studio.canvas.read(SIZE).unwrap();
            let is_red = |point| {
                image[pixel_at(&scene, SIZE, point)]
                    .0
                    .map(i32::from)
                    .iter()
                    .zip([1, -1, -1])
                    .map(|(it, sign)| it * sign)
                    .sum::<i32>()
                    > 40
            };
            assert!(
                is_red([0.3, 0.76, 0.8]) && is_red([-0.3, 0.76, 0.8]),
                "{renderer:?}: the river ends"
            );
            assert!(
                !is_red([-0.3, 0.9, 0.1]) && !is_red([-0.3, 0.9, 1.5]),
                "{renderer:?}: it has left its bed"
            );
        }
    });
}

#[test]
fn under_the_sea_the_terrain_goes_on_and_falls_away() {
    let world = world_of(&valley("stream", [4.8, 1.5, 2.1], "look.surroundings = 'sea'"));
    let Some([_, bed]) = &world.scenery.land else { panic!("the terrain ends at the tank") };
    let Geometry::Mesh(bed) = &bed.geometry else { panic!() };
    let far_off = Vec::from_iter(bed.vertices.iter().filter(|[x, _, z]| x.hypot(*z) > 20.0));
    assert!(far_off.len() > 100 && far_off.iter().all(|[_, y, _]| *y < -5.0));
}

#[test]
fn the_sea_is_level_with_the_tanks_water_out_to_the_horizon() {
    const SIZE: [u32; 2] = [48, 96];
    let scene = Scene::parse(
        "tank.size = [1.6, 0.8, 0.8]
        camera = { position = [0.8, 0.8, 2], target = [0.8, 0.6, 0.4], fov = 45 }
        look = { surroundings = 'sea', quality = 'low' }
        fluid = [{ box = { min = [0, 0, 0], max = [1.6, 0.32, 0.8] } }]",
    )
    .unwrap();
    let view = View::new(&scene, SIZE);
    with_studio(|studio| {
        let raster = studio.light(&scene, RendererChoice::Screen, SIZE);
        let traced = studio.light(&scene, RendererChoice::Traced, SIZE);
        let depths =
            studio.canvas.read_channels(view, &[Pass::Depth], 0.0).unwrap().channels.remove(3).1;
        let horizon = pixel_at(&scene, SIZE, [0.8, 0.8, -1e6]).1;
        for (x, y) in (horizon + 1..SIZE[1]).flat_map(|y| [(2, y), (24, y)]) {
            let pixel = nalgebra::Vector2::new(x, y).cast().add_scalar(0.5);
            let point = view.point(pixel, depths[(x + SIZE[0] * y) as usize].into());
            assert!((point.y - 0.32).abs() < 0.012, "{point} at {x}, {y}");
            assert!(
                [&raster, &traced].iter().all(|it| it[(x, y)][2] > it[(x, y)][0]),
                "not blue at {x}, {y}"
            );
        }
        assert!(depths[(SIZE[0] * (horizon - 1)) as usize] == 1e10);

        // With no water in the tank there is still a picture.
        studio.show(
            &scene,
            RendererChoice::Traced,
            particles(studio.context, &scene, &[(Vec3::repeat(0.4), Vec3::zeros())]),
        );
        studio.canvas.draw(view, Effort::Live).unwrap();
        assert!(studio.canvas.read(SIZE).unwrap().pixels().all(|pixel| pixel.0 != [0; 3]));
    });
}
