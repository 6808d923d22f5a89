//! Tells the user what is too small for the spacing.

use crate::sim::TooSmall;

/// How many of a scene's are named or marked. A crowd of solids can have a thousand.
pub const MOST_SHOWN: usize = 12;

pub fn warn_of(features: &[TooSmall]) {
    let (shown, rest) = features.split_at(features.len().min(MOST_SHOWN));
    shown.iter().for_each(|feature| tracing::warn!("{feature}"));
    let worst = rest.iter().min_by(|a, b| a.spacing_needed().total_cmp(&b.spacing_needed()));
    if let Some(worst) = worst {
        tracing::warn!("{} more are too small. The worst of them: {worst}", rest.len());
    }
}
