//! Contacts of concave bodies with each other and with the tank's walls, found by testing the points of
//! one against the distance field of the other (Guendelman, Bridson and Fedkiw 2003).
//!
//! rapier would test triangle against triangle, and give its solver thousands of contacts for one pair.

use std::collections::BTreeMap;
use std::sync::Arc;

use rapier3d::math::{Pose, Vector};
use rapier3d::parry::query::details::NormalConstraints;
use rapier3d::parry::query::{
    ClosestPoints, Contact, ContactManifold, ContactManifoldsWorkspace, DefaultQueryDispatcher,
    NonlinearRigidMotion, PersistentQueryDispatcher, QueryDispatcher, ShapeCastHit,
    ShapeCastOptions, ShapeDistance, ShapeIntersection, TrackedContact, TypedWorkspaceData,
    Unsupported, WorkspaceData,
};
use rapier3d::parry::shape::{PackedFeatureId, Shape};
use rapier3d::prelude::SharedShape;

use crate::scene::SampledSurface;
use crate::sim::rapier::from_vector;

/// Only the deepest point is kept in each cube of this many of the field's cells, which is about a fifth of
/// a body's length.
const CLUSTER: f32 = 24.0;
/// An interpolated distance can change this much faster than a true one.
const STEEPEST: f32 = 1.74;
/// The cosine between normals that rapier takes for one.
const SAME_NORMAL: f32 = 0.996;

/// Takes the pairs that it knows, and leaves all others to rapier.
pub struct FieldContacts(pub Vec<(SharedShape, Arc<SampledSurface>)>);

/// A workspace is how rapier knows that a pair's manifolds are not the same from one step to the next.
struct ManyManifolds;

impl WorkspaceData for ManyManifolds {
    fn as_typed_workspace_data(&self) -> TypedWorkspaceData<'_> {
        TypedWorkspaceData::Custom
    }

    fn clone_dyn(&self) -> Box<dyn WorkspaceData> {
        Box::new(Self)
    }
}

/// What points are tested against.
#[derive(Clone, Copy)]
enum Obstacle<'a> {
    /// A plane through the origin, with this normal.
    Wall(Vector),
    Body(&'a SampledSurface),
}

/// A point of a surface that is near an obstacle, in the obstacle's frame.
#[derive(Clone, Copy)]
struct Touch {
    point: Vector,
    distance: f32,
    normal: Vector,
}

impl Obstacle<'_> {
    fn distance(self, point: Vector) -> f32 {
        match self {
            Self::Wall(normal) => normal.dot(point),
            Self::Body(surface) => surface.field.distance(from_vector(point)) as f32,
        }
    }

    fn normal(self, point: Vector) -> Option<Vector> {
        let step = match self {
            Self::Wall(normal) => return Some(normal),
            Self::Body(surface) => surface.field.cell as f32 / 2.0,
        };
        let slope =
            |axis: Vector| self.distance(point + step * axis) - self.distance(point - step * axis);
        Vector::from(Vector::AXES.map(slope)).try_normalize()
    }

    /// The deepest points of a surface that are nearer than `reach`. `pose` is the surface's in its frame.
    fn touches(self, surface: &SampledSurface, pose: &Pose, reach: f32) -> Vec<Touch> {
        let (mut deepest, cluster) = (BTreeMap::new(), CLUSTER * surface.field.cell as f32);
        let mut near = Vec::from_iter(surface.patches.iter().filter_map(|patch| {
            let least = self.distance(*pose * patch.centre) - STEEPEST * patch.radius;
            (least < reach).then_some((least, patch))
        }));
        // The nearest come first, so that they rule out the others of their cluster.
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (least, patch) in near {
            let place = (patch.centre / cluster).floor().as_ivec3().to_array();
            let (best, found) = deepest.entry(place).or_insert((reach, None));
            if least >= *best {
                continue;
            }
            for point in patch.points.iter().map(|point| *pose * *point) {
                let distance = self.distance(point);
                if distance < *best {
                    (*best, *found) = (distance, Some(point));
                }
            }
        }
        let touches = deepest.into_values().filter_map(|(distance, point)| {
            Some(Touch { point: point?, distance, normal: self.normal(point?)? })
        });
        foremost(&Vec::from_iter(touches))
    }
}

