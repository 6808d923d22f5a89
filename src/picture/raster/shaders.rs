//! The program of each of the liquid's passes, and the files in `shaders/picture` that it is made of.

use crate::picture::gl::programs;

programs! {
    photons: "gl/screen" "raster/light" "raster/photons";
    mixed_photons: "gl/screen" "raster/mixture" "raster/light" "raster/photons";
    caustics: "raster/light" "raster/caustics";
    spheres: "raster/light" "raster/sprite" "raster/spheres";
    map: "raster/light" "raster/map";
    depth: "raster/sprite" "raster/depth";
    smooth: "gl/screen" "raster/smooth";
    open_water: "raster/open_water";
    foam: "raster/light" "raster/foam";
    classify: "gl/screen" "raster/light" "raster/compose" "raster/classify";
    background: "gl/screen" "raster/light" "raster/backdrop" "raster/compose" "raster/background";
    opaque: "gl/screen" "raster/light" "raster/compose" "raster/opaque";
    liquid: "gl/screen" "raster/light" "raster/backdrop" "raster/compose" "raster/normals"
        "raster/refraction" "raster/liquid";
    mixed_liquid: "gl/screen" "raster/mixture" "raster/light" "raster/backdrop" "raster/compose"
        "raster/normals" "raster/refraction" "raster/liquid";
    layered_liquid: "gl/screen" "raster/mixture" "raster/layers" "raster/light" "raster/backdrop"
        "raster/compose" "raster/normals" "raster/refraction" "raster/liquid";
    resolve: "gl/screen" "raster/resolve";
}
