//! Parses the text of a scene file into a [`Scene`].

use toml_edit::{Document, Item};

use super::materials::{LIKE, implied_start};
use super::mistake::{Mistake, Result};
use super::section::Section;
use super::shapes::{SHAPES, read_cuts, read_mesh, read_shape, read_terrains, tank_for};
use super::{LISTS, VERSION, tracks, values};
use crate::files::input::{excerpt, nearest};
use crate::scene::check::check;
use crate::scene::*;

/// The keys that an entry of any list can have, after these.
fn tags_and(keys: &[&'static str]) -> Vec<&'static str> {
    [keys, &["name"], &MARKS].concat()
}

pub fn read(text: &str, files: &mut Files) -> Result<Scene> {
    let document = Document::parse(text).map_err(|error| {
        let hint = error.span().map_or("", |span| syntax_hint(text, span.start));
        Mistake::new(error.span(), format!("this is not valid TOML: {}{hint}", error.message()))
    })?;
    let top = Section::top(document.as_table());
    check_version(&top)?;
    let tables = ["tank", "air", "solver", "materials", "rain", "waves", "camera", "look", "shot"];
    let others = [&["version", "description"][..], &tables, &LISTS].concat();
    let mut scene = top.read(Scene::default(), &others)?;
    scene.presentation.description = top.text("description")?.unwrap_or_default().into();

    let terrains = read_terrains(&top, files)?;
    let Some(tank) = top.table("tank")? else {
        let hint = terrains.first().map_or(String::new(), tank_for);
        return Err(top.mistake(format!("needs a [tank] with a `size`{hint}")));
    };
    scene.world.tank = tank.read(Tank::default(), &[])?;
    if let Some(air) = top.table("air")? {
        scene.world.air = air.read(Air::default(), &[])?;
    }
    if let Some(solver) = top.table("solver")? {
        scene.solver = solver.read(scene.solver, &[])?;
    }
    if let Some(look) = top.table("look")? {
        let named = look.get("environment").and_then(|item| item.as_str());
        let panorama = named.and_then(|name| PanoramaFile::named(name, files.folder()));
        scene.presentation.look =
            look.read(Look { panorama, ..Look::default() }, &["environment"])?;
    }
    if let Some(shot) = top.table("shot")? {
        scene.presentation.shot = shot.read(Shot::default(), &[])?;
    }
    if let Some(waves) = top.table("waves")? {
        scene.world.waves = Some(waves.read(Waves::default(), &[])?);
    }
    if let Some(section) = top.table("camera")? {
        scene.presentation.camera = Some(section.read(Camera::default(), &[])?);
    }

    let frame = terrains.iter().find_map(MapFrame::of_terrain);
    let mut reader = Reader { scene, declared: declared_materials(&top)?, files, terrains, frame };
    reader.contents(&top)?;
    let Reader { mut scene, declared, .. } = reader;
    scene.world.materials.extend(declared);
    if scene.world.materials.iter().all(|material| material.is_air) {
        scene.world.material_index("water");
    }
    if scene.world.materials.len() > MAX_MATERIALS {
        return Err(too_many_materials(&top));
    }
    check(&scene).map_err(|error| top.locate(&error))?;
    for section in top.list("track", MAX_ITEMS)? {
        let track = tracks::read(&section, &scene, files)?;
        scene.tracks.push(track);
    }
    Ok(scene)
}

/// A hint if the line at `place` has a typographic character or a decimal comma, as word processors
/// and some keyboards produce.
fn syntax_hint(text: &str, place: usize) -> &'static str {
    let start = text[..text.floor_char_boundary(place)].rfind('\n').map_or(0, |end| end + 1);
    let line = text[start..].split(['\n', '#']).next().unwrap_or_default();
    let decimal_comma = |part: &[u8]| matches!(part, [b'0'..=b'9', b',', b'0'..=b'9']);
    if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
        ". The line has a no-break space or the like; type a plain one"
    } else if line.contains(['“', '”', '„', '‘', '’', '−', '–']) {
        ". The line has a typographic quote or dash; type a plain one"
    } else if !line.contains('[') && line.as_bytes().windows(3).any(decimal_comma) {
        ". Decimals take a point, not a comma"
    } else {
        ""
    }
}

