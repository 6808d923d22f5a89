//! The cases, a file for each.

mod balls;
mod buoyancy;
mod cylinder;
mod draining;
mod faltinsen;
mod hard_sloshing;
mod lid;
mod martin_moyce;
mod puddle;
mod siphon;
mod sloshing;
mod spheric;
mod spinning_blob;
mod still_water;
mod viscous;
mod wall_pressure;

use super::case::Case;

pub const CASES: [Case; 18] = [
    still_water::FLAT,
    still_water::SLOPE,
    still_water::MERCURY,
    sloshing::CASE,
    hard_sloshing::CASE,
    wall_pressure::CASE,
    viscous::CASE,
    spinning_blob::CASE,
    puddle::CASE,
    buoyancy::CASE,
    balls::CASE,
    cylinder::CASE,
    draining::CASE,
    siphon::CASE,
    lid::CASE,
    martin_moyce::CASE,
    spheric::CASE,
    faltinsen::CASE,
];
