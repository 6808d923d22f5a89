//! What is drawn over the picture of either renderer: velocity arrows, the legend and the clock.

pub mod arrows;
pub mod chequer;
pub mod labels;