/// Of contacts that share a normal, rapier keeps the four that lie furthest apart. So those that are only near
/// are left out where others come first, or they would take the place of the ones that bear the load.
fn foremost(touches: &[Touch]) -> Vec<Touch> {
    let is_behind = |own: &Touch, other: &Touch| {
        own.normal.dot(other.normal) > SAME_NORMAL && own.distance > other.distance.max(0.0)
    };
    touches.iter().filter(|own| !touches.iter().any(|it| is_behind(own, it))).copied().collect()
}

impl FieldContacts {
    fn obstacle(&self, shape: &dyn Shape) -> Option<Obstacle<'_>> {
        let own = self.0.iter().find(|(own, _)| std::ptr::addr_eq(&*own.0, shape));
        let wall = shape.as_halfspace().map(|wall| Obstacle::Wall(wall.normal));
        wall.or(own.map(|(_, surface)| Obstacle::Body(surface)))
    }
}

impl<M, C> PersistentQueryDispatcher<M, C> for FieldContacts
where
    M: Default + Clone + Send + Sync,
    C: Default + Copy + Send + Sync,
{
    fn contact_manifolds(
        &self,
        second_in_first: &Pose,
        first: &dyn Shape,
        second: &dyn Shape,
        reach: f32,
        manifolds: &mut Vec<ContactManifold<M, C>>,
        workspace: &mut Option<ContactManifoldsWorkspace>,
    ) -> Result<(), Unsupported> {
        let Some((one, other)) = self.obstacle(first).zip(self.obstacle(second)) else {
            return DefaultQueryDispatcher.contact_manifolds(
                second_in_first,
                first,
                second,
                reach,
                manifolds,
                workspace,
            );
        };
        manifolds.clear();
        workspace.get_or_insert_with(|| ManyManifolds.into());
        let sides =
            [(one, other, *second_in_first, false), (other, one, second_in_first.inverse(), true)];
        for (obstacle, sampled, pose, is_flipped) in sides {
            let Obstacle::Body(surface) = sampled else { continue };
            for Touch { point, distance, normal } in obstacle.touches(surface, &pose, reach) {
                let mut manifold =
                    ContactManifold::with_data(manifolds.len() as u32, 0, M::default());
                let normals = (normal, pose.rotation.inverse() * -normal);
                (manifold.local_n1, manifold.local_n2) =
                    if is_flipped { (normals.1, normals.0) } else { normals };
                let (on_obstacle, on_surface) =
                    (point - distance * normal, pose.inverse_transform_point(point));
                let none = PackedFeatureId::UNKNOWN;
                manifold.points.push(TrackedContact::flipped(
                    on_obstacle,
                    on_surface,
                    none,
                    none,
                    distance,
                    is_flipped,
                ));
                manifolds.push(manifold);
            }
        }
        Ok(())
    }

    fn contact_manifold_convex_convex(
        &self,
        pose: &Pose,
        first: &dyn Shape,
        second: &dyn Shape,
        first_normals: Option<&dyn NormalConstraints>,
        second_normals: Option<&dyn NormalConstraints>,
        reach: f32,
        manifold: &mut ContactManifold<M, C>,
    ) -> Result<(), Unsupported> {
        DefaultQueryDispatcher.contact_manifold_convex_convex(
            pose,
            first,
            second,
            first_normals,
            second_normals,
            reach,
            manifold,
        )
    }
}

macro_rules! left_to_rapier {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        fn $name(&self, $($argument: $type),*) -> Result<$result, Unsupported> {
            DefaultQueryDispatcher.$name($($argument),*)
        }
    )*};
}

impl QueryDispatcher for FieldContacts {
    left_to_rapier! {
        intersection_test(pose: &Pose, a: &dyn Shape, b: &dyn Shape) -> ShapeIntersection;
        distance(pose: &Pose, a: &dyn Shape, b: &dyn Shape) -> ShapeDistance;
        contact(pose: &Pose, a: &dyn Shape, b: &dyn Shape, reach: f32) -> Option<Contact>;
        closest_points(pose: &Pose, a: &dyn Shape, b: &dyn Shape, reach: f32) -> ClosestPoints;
        cast_shapes(pose: &Pose, velocity: Vector, a: &dyn Shape, b: &dyn Shape, options: ShapeCastOptions) -> Option<ShapeCastHit>;
        cast_shapes_nonlinear(
            first: &NonlinearRigidMotion, a: &dyn Shape, second: &NonlinearRigidMotion, b: &dyn Shape,
            start: f32, end: f32, stops: bool
        ) -> Option<ShapeCastHit>;
    }
}
