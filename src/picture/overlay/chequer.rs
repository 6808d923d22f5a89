//! Shows a picture that has alpha in the window, on a chequerboard.

use anyhow::Result;

use crate::picture::gl::{Draw, Gl, Slot, Target, programs};

programs! {
    chequer: "gl/screen" "overlay/chequer";
}

/// The picture begins `lift` rows above the window's foot.
pub fn show(gl: &Gl, shaders: &Shaders, picture: &Target, size: [u32; 2], lift: u32) -> Result<()> {
    gl.bind_window([size[0], size[1] + lift]);
    Slot::Picture.bind(gl, &picture.textures[0]);
    let parameters = [size[0], size[1], lift, 0].map(|it| it as f32);
    shaders.chequer.draw(Draw { parameters, ..Draw::default() })
}
