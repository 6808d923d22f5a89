//! Finding a parameter by its key, without a scene.

use super::{shapes, solids, sources, tracks};
use crate::scene::*;

/// The kind of the parameter with this key. The key must not include the index or name of a list's
/// entry.
pub fn kind_of(key: &[&str]) -> Option<Kind> {
    fn find<T>(parameters: &[Parameter<T>], key: &[&str]) -> Option<Kind> {
        parameters.iter().find(|it| it.key.split('.').eq(key.iter().copied())).map(|it| it.kind)
    }
    fn of<T: Described + Default>(key: &[&str]) -> Option<Kind> {
        find(T::default().parameters(), key)
    }
    match key {
        [_] => of::<Scene>(key),
        ["tank", rest @ ..] => of::<Tank>(rest),
        ["air", rest @ ..] => of::<Air>(rest),
        ["solver", rest @ ..] => of::<Solver>(rest),
        ["materials", rest @ ..] => of::<Material>(rest),
        ["rain", rest @ ..] => of::<Rain>(rest),
        ["waves", rest @ ..] => of::<Waves>(rest),
        ["camera", rest @ ..] => of::<Camera>(rest),
        ["look", rest @ ..] => of::<Look>(rest),
        ["shot", rest @ ..] => of::<Shot>(rest),
        [_, key] if MARKS.contains(key) => Some(Kind::Flag),
        [_, "box" | "sphere" | "cylinder" | "mesh" | "terrain", rest @ ..] => {
            shapes::EVERY_KIND.iter().find_map(|parameters| find(parameters, rest))
        }
        ["fluid", "fill", rest @ ..] => of::<Fill>(rest),
        ["fluid", rest @ ..] => find(sources::FLUID, rest),
        ["solid", "hinge", rest @ ..] => of::<Hinge>(rest),
        ["solid", rest @ ..] => find(solids::SOLID, rest),
        ["rope", rest @ ..] => find(solids::ROPE, rest),
        ["emitter", rest @ ..] => {
            of::<Emitter>(rest).or(find(Emitter::rectangular().parameters(), rest))
        }
        ["inlet", rest @ ..] => of::<Inlet>(rest),
        ["outlet", rest @ ..] => of::<Outlet>(rest),
        ["sea", rest @ ..] => of::<Sea>(rest),
        ["force", _, rest @ ..] => find(Force::vortex().parameters(), rest),
        ["lamp", _, rest @ ..] => {
            LampKind::ALL.iter().find_map(|&kind| find(Lamp::new(kind).parameters(), rest))
        }
        ["probe", _, rest @ ..] => {
            Measure::kinds().iter().find_map(|it| find(it.parameters(), rest))
        }
        ["track", rest @ ..] => find(tracks::TRACK, rest),
        _ => None,
    }
}
