//! The styles that show a flood's maps.

use crate::picture::View;
use crate::picture::fixtures::{Studio, pixel_at, with_studio};
use crate::scene::{Scene, Style};
use crate::sim::Simulation;

/// A pond runs out through an open side. Behind a wall the floor stays dry.
const POND: &str = "spacing = 0.05
    tank = { size = [3, 0.8, 1], open = ['+x'] }
    fluid = [{ box = { min = [0, 0, 0], max = [1, 0.5, 0.5] } }]
    solid = [{ box = { min = [-1, 0, 0.5], max = [4, 0.8, 0.7] } }]
    look = { view = 'top', walls = 'none', style = 'depth-map' }";

/// The value that the legend gives the colour at each place, if it has that colour, and the legend's title.
fn read<const N: usize>(
    studio: &mut Studio,
    simulation: &mut Simulation,
    style: Style,
    places: [[f64; 2]; N],
) -> ([Option<f64>; N], String) {
    const SIZE: [u32; 2] = [320, 180];
    let (mut scene, time) = (simulation.scene().clone(), simulation.time());
    scene.presentation.look.style = style;
    let picture = studio.preparer.picture_of(simulation, scene.clone(), time).unwrap();
    let legend = picture.frame.legend().unwrap();
    studio.canvas.present(picture).unwrap();
    let image = studio.canvas.capture(View::new(&scene, SIZE)).unwrap().into_rgb8();
    let value = |[x, z]: [f64; 2]| {
        let (column, row) = pixel_at(&scene, SIZE, [x, 0.0, z]);
        let seen = image.get_pixel(column, row).0;
        let gap =
            |color: &[u8; 4]| (0..3).map(|it| u32::from(color[it].abs_diff(seen[it]))).sum::<u32>();
        let (step, color) = legend.colors.iter().enumerate().min_by_key(|(_, color)| gap(color))?;
        let [low, high] = legend.range;
        (gap(color) < 6).then(|| low + (high - low) * step as f64 / legend.colors.len() as f64)
    };
    (places.map(value), legend.title)
}

#[test]
fn a_map_has_the_legends_colour_for_what_the_water_did_and_says_since_when() {
    with_studio(|studio| {
        let mut simulation = Simulation::new(studio.context, &Scene::parse(POND).unwrap()).unwrap();
        simulation.advance(3.0).unwrap();
        let places = [[0.15, 0.25], [2.45, 0.25], [1.55, 0.85]];
        let is_near = |seen: Option<f64>, expected: f64, error: f64| {
            assert!(
                seen.is_some_and(|it| (it - expected).abs() < error),
                "{seen:?}, not {expected}"
            )
        };
        let ([pond, _, dry], title) = read(studio, &mut simulation, Style::DepthMap, places);
        is_near(pond, 0.5, 0.02);
        assert_eq!((dry, title.as_str()), (None, "Greatest depth, m"));

        let maps = simulation.maps().unwrap().unwrap();
        let channel = maps.peaks[2 * maps.size[0] + 24].unwrap();
        assert!(channel.speed > 2.0 && channel.arrival > 0.3, "{channel:?}");
        for (style, expected) in [
            (Style::LevelMap, channel.level),
            (Style::SpeedMap, channel.speed),
            (Style::ArrivalMap, channel.arrival),
        ] {
            is_near(read(studio, &mut simulation, style, places).0[1], expected, 0.05 * expected);
        }

        simulation.mark().unwrap();
        simulation.advance(0.5).unwrap();
        simulation.rewind().unwrap();
        let ([pond, ..], title) = read(studio, &mut simulation, Style::DepthMap, places);
        assert!(pond.is_some_and(|depth| depth < 0.15), "{pond:?}");
        assert_eq!(title, "Greatest depth, m, from 3.0 s");
    });
}
