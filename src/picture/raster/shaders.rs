//! The program of each pass, and the files in `shaders/picture` that it is made of.

use crate::picture::gl::programs;

programs! {
    sky: "gl/screen" "raster/sky";
    shadow: "raster/shadow" "raster/mesh";
    photons: "gl/screen" "raster/light" "raster/photons";
    caustics: "raster/light" "raster/caustics";
    solid: "raster/light" "raster/mesh" "raster/solid";
    ground: "raster/light" "raster/mesh" "raster/ground" "raster/solid";
    back: "raster/mesh" "raster/back";
    spheres: "raster/light" "raster/sprite" "raster/spheres";
    depth: "raster/sprite" "raster/depth";
    smooth: "gl/screen" "raster/smooth";
    foam: "raster/light" "raster/foam";
    compose: "gl/screen" "raster/tone_map" "raster/light" "raster/backdrop" "raster/compose";
    glass: "raster/tone_map" "raster/light" "raster/mesh" "raster/glass";
    edges: "raster/edges";
    resolve: "gl/screen" "raster/resolve";
}
