//! Streams, sheets, drops and shadows: what is as fine as a particle or a pixel.

use crate::picture::fixtures::{
    RENDERERS, SPACING, Studio, after, noise, particles, pixel_at, snapshot, with_studio,
};
use crate::picture::{Effort, View, Whitewater};
use crate::scene::{RendererChoice, Scene, Vec3};

const SIZE: [u32; 2] = [160, 160];

/// Black paint against a transparent background, so that alpha shows its shape.
fn silhouettes(size: f64, more: &str) -> Scene {
    let text = format!(
        "tank.size = [{size}, {size}, {size}]
        look = {{ environment = 'white', transparent = true, floor = 'none', walls = 'none', quality = 'medium', foam = 0 }}
        camera = {{ position = [0.8, 0.8, 8.8], target = [0.8, 0.8, 0.8], fov = 11 }}
        materials.water = {{ color = '#000000', opacity = 0.0001 }}
        {more}"
    );
    Scene::parse(&text).unwrap()
}

fn alpha(
    studio: &mut Studio,
    scene: &Scene,
    renderer: RendererChoice,
    drops: &[(Vec3, Vec3)],
) -> Vec<f32> {
    studio.show(scene, renderer, particles(studio.context, scene, drops));
    let view = View::new(scene, SIZE);
    studio.canvas.draw(view, Effort::Light(1)).unwrap();
    studio.canvas.read_channels(view, &[], 0.0).unwrap().channels.remove(3).1
}

#[test]
fn a_stream_that_has_sped_up_has_no_ribs_and_reaches_into_its_nozzle() {
    let scene =
        silhouettes(1.6, "emitter = [{ position = [0.8, 1.45, 0.8], diameter = 0.12, speed = 1 }]");
    // Its layers leave at 1 m/s, and draw apart as they speed up to 3.
    let layers = (0..)
        .map(|layer| SPACING * (f64::from(layer) + 0.9))
        .map(|time| (1.45 - time - 1.6 * time * time, 1.0 + 3.2 * time));
    let layer = |(y, speed): (f64, f64)| {
        let across = move |at: i32| SPACING * f64::from(at - 1) / speed.sqrt();
        (0..9).map(move |at| {
            (Vec3::new(0.8 + across(at % 3), y, 0.8 + across(at / 3)), -Vec3::y() * speed)
        })
    };
    let stream = Vec::from_iter(layers.take_while(|(y, _)| *y > 0.05).flat_map(layer));
    with_studio(|studio| {
        for renderer in RENDERERS {
            let alpha = alpha(studio, &scene, renderer, &stream);
            let widths = Vec::from_iter(alpha.chunks(160).map(|row| row.iter().sum::<f32>()));
            let [top, from, to] =
                [1.5, 0.8, 0.3].map(|y| pixel_at(&scene, SIZE, [0.8, y, 0.8]).1 as usize);
            assert!(
                widths[top..from].iter().all(|width| *width > 6.0),
                "{renderer:?}: {:?}",
                &widths[top..from]
            );
            let (least, most) = widths[from..to]
                .iter()
                .fold((f32::MAX, 0_f32), |(a, b), &it| (a.min(it), b.max(it)));
            assert!(least > 0.75 * most, "{renderer:?}: it is from {least} to {most} pixels wide");
        }
    });
}

#[test]
fn a_sheet_of_a_quarter_of_a_particle_in_thickness_is_whole() {
    let scene = silhouettes(1.6, "");
    let place = |id: usize| {
        (Vec3::new((id % 15) as f64, (id / 15) as f64, 0.0)
            + noise(id, 0).component_mul(&Vec3::new(0.5, 0.5, 0.1)))
            * 2.0
            * SPACING
    };
    let sheet =
        Vec::from_iter((0..225).map(|id| (place(id) + Vec3::new(0.24, 0.24, 0.8), Vec3::zeros())));
    with_studio(|studio| {
        for renderer in RENDERERS {
            let alpha = alpha(studio, &scene, renderer, &sheet);
            let cover =
                alpha.chunks(160).skip(40).take(80).flat_map(|row| &row[40..120]).sum::<f32>()
                    / 6400.0;
            assert!(cover > 0.97, "{renderer:?}: it covers {cover}");
        }
    });
}