fn check_version(top: &Section) -> Result<()> {
    let Some(item) = top.get("version") else { return Ok(()) };
    let whole = item.as_float().filter(|number| number.fract() == 0.0).map(|number| number as i64);
    match item.as_integer().or(whole) {
        Some(1..=VERSION) => Ok(()),
        Some(newer) if newer > VERSION => Err(top.mistake_at(
            "version",
            format!("is {newer}, and this Millrace reads up to {VERSION}: it needs a newer one"),
        )),
        _ => Err(top.mistake_at("version", format!("must be 1, not {}", values::shown(item)))),
    }
}

fn too_many_materials(top: &Section) -> Mistake {
    top.mistake_at("materials", format!("are more than the limit of {MAX_MATERIALS}"))
}

fn declared_materials(top: &Section) -> Result<Vec<Material>> {
    let Some(all) = top.table("materials")? else { return Ok(Vec::new()) };
    if all.keys().count() > MAX_MATERIALS {
        return Err(too_many_materials(top));
    }
    let mut materials = Vec::new();
    for name in all.keys() {
        if let Some(section) = all.table(name)? {
            let start = match section.text(LIKE)? {
                None => Material::named(implied_start(name, section.keys())),
                Some(like) => Material::preset(like).ok_or_else(|| {
                    let names = Material::presets().map(|it| it.name).join(", ");
                    section.mistake_at(
                        LIKE,
                        format!("must be one of {names}, not \"{}\"", excerpt(like)),
                    )
                })?,
            };
            materials.push(section.read(Material { name: name.into(), ..start }, &[LIKE])?);
        }
    }
    Ok(materials)
}

struct Reader<'a> {
    scene: Scene,
    /// The declared materials that nothing has used yet. The scene lists its materials in order of
    /// first use.
    declared: Vec<Material>,
    files: &'a mut Files,
    /// They are read first, since other tables may be placed on their map. Each is taken out for its solid.
    terrains: Vec<Shape>,
    frame: Option<MapFrame>,
}

