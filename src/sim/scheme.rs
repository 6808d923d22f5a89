//! How the methods differ in what the shared parts do for them. Each method fills in one of these.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scheme {
    /// Methods of one family take up each other's saved state.
    pub family: &'static str,
    /// Whether velocities are staggered by half a step against positions.
    pub is_leapfrog: bool,
    /// Whether a pressure solve holds the compression to `solver.tolerance`.
    pub is_incompressible: bool,
    /// The width of its cells in spacings, if it solves on a grid. Things of a few cells then get
    /// sub-grid models, or warnings.
    pub cell: Option<f64>,
    /// Whether it enters what the liquid gains and loses in the ledger.
    pub keeps_ledger: bool,
    /// How far a step moves a particle out of a solid that was put down on it, in spacings.
    pub easing: f32,
    /// A body's moment of inertia is raised to what it has at this share of the liquid's density.
    pub least_turning_density: f64,
    /// A body's radius of gyration is raised to this, in spacings.
    pub least_gyration: Option<f64>,
    /// The most parts into which the contacts between solids may divide a step.
    pub most_contact_substeps: f64,
}
