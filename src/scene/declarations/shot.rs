//! The parameters of the shot.

use super::described;
use crate::scene::parameter::field;
use crate::scene::{Described, PASSES, Parameter, Shot, ShotFormat};

impl Parameter<Shot> {
    const fn time(self, default: f64) -> Self {
        self.number(default, "s").limits(0.0, 1e6).slider(0.0, 30.0).fixed()
    }

    const fn pixels(self, default: f64) -> Self {
        self.number(default, "px").limits(1.0, 16384.0).slider(64.0, 3840.0).fixed()
    }
}

const SHOT: &[Parameter<Shot>] = &[
    Parameter::new("start", "Start", field!(Shot.start))
        .time(0.0)
        .help("The simulated time of the first frame. What comes before it is simulated, and not drawn."),
    Parameter::new("end", "End", field!(Shot.end))
        .time(Shot::USUAL_LENGTH)
        .optional()
        .help("The simulated time of the last frame. Left out: it is 5 s after the first."),
    Parameter::new("fps", "Frame rate", field!(Shot.fps))
        .number(60.0, "fps")
        .limits(0.01, 1e4)
        .slider(1.0, 120.0)
        .fixed()
        .help("The frames for each second of playback."),
    Parameter::new("width", "Width", field!(Shot.width))
        .pixels(1280.0)
        .help("The width of a frame."),
    Parameter::new("height", "Height", field!(Shot.height))
        .pixels(720.0)
        .help("The height of a frame."),
    Parameter::new("samples", "Samples", field!(Shot.samples))
        .number(32.0, "")
        .optional()
        .limits(1.0, 65536.0)
        .log_slider(1.0, 1024.0)
        .fixed()
        .help("Ray traces each pixel this often, on any device. Left out: a fast GPU traces it 32 times, and any other device draws in screen space."),
    Parameter::new("particles", "Particles", field!(Shot.particles))
        .number(5e5, "")
        .optional()
        .limits(100.0, 4e9)
        .log_slider(1e4, 2e7)
        .fixed()
        .help("The number of particles in a render, which can be more than the window plays. Left out: a render has the scene's spacing."),
    Parameter::new("format", "Format", field!(Shot.format))
        .choice(ShotFormat::NAMES)
        .help("What the window renders: a video, a folder of frames, or a still of the last moment. Auto is exr if there are passes, mov if there is alpha, and otherwise mp4."),
    Parameter::new("passes", "Passes", field!(Shot.passes))
        .flags(&PASSES)
        .help("What EXR frames carry besides the light."),
];

described! {
    Shot by SHOT, from Self {
        start: 0.0,
        end: None,
        fps: 0.0,
        width: 0,
        height: 0,
        samples: None,
        particles: None,
        format: ShotFormat::Auto,
        passes: [false; 4],
    };
}
