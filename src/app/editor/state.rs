//! The editor's state: the document, the selection and the tools. It needs no window or device.

use anyhow::{Context, Result, bail, ensure};

use super::document::Document;
use super::handles::HandleDrag;
use super::keyframes::KeyEditor;
use super::outline::Outline;
use super::picking::is_pickable;
use super::placement::{free_place, usual_size};
use super::saving::QuickSave;
use super::tools::Tools;
use super::transform::Transform;
use crate::app::engine::Status;
use crate::picture::Part;
use crate::scene::{Entry, List, Mark, Object, SceneFile, Shape};
use crate::sim::spacing_for;

pub struct Editor {
    pub document: Document,
    /// In the order in which they were picked.
    selected: Vec<Object>,
    pub keys: KeyEditor,
    pub drag: Option<HandleDrag>,
    pub tools: Tools,
    pub quick_save: QuickSave,
}

impl Editor {
    pub fn new(file: SceneFile) -> Self {
        Self {
            tools: Tools::new(&file.scene),
            document: Document::new(file),
            selected: Vec::new(),
            keys: KeyEditor::default(),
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

    /// All that is selected, unless an undo or a reload has taken it away.
    pub fn selected(&self) -> Vec<Object> {
        self.selected.iter().copied().filter(|it| it.exists(&self.document.scene)).collect()
    }

    /// The object that was selected last. It has the handles, and its properties are shown.
    pub fn selection(&self) -> Option<Object> {
        self.selected().pop()
    }

    /// The selected objects that may be moved or deleted.
    pub fn unlocked(&self) -> Vec<Object> {
        let is_free = |it: &Object| !it.has_mark(Mark::Locked, &self.document.scene);
        self.selected().into_iter().filter(is_free).collect()
    }

    /// The selection, if the picture can highlight it.
    pub fn highlight(&self) -> Option<Part> {
        match self.selection()? {
            Object::Entry(List::Solid, index) => Some(Part::Solid(index)),
            Object::Entry(List::Emitter, index) => Some(Part::Emitter(index)),
            _ => None,
        }
    }

    /// Selects these alone. No key stays selected, so that Delete means the objects.
    pub fn select(&mut self, objects: impl IntoIterator<Item = Object>) {
        self.selected = objects.into_iter().collect();
        self.keys.selected.clear();
        let names = Vec::from_iter(self.selected.iter().map(Object::to_string));
        tracing::debug!("selected: [{}]", names.join(", "));
    }

    /// Selects an object alone, or else adds it to the selection or takes it out.
    pub fn pick(&mut self, object: Option<Object>, extends: bool) {
        let mut objects = if extends { self.selected() } else { Vec::new() };
        match objects.iter().position(|other| Some(*other) == object) {
            Some(index) => _ = objects.remove(index),
            None => objects.extend(object),
        }
        self.select(objects);
    }

    /// Selects all but the tank, and what is hidden or locked.
    pub fn select_all(&mut self) {
        let scene = &self.document.scene;
        let is_plain = |it: &Object| *it != Object::Tank && is_pickable(*it, scene);
        self.select(Vec::from_iter(Object::all(scene).into_iter().filter(is_plain)));
    }

    /// Gives the selected objects a mark, or takes it off if they all have it.
    pub fn toggle(&mut self, mark: Mark) {
        let (objects, scene) = (self.selected(), &mut self.document.scene);
        let is_on = objects.iter().any(|it| *it != Object::Tank && !it.has_mark(mark, scene));
        objects.into_iter().for_each(|object| object.set_mark(mark, scene, is_on));
    }

    /// Adds it, and selects it.
    pub fn add(&mut self, entry: Entry) -> Result<Object> {
        let object = entry.add_to(&mut self.document.scene)?;
        self.select([object]);
        Ok(object)
    }

    /// Adds copies of the selected objects, which keep their arrangement, in the nearest free space.
    pub fn duplicate(&mut self) -> Result<()> {
        let (mut scene, originals) = (self.document.scene.clone(), self.selected());
        let outlines = originals.iter().map(|object| Outline::of(*object, &scene));
        let boxes = outlines.map(|it| (it.middle() - it.reach(), it.middle() + it.reach()));
        let (low, high) = (boxes.reduce(|a, b| (a.0.inf(&b.0), a.1.sup(&b.1))))
            .context("select something first")?;
        let (middle, least) = ((low + high) / 2.0, usual_size(&scene));
        let size = (high - low).map(|side| if side > 0.0 { side } else { least });
        let mut by = free_place(&scene, size, middle) - middle;
        if by.norm() < 1e-6 {
            by.x = least.copysign(scene.world.tank.size.x / 2.0 - middle.x);
        }
        let mut copies = Vec::new();
        for original in originals {
            let entry = original.entry(&scene).context("a scene has one tank")?;
            let name = original.name(&scene).map(|name| entry.list().free_name(&scene, name));
            let object = entry.add_to(&mut scene)?;
            Transform { scene: &mut scene, object, time: 0.0 }.shift(by);
            name.map_or(Ok(()), |name| object.rename(&mut scene, &name))?;
            copies.push(object);
        }
        self.document.scene = scene;
        self.select(copies);
        Ok(())
    }

    /// Cuts the other selected solids out of the object that was selected last, and removes them.
    pub fn cut(&mut self) -> Result<()> {
        let (mut scene, mut objects) = (self.document.scene.clone(), self.unlocked());
        let hint = "Select the solids to cut with, and last the shape to cut them out of";
        let cut = objects.pop().filter(|_| !objects.is_empty()).context(hint)?;
        let mut shape = cut.shape(&scene).context(hint)?.clone();
        for &object in &objects {
            let (Object::Entry(List::Solid, _), Some(tool)) = (object, object.shape(&scene)) else {
                bail!(hint)
            };
            let pose = shape.pose.inverse() * tool.pose;
            let ((low, high), (own_low, own_high)) =
                (tool.geometry.bounds_at(pose), shape.uncut().bounds());
            ensure!((low - own_high).sup(&(own_low - high)).max() < 0.0, "They don't overlap");
            shape = shape.cut(Shape { pose, ..tool.clone() })?;
        }
        cut.set_shape(&mut scene, shape);
        self.document.scene = scene;
        self.select(objects);
        self.delete()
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

    /// Removes the selected objects, but for those that are locked.
    pub fn delete(&mut self) -> Result<()> {
        let unlocked = self.unlocked();
        ensure!(
            !unlocked.is_empty() || self.selected().is_empty(),
            "What is selected is locked. Click its padlock on the Objects page first"
        );
        // Backwards, so that no index moves before its turn. A solid takes its ropes and probes along.
        for object in Object::all(&self.document.scene).into_iter().rev() {
            if let (Object::Entry(list, index), true) = (object, unlocked.contains(&object)) {
                list.remove(&mut self.document.scene, index);
            }
        }
        self.select(None);
        Ok(())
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
