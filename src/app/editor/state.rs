//! The editor's state: the document, the selection and the tools. It needs no window or device.

use anyhow::{Context, Result};

use super::document::Document;
use super::handles::HandleDrag;
use super::outline::Outline;
use super::placement::{free_place, usual_size};
use super::saving::QuickSave;
use super::tools::Tools;
use super::transform::Transform;
use crate::app::engine::Status;
use crate::picture::Part;
use crate::scene::{Entry, List, Object, SceneFile};
use crate::sim::spacing_for;

pub struct Editor {
    pub document: Document,
    pub selected: Option<Object>,
    pub drag: Option<HandleDrag>,
    pub tools: Tools,
    pub quick_save: QuickSave,
}

impl Editor {
    pub fn new(file: SceneFile) -> Self {
        Self {
            tools: Tools::new(&file.scene),
            document: Document::new(file),
            selected: None,
            drag: None,
            quick_save: QuickSave::default(),
        }
    }

    /// Replaces the document. The tool and its settings stay.
    pub fn open(&mut self, file: SceneFile) {
        let Tools { active, size, snaps, .. } = self.tools;
        *self = Self::new(file);
        (self.tools.active, self.tools.size, self.tools.snaps) = (active, size, snaps);
    }

    /// What is selected, unless an undo or a reload has taken it away.
    pub fn selection(&self) -> Option<Object> {
        self.selected.filter(|object| object.exists(&self.document.scene))
    }

    /// The selection, if the picture can highlight it.
    pub fn highlight(&self) -> Option<Part> {
        match self.selection()? {
            Object::Entry(List::Solid, index) => Some(Part::Solid(index)),
            Object::Entry(List::Emitter, index) => Some(Part::Emitter(index)),
            _ => None,
        }
    }

    pub fn select(&mut self, object: Option<Object>) {
        tracing::debug!("selected: {}", object.map_or("nothing".into(), |it| it.to_string()));
        self.selected = object;
    }

    /// Adds it, and selects it.
    pub fn add(&mut self, entry: Entry) -> Result<Object> {
        let object = entry.add_to(&mut self.document.scene)?;
        self.select(Some(object));
        Ok(object)
    }

    /// Adds a copy of the selection, in the nearest free space.
    pub fn duplicate(&mut self) -> Result<()> {
        let (scene, original) =
            (&self.document.scene, self.selection().context("select something first")?);
        let entry = original.entry(scene).context("a scene has one tank")?;
        let (outline, least) = (Outline::of(original, scene), usual_size(scene));
        let name = original.name(scene).map(|name| entry.list().free_name(scene, name));
        let size = (2.0 * outline.reach()).map(|side| if side > 0.0 { side } else { least });
        let mut by = free_place(scene, size, outline.middle()) - outline.middle();
        if by.norm() < 1e-6 {
            by.x = least.copysign(scene.world.tank.size.x / 2.0 - outline.middle().x);
        }
        let (object, scene) = (self.add(entry)?, &mut self.document.scene);
        Transform { scene, object, time: 0.0 }.shift(by);
        name.map_or(Ok(()), |name| object.rename(scene, &name))
    }

    /// An automatic spacing leaves room for all that nozzles and inlets may add, so a new one would
    /// make the existing water coarser. This fixes the spacing instead, and returns whether it had
    /// to.
    pub fn keep_resolution(&mut self, running: &Status) -> bool {
        /// If the fixed spacing would need room for more particles than this, a coarser one is
        /// used.
        const MAX_CAPACITY: usize = 5_000_000;
        let is_source = matches!(
            self.selection(),
            Some(Object::Entry(List::Emitter | List::Inlet | List::Outlet | List::Sea, _))
        );
        let scene = &mut self.document.scene;
        let would_thin = is_source
            && scene.solver.spacing.is_none()
            && !scene.world.fluids.is_empty()
            && running.nominal_particles > 0
            && spacing_for(scene, running.nominal_particles) > 1.1 * running.spacing;
        if would_thin {
            scene.solver.spacing = Some(running.spacing.max(spacing_for(scene, MAX_CAPACITY)));
        }
        would_thin
    }

    pub fn delete(&mut self) {
        if let Some(Object::Entry(list, index)) = self.selection() {
            list.remove(&mut self.document.scene, index);
            self.select(None);
        }
    }

    /// About how many particles the scene has room for at its spacing.
    pub fn particles(&self, running: &Status) -> f64 {
        let finer =
            self.document.scene.solver.spacing.map_or(1.0, |spacing| running.spacing / spacing);
        running.nominal_particles as f64 * finer.powi(3)
    }

    /// Multiplies the particle count. It does nothing until the scene has started and has a count.
    pub fn refine(&mut self, factor: f64, running: &Status) {
        if running.nominal_particles > 0 {
            self.set_particles(self.particles(running) * factor);
        }
    }

    pub fn set_particles(&mut self, count: f64) {
        let scene = &mut self.document.scene;
        scene.solver.spacing = Some(spacing_for(scene, count.max(100.0) as usize));
    }
}
