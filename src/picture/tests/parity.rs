//! The two renderers against each other.

use image::imageops::{FilterType, resize};

use crate::picture::fixtures::{RENDERERS, difference, with_studio};
use crate::picture::{Effort, View};
use crate::scene::{BUILT_IN, Quality, Scene};
use crate::sim::{Simulation, spacing_for};

/// The most that one scene may differ by, and all of them on average, in levels of 255. Terrain differs most,
/// since `low` quality simplifies it.
const MOST_DIFFERENCE: [f64; 2] = [15.0, 7.5];

#[test]
fn every_built_in_scene_looks_the_same_in_both_at_the_size_of_its_thumbnail() {
    with_studio(|studio| {
        let differences = BUILT_IN.iter().map(|built_in| {
            let mut scene = Scene::parse(built_in.text).unwrap();
            scene.presentation.look.quality = Quality::Low;
            scene.solver.spacing = Some(spacing_for(&scene, 6000));
            let mut simulation = Simulation::new(studio.context, &scene).unwrap();
            // Time enough for a fall through the tank.
            simulation.advance((scene.world.tank.size.y / 9.81).sqrt()).unwrap();
            let [raster, traced] = RENDERERS.map(|renderer| {
                let (time, view) = (simulation.time(), View::new(&scene, [320, 180]));
                scene.presentation.look.renderer = renderer;
                studio.preparer.reset();
                let picture =
                    studio.preparer.picture_of(&mut simulation, scene.at(time), time).unwrap();
                studio.canvas.present(picture).unwrap();
                studio.canvas.draw(view, Effort::Live).unwrap();
                // The panel scales its thumbnails to this size.
                resize(&studio.canvas.read(view.size).unwrap(), 208, 117, FilterType::Triangle)
            });
            assert!(raster != traced);
            (built_in.name, difference(&raster, &traced).0)
        });
        let differences = Vec::from_iter(differences);
        println!("{differences:.1?}");
        let all = differences.iter().map(|(_, difference)| *difference);
        let (worst, mean) =
            (all.clone().fold(0.0, f64::max), all.sum::<f64>() / BUILT_IN.len() as f64);
        assert!(worst < MOST_DIFFERENCE[0] && mean < MOST_DIFFERENCE[1], "{differences:.1?}");
    });
}
