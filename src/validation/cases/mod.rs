//! The cases, a file for each.

mod balls;
mod bingham;
mod bottle;
mod braking;
mod bubbles;
mod buoyancy;
mod cavity;
mod columns;
mod cylinder;
mod dingemans;
mod draining;
mod faltinsen;
mod gas_law;
mod hard_sloshing;
mod heap;
mod hourglass;
mod hysing;
mod janosi;
mod jump;
mod kramer;
mod lid;
mod martin_moyce;
mod puddle;
mod siphon;
mod sloshing;
mod slump;
mod spheric;
mod spinning_blob;
mod stefan;
mod still_water;
mod sundsdal;
mod synolakis;
mod viscous;
mod wall_pressure;
mod waves;
mod weir;

use super::case::Case;

pub const CASES: [Case; 42] = [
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
    gas_law::CASE,
    hysing::IN_2D,
    hysing::IN_3D,
    bubbles::CAP,
    bubbles::LONG,
    bubbles::KEPT,
    bottle::CASE,
    braking::CASE,
    weir::CASE,
    jump::CASE,
    waves::CASE,
    kramer::CASE,
    janosi::CASE,
    sundsdal::CASE,
    bingham::CASE,
    slump::PLANE,
    slump::ROUND,
    heap::CASE,
    hourglass::CASE,
    cavity::CASE,
    stefan::CASE,
    martin_moyce::CASE,
    spheric::CASE,
    faltinsen::CASE,
    dingemans::CASE,
    synolakis::CASE,
    columns::CASE,
];
