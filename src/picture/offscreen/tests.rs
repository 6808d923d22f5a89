//! The library's way to draw, as another program calls it.

use crate::app::{self, Output, RenderOptions};
use crate::compute::Context;
use crate::display::{self, GlOptions, Headless, Target};
use crate::picture::fixtures::{POOL, take_turn};
use crate::picture::{Error, Offscreen};
use crate::results::Start;
use crate::scene::Scene;
use crate::sim::{Code, Simulation};

#[test]
fn the_library_draws_what_the_render_command_saves() {
    const FRAME: f64 = 1.0 / 32.0;
    let (_turn, folder, size) = (take_turn(), tempfile::tempdir().unwrap(), [64, 36]);
    let [source, saved] = ["pool.toml", "pool.png"].map(|name| folder.path().join(name));
    let pictures = ["screen", "traced"].map(|renderer| {
        let text = POOL.replace("screen", renderer).replace("medium", "low");
        std::fs::write(&source, format!("spacing = 0.06\n{text}")).unwrap();
        let options = RenderOptions {
            lead: 0.0,
            opened: Start::open(&source, &[]).unwrap(),
            code: Code::default(),
            device: None,
            gl: GlOptions::default(),
            size,
            seconds: 8.0 * FRAME,
            fps: FRAME.recip(),
            samples: Some(2),
            passes: None,
            output: Output::Image(saved.clone()),
        };
        app::render(options, |_, _| true).unwrap().1.unwrap();

        let headless = Headless::new().unwrap();
        let interop = display::share(Target::Headless, &GlOptions::default(), None).unwrap();
        let scene = Scene::load(&source).unwrap();
        let mut simulation = Simulation::new(interop.context(), &scene).unwrap();
        let mut offscreen = Offscreen::new(headless.gl(), &interop).unwrap();
        offscreen.set_samples(2).unwrap();
        for _ in 0..8 {
            offscreen.skip(&mut simulation).unwrap();
            simulation.advance(FRAME).unwrap();
        }
        let pixels = offscreen.draw(&mut simulation, size).unwrap();
        assert!(pixels == *image::open(&saved).unwrap().into_rgb8(), "{renderer} differs");
        let is_post = |[red, green, blue]: &[u8; 3]| *red > green.max(blue).saturating_add(40);
        assert!(pixels.as_chunks().0.iter().any(is_post), "{renderer} shows no red post");
        pixels
    });
    assert!(pictures[0] != pictures[1]);
}

#[test]
fn the_library_refuses_a_bad_call_and_goes_on() {
    let (_turn, headless) = (take_turn(), Headless::new().unwrap());
    let interop = display::share(Target::Headless, &GlOptions::default(), None).unwrap();
    let scene = Scene::parse(&format!("spacing = 0.06\n{POOL}")).unwrap();
    let other_context = Context::new(interop.context().device()).unwrap();
    let [mut own, mut other] =
        [interop.context(), &other_context].map(|it| Simulation::new(it, &scene).unwrap());
    let mut offscreen = Offscreen::new(headless.gl(), &interop).unwrap();
    for (error, cause) in [
        (offscreen.set_samples(0).unwrap_err(), "one sample"),
        (offscreen.draw(&mut own, [0, 8]).unwrap_err(), "0x8"),
        (offscreen.draw(&mut own, [1 << 20, 8]).unwrap_err(), "too large"),
        (offscreen.draw(&mut other, [8, 8]).unwrap_err(), "context"),
    ] {
        assert!(matches!(&error, Error::BadCall(message) if message.contains(cause)), "{error}");
    }
    assert_eq!(offscreen.draw(&mut own, [7, 5]).unwrap().len(), 3 * 7 * 5);
}
