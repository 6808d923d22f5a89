//! The user's own surroundings: an equirectangular `.hdr` or `.exr`, with its sun taken out of it.

use std::f64::consts::{PI, TAU};
use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::{ImageReader, Limits, Rgb32FImage};

use super::layout::SKY_WIDTH;
use crate::files::input::{self, MEGABYTE};
use crate::launch::Float4;
use crate::scene::Vec3;

const MOST_BYTES: u64 = 2500 * MEGABYTE;
/// The sun is whatever lies within this many radians of the brightest texel, and is brighter than
/// `SUN_CONTRAST`.
const SUN_REACH: f64 = 0.12;
const SUN_CONTRAST: f64 = 10.0;
/// The radiance of a white floor under the built-in day. Files come in any unit, and are scaled to it.
const USUAL_LIGHT: f64 = 1.6;

pub struct Panorama {
    /// Row after row, from the zenith down.
    texels: Vec<Vec3>,
    /// The radiance of a white diffuse surface that faces the sun.
    pub sun_color: Vec3,
    sun: Vec3,
}

/// As `panorama_direction` in the kernels, with the solid angle of the texel.
fn direction(index: usize) -> (Vec3, f64) {
    let step = TAU / SKY_WIDTH as f64;
    let [azimuth, polar] =
        [index % SKY_WIDTH, index / SKY_WIDTH].map(|at| step * (at as f64 + 0.5));
    let ((sin_a, cos_a), (sin_p, cos_p)) = ((azimuth - PI).sin_cos(), polar.sin_cos());
    (Vec3::new(sin_a * sin_p, cos_p, -cos_a * sin_p), step * step * sin_p)
}

/// A file is read once, so a panorama is only equal to itself.
impl PartialEq for Panorama {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Panorama {
    pub fn open(path: &Path) -> Result<Self> {
        let bytes = input::read_bytes(path, "environment", MOST_BYTES)?;
        let decode = || {
            let (mut reader, mut limits) =
                (ImageReader::new(Cursor::new(bytes)).with_guessed_format()?, Limits::default());
            limits.max_alloc = Some(MOST_BYTES);
            reader.limits(limits);
            Self::of(&reader.decode()?.into_rgb32f())
        };
        decode().with_context(|| format!("can't read the environment {}", path.display()))
    }

    pub fn of(image: &Rgb32FImage) -> Result<Self> {
        let (width, height) = image.dimensions();
        ensure!(
            height > 0 && (1.8..=2.2).contains(&(f64::from(width) / f64::from(height))),
            "it is {width}x{height}, and a panorama is twice as wide as it is high"
        );
        // The mean of the pixels in each texel, or of a smaller picture the nearest.
        let span = |at: usize, pixels: u32, texels: usize| {
            let first = at * pixels as usize / texels;
            first as u32..((at + 1) * pixels as usize / texels).max(first + 1) as u32
        };
        let texel = |index: usize| {
            let rows = span(index / SKY_WIDTH, height, SKY_WIDTH / 2);
            let columns = span(index % SKY_WIDTH, width, SKY_WIDTH);
            let count = (rows.len() * columns.len()) as f64;
            let pixels = rows.flat_map(|y| columns.clone().map(move |x| image.get_pixel(x, y).0));
            // A sun that overflowed a half is infinite.
            let finite = |it: f32| if it > 0.0 { f64::from(it.min(1e7)) } else { 0.0 };
            pixels.map(|pixel| Vec3::from(pixel.map(finite))).sum::<Vec3>() / count
        };
        let mut texels = Vec::from_iter((0..SKY_WIDTH * SKY_WIDTH / 2).map(texel));
        let directions = Vec::from_iter((0..texels.len()).map(direction));

        let on_floor = texels.iter().zip(&directions);
        let light =
            on_floor.map(|(it, (d, angle))| it.mean() * d.y.max(0.0) * angle).sum::<f64>() / PI;
        ensure!(light > 0.0, "its upper half is black, so it lights nothing");
        texels.iter_mut().for_each(|texel| *texel *= USUAL_LIGHT / light);

        let above = 0..texels.len() / 2;
        let brightest = above.max_by(|&a, &b| texels[a].sum().total_cmp(&texels[b].sum()));
        let peak = directions[brightest.unwrap_or(0)].0;
        let (mut sun_color, mut sun) = (Vec3::zeros(), 1e-9 * peak);
        for (texel, (d, angle)) in texels.iter_mut().zip(directions) {
            if d.dot(&peak) > SUN_REACH.cos() && texel.max() > SUN_CONTRAST {
                let taken = *texel * (1.0 - SUN_CONTRAST / texel.max());
                *texel -= taken;
                sun_color += taken * angle / PI;
                sun += d * taken.sum() * angle;
            }
        }
        Ok(Self { texels, sun_color, sun: sun.normalize() })
    }