impl Reader<'_> {
    fn contents(&mut self, top: &Section) -> Result<()> {
        let nowhere = || Shape::sphere(Vec3::zeros(), 1.0);
        let shapes_and = |keys: &[&'static str]| [&SHAPES[..], keys].concat();
        for section in top.list("fluid", MAX_ITEMS)? {
            let mut fluid = section.read(
                Fluid::new(Fill::default()),
                &tags_and(&shapes_and(&["fill", "cut", "material"])),
            )?;
            fluid.material = self.material(&section)?;
            fluid.region = match section.one_of(&shapes_and(&["fill"]))? {
                (kind, _) if kind < SHAPES.len() => Region::Shape(self.shape(&section, &SHAPES)?),
                _ if section.get("cut").is_some() => {
                    return Err(section.mistake_at("cut", "can't stand beside `fill`"));
                }
                (_, fill) => Region::Fill(
                    fill.on_map("fill", self.frame.as_ref())?.read(Fill::default(), &[])?,
                ),
            };
            self.scene.world.fluids.push(fluid);
        }
        for section in top.list("solid", MAX_SOLIDS)? {
            let blank = Solid { manning_map: self.manning_map(&section)?, ..Solid::new(nowhere()) };
            let mut solid = section
                .read(blank, &tags_and(&shapes_and(&["terrain", "cut", "hinge", "manning"])))?;
            solid.name = section.text("name")?.map(Into::into);
            solid.shape = self.shape(&section, &shapes_and(&["terrain"]))?;
            solid.hinge =
                section.table("hinge")?.map(|it| it.read(Hinge::default(), &[])).transpose()?;
            self.scene.world.solids.push(solid);
        }
        for section in top.list("rope", MAX_ITEMS)? {
            let rope = section.read(Rope::on(0), &tags_and(&["solid"]))?;
            self.scene.world.ropes.push(Rope { solid: self.solid_index(&section)?, ..rope });
        }
        for section in top.list("emitter", MAX_ITEMS)? {
            let emitter = self.emitter(&section.on_map("emitter", self.frame.as_ref())?)?;
            self.scene.world.emitters.push(emitter);
        }
        for section in top.list("inlet", MAX_ITEMS)? {
            let inlet = section.read(Inlet::default(), &tags_and(&["material"]))?;
            let material = self.material(&section)?;
            self.scene.world.inlets.push(Inlet { material, ..inlet });
        }
        if let Some(section) = top.table("rain")? {
            let rain = section.read(Rain::default(), &["material"])?;
            self.scene.world.rain = Some(Rain { material: self.material(&section)?, ..rain });
        }
        for section in top.list("outlet", MAX_ITEMS)? {
            self.scene.world.outlets.push(section.read(Outlet::default(), &tags_and(&[]))?);
        }
        for section in top.list("sea", MAX_ITEMS)? {
            let sea = section.read(Sea::default(), &tags_and(&["material"]))?;
            let material = self.material(&section)?;
            self.scene.world.seas.push(Sea { material, ..sea });
        }
        for section in top.list("drain", MAX_ITEMS)? {
            section.allow(&tags_and(&shapes_and(&["cut"])))?;
            let shape = self.shape(&section, &SHAPES)?;
            self.scene.world.drains.push(shape);
        }
        for section in top.list("force", MAX_ITEMS)? {
            let kinds = [Force::attractor(), Force::vortex()];
            let keys = kinds.each_ref().map(Force::key);
            section.allow(&tags_and(&keys))?;
            let (kind, inner) = section.one_of(&keys)?;
            self.scene.world.forces.push(inner.read(kinds[kind], &[])?);
        }
        for section in top.list("probe", MAX_ITEMS)? {
            let probe = self.probe(&section)?;
            self.scene.world.probes.push(probe);
        }
        for section in top.list("lamp", MAX_LAMPS)? {
            let keys = LampKind::ALL.map(LampKind::key);
            let (kind, inner) = section.one_of(&keys)?;
            section.allow(&tags_and(&keys))?;
            self.scene.presentation.lamps.push(inner.read(Lamp::new(LampKind::ALL[kind]), &[])?);
        }
        self.tags(top)
    }

    /// Reads the marks, and the names of the entries that hold none themselves.
    fn tags(&mut self, top: &Section) -> Result<()> {
        let Presentation { names, marks, .. } = &mut self.scene.presentation;
        for list in List::TABLES {
            for (index, section) in top.list(list.key(), list.limit())?.iter().enumerate() {
                let name =
                    section.text("name")?.filter(|_| !matches!(list, List::Solid | List::Probe));
                names.extend(name.map(|name| ((list, index), name.into())));
                for mark in Mark::ALL.into_iter().filter(|mark| !mark.is_parameter_of(list)) {
                    marks.extend(section.flag(mark.key())?.then_some((list, index, mark)));
                }
            }
        }
        Ok(())
    }

    fn material(&mut self, section: &Section) -> Result<usize> {
        let name = section.text("material")?.unwrap_or("water");
        let presets = [&Material::presets()[..], &[Material::air()]].concat();
        let used = &mut self.scene.world.materials;
        let find = |list: &[Material]| list.iter().position(|material| material.name == name);
        if let Some(index) = find(used) {
            return Ok(index);
        }
        let material = match (find(&self.declared), find(&presets)) {
            (Some(index), _) => self.declared.remove(index),
            (None, Some(index)) => presets[index].clone(),
            (None, None) => {
                let known = used.iter().chain(&self.declared).chain(&presets);
                let nearest = nearest(name, known.map(|material| material.name.as_str()));
                let cause = format!(
                    "\"{}\" is neither built in nor in [materials]; the nearest is \"{}\"",
                    excerpt(name),
                    nearest.unwrap_or_default()
                );
                return Err(section.mistake_at("material", cause));
            }
        };
        used.push(material);
        Ok(used.len() - 1)
    }

    fn shape(&mut self, owner: &Section, kinds: &[&str]) -> Result<Shape> {
        let (kind, section) = owner.one_of(kinds)?;
        let section = section.on_map(kinds[kind], self.frame.as_ref())?;
        let whole = match kinds[kind] {
            "terrain" => self.terrains.remove(0),
            kind => read_shape(kind, &section, self.files)?,
        };
        read_cuts(owner, whole, self.files)
    }

    /// It is cropped as the solid's terrain is.
    fn manning_map(&mut self, solid: &Section) -> Result<Option<ManningMap>> {
        let Ok(Some(section)) = solid.table("manning") else { return Ok(None) };
        section.allow(&["file"])?;
        let file = section
            .text("file")?
            .ok_or_else(|| section.mistake("needs `file`, or must be a number"))?;
        let terrain = solid.get("terrain").and(self.terrains.first()).and_then(Shape::as_mesh);
        let crop = terrain.and_then(|it| it.model.cutout().crop);
        let model = (self.files.model(file, Cutout { crop, ..Cutout::default() }))
            .map_err(|error| section.mistake_at("file", format!("gives no raster: {error:#}")))?;
        Ok(Some(ManningMap(model)))
    }

    fn emitter(&mut self, section: &Section) -> Result<Emitter> {
        let rectangular = section.get("width").or(section.get("height")).is_some();
        if rectangular && section.get("diameter").is_some() {
            return Err(section.mistake_at("diameter", "can't stand beside `width` or `height`"));
        }
        let size =
            ["diameter", "width", "height"].into_iter().find(|key| section.get(key).is_some());
        if let Some(key) = size.filter(|_| section.get("mesh").is_some()) {
            return Err(section.mistake_at(key, "can't stand beside `mesh`"));
        }
        let mut blank = if rectangular { Emitter::rectangular() } else { Emitter::default() };
        blank.mesh = section.table("mesh")?.map(|it| read_mesh(&it, self.files)).transpose()?;
        let mut emitter =
            section.read(blank, &tags_and(&["material", "width", "height", "mesh"]))?;
        emitter.material = self.material(section)?;
        Ok(emitter)
    }

    fn probe(&self, section: &Section) -> Result<Probe> {
        let kinds = Measure::kinds();
        let keys = kinds.each_ref().map(Measure::key);
        section.allow(&tags_and(&keys))?;
        let (kind, inner) = section.one_of(&keys)?;
        let (inner, blank) = (inner.on_map(keys[kind], self.frame.as_ref())?, kinds[kind].clone());
        let others: &[&str] = if blank.has_solid() { &["solid"] } else { &[] };
        let mut measure = inner.read(blank, others)?;
        match &mut measure {
            Measure::Force { solid } | Measure::Moment { solid, .. } => {
                // A solid that is named "tank" takes precedence over the tank.
                let is_tank = inner.get("solid").and_then(Item::as_str) == Some("tank");
                let index = self.solid_index(&inner);
                *solid = if is_tank { index.ok() } else { Some(index?) };
            }
            Measure::Motion { solid } => *solid = self.solid_index(&inner)?,
            _ => {}
        }
        let taken = || self.scene.world.probes.iter().map(|probe| &probe.name);
        let name = section.text("name")?.map(Into::into).or_else(|| {
            let mut numbered = (1..).map(|number| format!("{}{number}", measure.key()));
            numbered.find(|name| taken().all(|taken| taken != name))
        });
        Ok(Probe { name: name.unwrap_or_default(), measure })
    }

    fn solid_index(&self, section: &Section) -> Result<usize> {
        let item = section.get("solid").ok_or_else(|| section.mistake("needs `solid`"))?;
        let solids = &self.scene.world.solids;
        let by_name = |name| solids.iter().position(|solid| solid.name.as_deref() == Some(name));
        let by_index = Item::as_integer(item).and_then(|index| usize::try_from(index).ok());
        (item.as_str().and_then(by_name).or(by_index))
            .filter(|&index| index < solids.len())
            .ok_or_else(|| {
                let cause = format!(
                    "must be the name, or the index from 0, of one of the {} solids, not {}",
                    solids.len(),
                    values::shown(item)
                );
                section.mistake_at("solid", cause)
            })
    }
}
