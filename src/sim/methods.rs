//! The implementation of each method that a scene can name.

use super::flip::Flip;
use super::solver::Method;
use super::sph::Sph;
use crate::scene;

pub fn of(method: scene::Method) -> &'static dyn Method {
    match method {
        scene::Method::Flip => &Flip,
        scene::Method::Dfsph => &Sph::DFSPH,
        scene::Method::Wcsph => &Sph::WCSPH,
    }
}