#[test]
fn a_drop_is_no_larger_in_a_large_tank_than_in_a_small_one() {
    let drop = Vec::from_iter((0..9).map(|id| {
        (Vec3::new(0.2 + 0.15 * id as f64, 0.8, 0.8) + 0.04 * noise(id, 0), Vec3::zeros())
    }));
    with_studio(|studio| {
        let [small, large] = [1.6, 12.0].map(|size| {
            alpha(studio, &silhouettes(size, ""), RendererChoice::Traced, &drop).iter().sum::<f32>()
        });
        assert!(
            small > 5.0 && large > 0.5 && large < small,
            "they cover {small} pixels, and then {large}"
        );
    });
}

#[test]
fn the_first_sample_has_no_dither_in_its_shadows() {
    let scene = Scene::parse(
        "tank.size = [1.6, 0.8, 1.6]
        look = { environment = 'studio', view = 'top', walls = 'none', floor = 'plain', quality = 'medium', sun_elevation = 40 }
        solid = [{ sphere = { center = [0.35, 0.6, 0.5], radius = 0.18 } }, { box = { min = [1.45, 0, 0], max = [1.6, 0.5, 1.6] } }]",
    )
    .unwrap();
    with_studio(|studio| {
        let light = studio.light(&scene, RendererChoice::Traced, SIZE);
        // The ball's soft shadow, and the ambient occlusion beside the wall.
        let [(left, top), (right, bottom)] =
            [[0.6, 0.0, 0.5], [1.4, 0.0, 1.3]].map(|point| pixel_at(&scene, SIZE, point));
        let rows = Vec::from_iter(
            (top..bottom).map(|y| Vec::from_iter((left..right).map(|x| light[(x, y)][1]))),
        );
        let (least, most) =
            rows.iter().flatten().fold((f32::MAX, 0_f32), |(a, b), &it| (a.min(it), b.max(it)));
        // Dither is a pixel that is brighter than both of its neighbours, or darker.
        let spikes = rows.iter().flat_map(|row| {
            row.windows(3).map(|it| (it[1] - it[0].max(it[2])).max(it[0].min(it[2]) - it[1]))
        });
        let worst = spikes.fold(0.0, f32::max);
        assert!(
            least < 0.5 * most && worst < 0.04 * most,
            "a spike of {worst}, between {least} and {most}"
        );
    });
}

#[test]
fn bubbles_show_through_a_glass() {
    let mut scene = Scene::parse(
        "tank.size = [0.8, 0.8, 0.8]
        look = { environment = 'studio', view = 'side', walls = 'none', quality = 'low', clarity = 10 }
        fluid = [{ box = { min = [0, 0, 0], max = [0.8, 0.6, 0.48] } }]
        solid = [{ box = { min = [0, 0, 0.48], max = [0.8, 0.8, 0.56] }, glass = 1, color = '#ffffff' }]",
    )
    .unwrap();
    scene.presentation.look.renderer = RendererChoice::Traced;
    with_studio(|studio| {
        let mut water = snapshot(studio.context, &scene, 0.0, 0.0);
        let bubble = [[0.4, 0.3, 0.36, 1.0], [0.0, 0.0, 0.0, 9.0]];
        let [without, with] = [0, 1].map(|count| {
            studio.preparer.set_whitewater(Some(&Whitewater::of(vec![bubble; count]))).unwrap();
            studio.canvas.present(after(0, &mut studio.preparer, &scene, &mut water)).unwrap();
            studio.canvas.draw(View::new(&scene, [400, 400]), Effort::Live).unwrap();
            i32::from(
                studio.canvas.read([400, 400]).unwrap()
                    [pixel_at(&scene, [400, 400], [0.4, 0.3, 0.36])][0],
            )
        });
        assert!(with > without + 20, "{with} against {without}");
    });
}