    pub fn sun_elevation(&self) -> f64 {
        self.sun.y.asin().to_degrees()
    }

    /// Its texels, turned so that the sun has this bearing, in degrees.
    pub fn turned(&self, azimuth: f64) -> Vec<Float4> {
        let turn = (azimuth.to_radians() - self.sun.x.atan2(self.sun.z)) / TAU;
        let columns = (turn.rem_euclid(1.0) * SKY_WIDTH as f64).round() as usize % SKY_WIDTH;
        let rows = self.texels.chunks(SKY_WIDTH);
        rows.flat_map(|row| row[columns..].iter().chain(&row[..columns]).map(|&it| it.into()))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::bearing;
    use crate::scene::tests::{damaged, seeded};

    #[test]
    fn a_panoramas_sun_is_found_and_none_of_its_light_is_lost() {
        let sun = bearing(40.0, 30.0);
        let image = Rgb32FImage::from_fn(1024, 512, |x, y| {
            let [across, down] = [x, y].map(|at| 360.0 * (f64::from(at) + 0.5) / 1024.0);
            let is_sun = bearing(360.0 - across, 90.0 - down).angle(&sun) < 0.03;
            image::Rgb(if is_sun { [9000.0; 3] } else { [3.0; 3] })
        });
        let panorama = Panorama::of(&image).unwrap();
        assert!((panorama.sun_elevation() - 30.0).abs() < 0.2);
        let turned = panorama.turned(-90.0);
        let ratio = panorama.sun_color.x / f64::from(turned[0].0[0]);
        assert!((ratio / (3000.0 * 0.03 * 0.03) - 1.0).abs() < 0.05, "{ratio}");
        // What is left of the sun is now towards −x, a quarter of the way across.
        let brightest =
            (0..turned.len()).max_by(|&a, &b| turned[a].0[0].total_cmp(&turned[b].0[0]));
        let column = (brightest.unwrap() % 2048) as f64;
        assert!((column / 2048.0 - 0.25).abs() < 0.03 / PI, "{column}");

        for (image, cause) in
            [(Rgb32FImage::new(64, 32), "black"), (Rgb32FImage::new(9, 9), "twice")]
        {
            assert!(Panorama::of(&image).err().unwrap().to_string().contains(cause));
        }
    }

    #[test]
    fn an_hdr_lights_as_an_exr_does_and_a_damaged_one_is_sound_or_refused() {
        let folder = tempfile::tempdir().unwrap();
        let image =
            Rgb32FImage::from_fn(16, 8, |x, y| image::Rgb([1.0 + x as f32, 8.0, 9.0 - y as f32]));
        let [hdr, exr] = ["a.hdr", "a.exr"].map(|name| folder.path().join(name));
        let [one, other] = [&hdr, &exr].map(|path| {
            image.save(path).unwrap();
            Panorama::open(path).unwrap().turned(0.0)
        });
        assert!(
            one.iter().zip(other).all(|(a, b)| (a.xyz() - b.xyz()).norm() < 0.01 * b.xyz().norm())
        );

        let file = damaged(std::fs::read(&hdr).unwrap());
        proptest::proptest!(seeded(12), |(bytes in file)| {
            std::fs::write(&hdr, bytes).unwrap();
            match Panorama::open(&hdr) {
                Ok(panorama) => assert!(panorama.turned(0.0).iter().all(|it| it.xyz().norm().is_finite())),
                Err(error) => assert!(error.to_string().contains("a.hdr"), "{error}"),
            }
        });
    }
}
