//! Grains, and liquids that are hot or have set.

use crate::compute::Queue;
use crate::launch::Float4;
use crate::picture::fixtures::{RENDERERS, Studio, after, snapshot, with_studio};
use crate::picture::{Effort, View};
use crate::scene::{RendererChoice, Scene, Style};

/// The red and the blue of the middle of a pool that is seen from above. Its particles all have this heat and wetness.
fn seen(
    studio: &mut Studio,
    renderer: RendererChoice,
    material: &str,
    style: Style,
    [heat, solid, wetness]: [f32; 3],
) -> [Vec<f32>; 2] {
    let mut scene = Scene::parse(&format!(
        "tank.size = [1.2, 0.6, 0.8]
        look = {{ environment = 'white', view = 'top', walls = 'none', quality = 'low', foam = 0, ripples = 0 }}
        fluid = [{{ material = '{material}', temperature = 80, box = {{ min = [0, 0, 0], max = [1.2, 0.32, 0.8] }} }}]"
    ))
    .unwrap();
    (scene.presentation.look.renderer, scene.presentation.look.style) = (renderer, style);
    let (mut pool, queue) =
        (snapshot(studio.context, &scene, 0.0, 0.0), Queue::new(studio.context).unwrap());
    pool.heats = Some(queue.upload(&vec![Float4([heat, 0.0, solid, 0.0]); pool.count]).unwrap());
    pool.wetness = Some(queue.upload(&vec![wetness; pool.count]).unwrap());
    studio.preparer.reset();
    studio.canvas.present(after(0, &mut studio.preparer, &scene, &mut pool)).unwrap();
    let view = View::new(&scene, [64, 48]);
    studio.canvas.draw(view, Effort::Light(1)).unwrap();
    let channels = studio.canvas.read_channels(view, &[], 0.0).unwrap().channels;
    [0, 2].map(|channel| {
        channels[channel]
            .1
            .chunks(64)
            .skip(16)
            .take(16)
            .flat_map(|row| &row[20..44])
            .copied()
            .collect()
    })
}

fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}

/// How much a pixel differs from the next, over the mean.
fn roughness(values: &[f32]) -> f32 {
    mean(&Vec::from_iter(values.array_windows().map(|[a, b]| (a - b).abs()))) / mean(values)
}

#[test]
fn sand_is_grainy_and_darker_when_it_is_wet() {
    with_studio(|studio| {
        for renderer in RENDERERS {
            let [[milk, _], [dry, _], [wet, _]] = [("milk", 0.0), ("sand", 0.0), ("sand", 1.0)]
                .map(|(material, wetness)| {
                    seen(studio, renderer, material, Style::Surface, [0.0, 0.0, wetness])
                });
            assert!(
                roughness(&dry) > 0.03 && roughness(&milk) < 0.01,
                "{renderer:?}: {}, {}",
                roughness(&dry),
                roughness(&milk)
            );
            assert!((0.4..0.6).contains(&(mean(&wet) / mean(&dry))), "{renderer:?}");
        }
    });
}

#[test]
fn lava_glows_red_and_crusts_and_goes_dark() {
    with_studio(|studio| {
        for renderer in RENDERERS {
            let [molten, crusted, cold] =
                [[1130.0, 0.0, 0.0], [1060.0, 0.8, 0.0], [200.0, 1.0, 0.0]]
                    .map(|state| seen(studio, renderer, "lava", Style::Surface, state));
            let reds = [&molten, &crusted, &cold].map(|it| mean(&it[0]));
            assert!(
                reds[0] > 2.0 * reds[1] && reds[1] > 2.0 * reds[2] && reds[2] < 0.1,
                "{renderer:?}: {reds:?}"
            );
            assert!(reds[0] > 8.0 * mean(&molten[1]), "{renderer:?}");
            assert!(roughness(&crusted[0]) > roughness(&molten[0]), "{renderer:?}");
        }
    });
}

#[test]
fn the_temperature_can_be_shown_in_false_colour() {
    with_studio(|studio| {
        let [cool, warm] = [0.0, 55.0].map(|heat| {
            mean(
                &seen(
                    studio,
                    RendererChoice::Screen,
                    "water",
                    Style::Temperature,
                    [heat, 0.0, 0.0],
                )[0],
            )
        });
        assert!(warm > cool + 0.2, "{cool}, {warm}");
    });
}
