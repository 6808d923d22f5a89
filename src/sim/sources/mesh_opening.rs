//! The opening of a nozzle that is a mesh.

use std::collections::BTreeMap;

use crate::scene::{Emitter, Vec3};

/// The silhouette's samples along a spacing.
const SAMPLES: f64 = 4.0;

/// In spacings, and along the tank's axes.
pub struct MeshOpening {
    /// The middle of the sites, from the emitter's position.
    pub centre: Vec3,
    /// A place on the mesh's front for each square spacing of its silhouette, from the centre.
    pub sites: Vec<Vec3>,
    pub area: f64,
}

impl MeshOpening {
    pub fn of(emitter: &Emitter, spacing: f64) -> Option<Self> {
        let silhouette = emitter.silhouette(spacing / SAMPLES)?;
        // The samples in each square of a lattice: their number, and the sum of their places.
        let mut squares = BTreeMap::<[i64; 2], (f64, Vec3)>::new();
        for point in silhouette.points().map(|point| point / spacing) {
            let (count, sum) =
                squares.entry([point.z, point.x].map(|it| it.floor() as i64)).or_default();
            (*count, *sum) = (*count + 1.0, *sum + point);
        }
        let (area, samples) =
            (silhouette.area() / spacing.powi(2), squares.values().map(|it| it.0).sum::<f64>());
        // Error diffusion gives a part that is thinner than a spacing its share of the sites.
        let (share, mut owed, mut sites) = (area.round().max(1.0) / samples, 0.0, Vec::new());
        for (count, sum) in squares.into_values() {
            owed += share * count;
            if owed >= 0.5 {
                owed -= 1.0;
                sites.push(emitter.pose().rotation * (sum / count));
            }
        }
        let centre = sites.iter().sum::<Vec3>() / sites.len() as f64;
        sites.iter_mut().for_each(|site| *site -= centre);
        (!sites.is_empty()).then_some(Self { centre, sites, area })
    }
}
