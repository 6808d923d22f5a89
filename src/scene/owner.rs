//! A scene's parameters, reached by their owner and their key.

use super::model::Scene;
use super::parameter::{Described, Parameter, Value};
use super::source::Region;
use super::track::{List, Owner};

/// Anything with parameters, whatever its type.
pub trait Tunable {
    fn declared(&self) -> Vec<Parameter<()>>;
    fn value(&self, key: &str) -> Value;
    fn tune(&mut self, key: &str, value: Value);
}

impl<T: Described> Tunable for T {
    fn declared(&self) -> Vec<Parameter<()>> {
        self.parameters().iter().map(Parameter::detached).collect()
    }

    fn value(&self, key: &str) -> Value {
        self.parameters().iter().find(|it| it.key == key).map_or(Value::Unset, |it| it.get(self))
    }

    fn tune(&mut self, key: &str, value: Value) {
        self.parameters().iter().filter(|it| it.key == key).for_each(|it| it.set(self, value));
    }
}

/// Finds an owner in a scene, through a shared or a mutable reference.
macro_rules! find_owner {
    ($scene:ident, $owner:ident, $iter:ident $(, $mut:tt)?) => {{
        if *$owner == Owner::Top {
            return Some($scene);
        }
        let Scene { world, solver, presentation, .. } = $scene;
        Some(match *$owner {
            Owner::Top => return None,
            Owner::Tank => &$($mut)? world.tank,
            Owner::Air => &$($mut)? world.air,
            Owner::Solver => solver,
            Owner::Rain => world.rain.$iter().next()?,
            Owner::Waves => world.waves.$iter().next()?,
            Owner::Camera => presentation.camera.$iter().next()?,
            Owner::Look => &$($mut)? presentation.look,
            Owner::Shot => &$($mut)? presentation.shot,
            Owner::Material(ref name) => world.materials.$iter().find(|it| it.name == *name)?,
            Owner::Entry(list, index) => match list {
                List::Fluid => match &$($mut)? world.fluids.$iter().nth(index)?.region {
                    Region::Shape(shape) => shape,
                    Region::Fill(fill) => fill,
                },
                List::Solid => world.solids.$iter().nth(index)?,
                List::Shape => &$($mut)? world.solids.$iter().nth(index)?.shape,
                List::Hinge => world.solids.$iter().nth(index)?.hinge.$iter().next()?,
                List::Rope => world.ropes.$iter().nth(index)?,
                List::Emitter => world.emitters.$iter().nth(index)?,
                List::Inlet => world.inlets.$iter().nth(index)?,
                List::Outlet => world.outlets.$iter().nth(index)?,
                List::Sea => world.seas.$iter().nth(index)?,
                List::Drain => world.drains.$iter().nth(index)?,
                List::Force => world.forces.$iter().nth(index)?,
                List::Probe => &$($mut)? world.probes.$iter().nth(index)?.measure,
                List::Lamp => presentation.lamps.$iter().nth(index)?,
            },
        })
    }};
}

impl Scene {
    pub(crate) fn owner(&self, owner: &Owner) -> Option<&dyn Tunable> {
        find_owner!(self, owner, iter)
    }

    pub(crate) fn owner_mut(&mut self, owner: &Owner) -> Option<&mut dyn Tunable> {
        find_owner!(self, owner, iter_mut, mut)
    }
}
