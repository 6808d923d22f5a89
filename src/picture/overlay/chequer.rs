//! Shows a picture that has alpha in the window, on a chequerboard.

use anyhow::Result;

use crate::picture::gl::{Draw, Gl, Slot, Target, programs};

programs! {
    chequer: "gl/screen" "overlay/chequer";
}

pub fn show(gl: &Gl, shaders: &Shaders, picture: &Target, size: [u32; 2]) -> Result<()> {
    gl.bind_window(size);
    Slot::Picture.bind(gl, &picture.textures[0]);
    shaders
        .chequer
        .draw(Draw { parameters: [size[0] as f32, size[1] as f32, 0.0, 0.0], ..Draw::default() })
}
