//! SPH against brute force and against a plain reference.

mod neighbours;
mod reference;

use super::SavedSph;
use crate::compute::Context;
use crate::launch::Float4;
use crate::scene::{Method, Vec3};
use crate::sim::configuration::Tuning;
use crate::sim::particles::ParticleState;
use crate::sim::tests::{G, context, scene_for};
use crate::sim::{Code, Simulation};
