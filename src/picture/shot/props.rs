//! Turns drawables into props, and stores each one's shape and texture once.

use anyhow::Result;
use image::{Rgb32FImage, RgbImage};
use nalgebra::{Isometry3, Point3};

use super::atlas;
use super::baker::{self, Coating};
use super::data::Prop;
use super::lighting::rows;
use super::model::Model;
use crate::launch::{Float4, Launcher};
use crate::picture::world::layout::{CATCHER, PLAIN, STAGE};
use crate::picture::world::{Drawable, Part, Role, World};
use crate::scene::{Finish, Geometry, Shape, Vec3, Walls, linear};

/// How far the ground reaches, in the tank's diagonals.
const GROUND_REACH: f64 = 200.0;
/// The floor and the walls reach this share of the tank's diagonal into the liquid. A renderer would take
/// surfaces that only touch to have air between them.
const OVERLAP: f64 = 5e-4;
/// The width of the bright edge of a pane, in the tank's diagonals, and its colour.
const PANE_EDGE: f64 = 0.0022;
const PANE_GREEN: [f32; 3] = [0.42, 0.6, 0.58];

/// What a shot refers to by the name of a file.
pub enum Asset<'a> {
    Shape(&'a Model),
    Texture(&'a RgbImage),
    Sky(&'a Rgb32FImage),
}

/// Keeps an asset, and returns the name of its file.
pub type Store<'a> = &'a mut dyn FnMut(Asset) -> Result<String>;

/// A shape's file, and the images of its texture.
type Files = (String, Option<[String; 2]>);

pub struct Props {
    /// The world at its start. Shapes and textures are made from it, so that a track on a size or a colour makes
    /// no new files, and a resumed run makes the same ones.
    start: World,
    known: Vec<(Drawable, Model, Files)>,
    ground: Option<Files>,
}

impl Props {
    pub fn new(start: World) -> Self {
        Self { start, known: Vec::new(), ground: None }
    }

    pub fn start(&self) -> &World {
        &self.start
    }

    /// The solids, and then the scenery.
    pub fn in_tank(
        &mut self,
        launcher: &Launcher,
        world: &World,
        store: Store,
    ) -> Result<[Vec<Prop>; 2]> {
        let (mut props, at_start) = ([Vec::<Prop>::new(), Vec::new()], named(&self.start));
        for (name, drawable) in named(world) {
            let copy = props.iter().flatten().filter(|it| it.name == name).count();
            let alike = at_start.iter().filter(|it| it.0 == name).take(copy + 1).last();
            let (mut base, scale) = base_of(&drawable, alike.map(|it| &it.1));
            let deforming = match drawable.part {
                Some(Part::Solid(index)) => Some(&world.frame.scene.world.solids[index])
                    .filter(|it| it.deforming().is_some()),
                _ => None,
            };
            base.geometry = deforming.map_or(base.geometry, |solid| solid.shape.geometry.clone());
            let (_, model, files) = self.stored(launcher, base, store)?;
            let ((file, texture), posed) =
                (files.clone(), deforming.map(|_| Model::posed(&drawable, model)));
            let (finish, glass) = (drawable.finish, drawable.glass());
            let is_scenery = drawable.part.is_none() && drawable.role != Role::Fitting;
            props[usize::from(is_scenery)].push(Prop {
                name,
                copy,
                file,
                matrix: rows(drawable.pose.to_matrix().prepend_nonuniform_scaling(&scale)),
                color: drawable.color,
                roughness: finish.roughness,
                metal: finish.metal,
                glass,
                thin: glass > 0.0 && drawable.hollow.is_some(),
                holdout: finish.holdout,
                shadow_catcher: false,
                fades: texture.is_some() && drawable.role == Role::Land,
                texture,
                deforms: posed.is_some(),
                posed,
            });
        }
        Ok(props)
    }

    pub fn ground(
        &mut self,
        launcher: &Launcher,
        world: &World,
        store: Store,
    ) -> Result<Option<Prop>> {
        let (stage, tank) = (world.stage(), &self.start.tank);
        if ![STAGE, CATCHER].contains(&stage.surroundings) {
            return Ok(None);
        }
        let shadow_catcher = stage.surroundings == CATCHER;
        if self.ground.is_none() {
            let mut model = Model::ground(tank, GROUND_REACH);
            let size =
                (!shadow_catcher).then(|| model.map_from_above(tank.size / 2.0, tank.diagonal));
            let coating = Coating {
                is_ground: 1,
                middle: Float4::new(tank.size / 2.0, 1.0),
                ..Coating::default()
            };
            self.ground = Some(self.bake(launcher, &model, size, coating, store)?);
        }
        Ok(self.ground.clone().map(|(file, texture)| Prop {
            name: "ground".into(),
            copy: 0,
            file,
            matrix: rows(Isometry3::translation(0.0, stage.ground.into(), 0.0).to_matrix()),
            color: [0.5; 3],
            roughness: 1.0,
            metal: 0.0,
            glass: 0.0,
            thin: false,
            holdout: false,
            shadow_catcher,
            fades: !shadow_catcher,
            texture,
            deforms: false,
            posed: None,
        }))
    }

    fn stored(
        &mut self,
        launcher: &Launcher,
        base: Drawable,
        store: Store,
    ) -> Result<&(Drawable, Model, Files)> {
        let coat = |it: &Drawable| {
            (it.texture() != PLAIN || it.paint().is_some()).then_some((
                it.texture(),
                it.color,
                it.finish.roughness,
                it.role,
            ))
        };
        let is_same = |it: &Drawable| it.geometry == base.geometry && coat(it) == coat(&base);
        if let Some(index) = self.known.iter().position(|(known, ..)| is_same(known)) {
            return Ok(&self.known[index]);
        }
        let mut model = Model::of(&base);
        let files = match base.paint() {
            Some(paint) => {
                let colors;
                (colors, model.uvs) = atlas::bake(paint);
                let finish = RgbImage::from_pixel(
                    8,
                    8,
                    [(255.0 * base.finish.roughness) as u8, 255, 0].into(),
                );
                store_all(&model, Some([colors, finish]), store)?
            }
            None => self.coat(launcher, &base, &mut model, store)?,
        };
        Ok(self.known.push_mut((base, model, files)))
    }

    /// Stores a model with its drawable's built-in texture, if that has one.
    fn coat(
        &self,
        launcher: &Launcher,
        base: &Drawable,
        model: &mut Model,
        store: Store,
    ) -> Result<Files> {
        let (tank, is_land) = (&self.start.tank, base.role == Role::Land);
        let middle = base.pose.inverse_transform_point(&Point3::from(tank.size / 2.0)).coords;
        let size = (base.texture() != PLAIN).then(|| match is_land {
            true => model.map_from_above(middle, tank.diagonal),
            false => model.map_from_three_sides(tank.diagonal, base.is_terrain()),
        });
        let coating = Coating {
            color: Float4::new(
                Vec3::from(base.color.map(|it| linear(it).into())),
                base.finish.roughness,
            ),
            middle: Float4::new(middle, is_land.into()),
            texture: base.texture(),
            is_floor: (base.role == Role::Floor).into(),
            ..Coating::default()
        };
        self.bake(launcher, model, size, coating, store)
    }

    /// Stores a model, and its texture if that has a size.
    fn bake(
        &self,
        launcher: &Launcher,
        model: &Model,
        size: Option<[u32; 2]>,
        coating: Coating,
        store: Store,
    ) -> Result<Files> {
        let bake = |size| baker::texture(launcher, self.start.stage(), coating, model, size);
        store_all(model, size.map(bake).transpose()?, store)
    }
}

fn store_all(model: &Model, texture: Option<[RgbImage; 2]>, store: Store) -> Result<Files> {
    let file = store(Asset::Shape(model))?;
    let Some([colors, finish]) = texture else { return Ok((file, None)) };
    Ok((file, Some([store(Asset::Texture(&colors))?, store(Asset::Texture(&finish))?])))
}

/// The drawable whose files one uses, and the scale that fits its shape.
fn base_of(drawable: &Drawable, at_start: Option<&Drawable>) -> (Drawable, Vec3) {
    let with = |geometry| Drawable { geometry, ..drawable.clone() };
    let is_alike = |it: &&Drawable| {
        std::mem::discriminant(&it.geometry) == std::mem::discriminant(&drawable.geometry)
    };
    let start = at_start.filter(is_alike).unwrap_or(drawable);
    let is_shared = drawable.role != Role::Solid && drawable.texture() == PLAIN;
    let base = match drawable.geometry {
        Geometry::Mesh(_) => {
            return (
                Drawable { geometry: drawable.geometry.clone(), ..start.clone() },
                Vec3::repeat(1.0),
            );
        }
        // Plain fittings share a shape of each kind, since a rope's pieces change their length in every frame.
        Geometry::Cylinder { .. } if is_shared => {
            with(Geometry::Cylinder { radius: 1.0, half_height: 1.0 })
        }
        Geometry::Box { .. } if is_shared => with(Geometry::Box { half_size: Vec3::repeat(1.0) }),
        _ => start.clone(),
    };
    let scale = drawable.geometry.bounds().1.component_div(&base.geometry.bounds().1);
    (base, scale)
}

/// All that is drawn in the tank's frame, but for the liquid.
fn named(world: &World) -> Vec<(String, Drawable)> {
    let solids = world.drawables.iter().map(|drawable| {
        let name = match drawable.part {
            Some(Part::Solid(index)) => world.frame.scene.world.solids[index]
                .name
                .clone()
                .unwrap_or_else(|| format!("solid {index}")),
            Some(Part::Emitter(index)) => format!("nozzle {index}"),
            None => "rigging".into(),
        };
        (name, drawable.clone())
    });
    let scenery = &world.scenery;
    let overlapping = |slab: &Drawable| {
        let half_size = slab.geometry.bounds().1.add_scalar(OVERLAP * world.tank.diagonal);
        Drawable { geometry: Geometry::Box { half_size }, ..slab.clone() }
    };
    let floor = scenery.floor.iter().map(|slab| ("floor", overlapping(slab)));
    let walls = scenery.basin.iter().map(|slab| ("wall", overlapping(slab)));
    let land = scenery.land.iter().map(|[_, fine]| ("land", fine.clone()));
    let scenery = floor.chain(walls).chain(land).chain(panes(world));
    solids.chain(scenery.map(|(name, drawable)| (name.into(), drawable))).collect()
}

/// The tank's glass, which our renderers draw without any shape.
fn panes(World { tank, scenery, .. }: &World) -> Vec<(&'static str, Drawable)> {
    let (size, edge, mut parts) = (tank.size, PANE_EDGE * tank.diagonal, Vec::new());
    let slab = |min, max, color, glass: f64| {
        let Shape { geometry, pose, .. } = Shape::cuboid(min, max);
        let finish = Finish { glass: Some(glass), roughness: 1.0 - glass, ..Finish::default() };
        Drawable {
            role: Role::Wall,
            hollow: Some(edge),
            finish,
            ..Drawable::plain(geometry, pose, color)
        }
    };
    let is_glass = |side: &usize| scenery.walls == Walls::Glass && tank.open_sides >> side & 1 == 0;
    for side in [0, 1, 4, 5].into_iter().filter(is_glass) {
        // It stands just clear of the liquid.
        let (axis, mut min, mut max) = (side / 2, Vec3::zeros(), size);
        min[axis] = if side % 2 == 0 { -0.4 * edge } else { size[axis] + 0.2 * edge };
        max[axis] = min[axis] + 0.2 * edge;
        parts.push(("pane", slab(min, max, [1.0; 3], 1.0)));
        let clear = Vec3::ith(axis, if side % 2 == 0 { -0.3 * edge } else { 0.3 * edge });
        for (along, is_high) in [(1, true), (2 - axis, false), (2 - axis, true)] {
            let (mut min, mut max) = (min + clear, max + clear);
            min[along] = if is_high { size[along] - edge } else { 0.0 };
            max[along] = min[along] + edge;
            parts.push(("pane edge", slab(min, max, PANE_GREEN, 0.5)));
        }
    }
    parts
}
