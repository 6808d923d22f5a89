//! What is being edited and with what. It needs neither a window nor a device.

use super::document::Document;
use super::saving::QuickSave;
use super::tools::Tools;
use crate::app::engine::Status;
use crate::app::notices::Notices;
use crate::render::Part;
use crate::scene::{MAX_SOLIDS, Scene, SceneFile, Shape, Solid, Vec3};
use crate::sim::sizing;

const BODY_COLORS: [[f32; 3]; 4] =
    [[0.95, 0.42, 0.2], [0.98, 0.78, 0.2], [0.9, 0.9, 0.88], [0.85, 0.25, 0.35]];

pub struct Editor {
    pub document: Document,
    pub selected: Option<Part>,
    pub tools: Tools,
    pub quick_save: QuickSave,
}

impl Editor {
    pub fn new(file: SceneFile) -> Self {
        Self {
            tools: Tools::new(&file.scene),
            document: Document::new(file),
            selected: None,
            quick_save: QuickSave::default(),
        }
    }

    /// Replaces the document. The tool and its size stay.
    pub fn open(&mut self, file: SceneFile) {
        let Tools { active, size, .. } = self.tools;
        *self = Self::new(file);
        (self.tools.active, self.tools.size) = (active, size);
    }

    /// Adds a body that floats, and selects it.
    pub fn add_body(&mut self, shape: Shape, notices: &mut Notices) {
        let solids = &mut self.document.scene.solids;
        if solids.len() == MAX_SOLIDS {
            return notices.inform(format!("A scene holds at most {MAX_SOLIDS} solids"));
        }
        self.selected = Some(Part::Solid(solids.len()));
        solids.push(Solid {
            density: (!shape.is_terrain()).then_some(500.0),
            color: BODY_COLORS[solids.len() % BODY_COLORS.len()],
            ..Solid::new(shape)
        });
    }

    /// About how many particles the scene has room for at its spacing.
    pub fn particles(&self, running: &Status) -> f64 {
        let finer = self.document.scene.spacing.map_or(1.0, |spacing| running.spacing / spacing);
        running.nominal_particles as f64 * finer.powi(3)
    }

    /// Multiplies the number of particles, once the scene has started and there is one.
    pub fn refine(&mut self, factor: f64, running: &Status) {
        if running.nominal_particles > 0 {
            self.set_particles(self.particles(running) * factor);
        }
    }

    pub fn set_particles(&mut self, count: f64) {
        let scene = &mut self.document.scene;
        scene.spacing = Some(sizing::spacing_for(scene, count.max(100.0) as usize));
    }
}

/// Where and how large a new part is, so that it suits a tank of any size.
pub fn new_part_placement(scene: &Scene) -> (Vec3, f64) {
    let rounded = |x: f64| (x * 1e4).round() / 1e4;
    let size = scene.tank.size;
    let across = [0.5, 0.7, 0.3][scene.solids.len() % 3];
    (size.component_mul(&Vec3::new(across, 0.75, 0.5)).map(rounded), rounded(0.25 * size.min()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn built_in(name: &str) -> SceneFile {
        SceneFile::open(name.as_ref(), &[]).unwrap()
    }

    #[test]
    fn a_scene_that_is_opened_pours_its_own_material() {
        let mut editor = Editor::new(built_in("dam-break"));
        editor.open(built_in("honey"));
        assert_eq!(editor.tools.material, "honey");
    }

    #[test]
    fn particles_are_doubled_only_once_they_have_been_counted() {
        let mut editor = Editor::new(built_in("dam-break"));
        editor.refine(2.0, &Status::default());
        assert!(!editor.document.is_unsaved());
        editor.refine(2.0, &Status { nominal_particles: 10_000, ..Status::default() });
        let scene = &editor.document.scene;
        assert_eq!(scene.spacing, Some(sizing::spacing_for(scene, 20_000)));
    }
}
