//! The text of `scene.usda`: the prims, their materials, and where to find the clips.

use std::fmt::Write;
use std::ops::RangeInclusive;

use super::cast::{Cast, GROUPS};
use crate::picture::{Lamp, LampShape, Liquid, Prop, Shot};
use crate::results::export::formats::Format;
use crate::results::export::names::ExportFile;
use crate::results::kind::STAGE_START;

/// The clips have the values of these.
const TRANSFORM: &str = r#"double3 xformOp:translate
quatd xformOp:orient
double3 xformOp:scale
uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:orient", "xformOp:scale"]
"#;
const BINDS: &str = "prepend apiSchemas = [\"MaterialBindingAPI\"]\n";
const UNDIVIDED: &str = "uniform token subdivisionScheme = \"none\"\n";
/// Clear liquid and glass are a little opaque, or a viewport would show nothing of them.
const LIQUID_OPACITY: f64 = 0.3;
const GLASS_OPACITY: f64 = 0.15;

/// A time code is a frame's number.
pub fn stage(cast: &Cast, frames: RangeInclusive<u64>, fps: f64) -> String {
    let (shot, first, last) = (&cast.shot, *frames.start(), *frames.end());
    // A template would be shorter, but USD's own tools warn that it names no file.
    let list = |item: &dyn Fn(u64) -> String| Vec::from_iter(frames.clone().map(item)).join(", ");
    let files = list(&|number| format!("@./{}@", ExportFile::Frame(number, Format::Usd).name()));
    let active = list(&|number| format!("({number}, {})", number - first));
    let clips = format!(
        r#"kind = "component"
clips = {{
    dictionary default = {{
        asset[] assetPaths = [{files}]
        double2[] active = [{active}]
        asset manifestAssetPath = @./{}@
        string primPath = "/World"
    }}
}}
"#,
        ExportFile::Manifest.name()
    );
    let [solids, scenery, ground] = [0, 1, 2].map(|group| {
        let props = cast.props(group).map(|(name, it)| prop(GROUPS[group], &name, it));
        prim(
            "Scope",
            GROUPS[group].rsplit('/').next().unwrap_or_default(),
            "",
            &String::from_iter(props),
        )
    });
    let lamps = String::from_iter(shot.lamps.iter().enumerate().map(lamp));
    let tank =
        prim("Xform", "Tank", "", &[TRANSFORM, &water(cast), &solids, &scenery, &lamps].concat());
    let liquids = cast.liquids().map(|(name, it)| liquid(&name, it));
    let liquids = prim("Scope", "Liquids", "", &String::from_iter(liquids));
    let world = prim(
        "Xform",
        "World",
        &clips,
        &[camera(shot, fps), sky(shot), tank, ground, liquids].concat(),
    );
    let [width, height] = shot.film.size;
    let settings =
        format!("rel camera = </World/Camera>\nuniform int2 resolution = ({width}, {height})\n");
    format!(
        r#"{STAGE_START} Put your changes in a layer over it, since a resumed run writes it again.
(
    defaultPrim = "World"
    upAxis = "Y"
    metersPerUnit = 1
    startTimeCode = {first}
    endTimeCode = {last}
    timeCodesPerSecond = {fps}
    framesPerSecond = {fps}
    renderSettingsPrimPath = "/Render/Settings"
)
{world}{}"#,
        prim("Scope", "Render", "", &prim("RenderSettings", "Settings", "", &settings))
    )
}

fn prim(kind: &str, name: &str, metadata: &str, body: &str) -> String {
    let indented = |text: &str| {
        let line = |line: &str| if line.is_empty() { "\n".into() } else { format!("    {line}\n") };
        String::from_iter(text.lines().map(line))
    };
    let metadata =
        if metadata.is_empty() { String::new() } else { format!(" (\n{})", indented(metadata)) };
    format!("\ndef {kind} \"{name}\"{metadata}\n{{\n{}}}\n", indented(body))
}

/// The metadata that keeps a user's name as it was written.
fn display_name(name: &str) -> String {
    let mut text = String::new();
    for character in name.chars() {
        match character {
            '"' | '\\' | '\0'..' ' | '\x7f' => _ = write!(text, "\\x{:02x}", u32::from(character)),
            _ => text.push(character),
        }
    }
    format!("displayName = \"{text}\"\n")
}

fn triple([red, green, blue]: [f32; 3]) -> String {
    format!("({red}, {green}, {blue})")
}

fn binding(material: &str) -> String {
    format!("rel material:binding = <{material}>\n")
}

/// A material at a path. `inputs` are those of its preview surface, and `more` is the rest of its body.
fn material(path: &str, metadata: &str, inputs: &str, more: &str) -> String {
    let surface =
        shader("Surface", "UsdPreviewSurface", &format!("{inputs}token outputs:surface\n"));
    let body = format!(
        "token outputs:surface.connect = <{path}/Surface.outputs:surface>\n{more}{surface}"
    );
    prim("Material", path.rsplit('/').next().unwrap_or_default(), metadata, &body)
}

fn shader(name: &str, id: &str, body: &str) -> String {
    prim("Shader", name, "", &format!("uniform token info:id = \"{id}\"\n{body}"))
}

fn prop(group: &str, name: &str, prop: &Prop) -> String {
    let Prop { file, roughness, metal, glass, .. } = prop;
    let path = format!("{group}/{name}/Material");
    let opacity = (1.0 - glass).max(if prop.thin { 0.01 } else { GLASS_OPACITY });
    // An input's own value is for a program that reads no textures.
    let mut inputs = format!(
        "color3f inputs:diffuseColor = {}\nfloat inputs:roughness = {roughness}\nfloat inputs:metallic = {metal}\n\
         float inputs:ior = 1.5\nfloat inputs:opacity = {opacity}\n",
        triple(prop.linear_color())
    );
    let mut textures = String::new();
    if let Some([colors, finish]) = &prop.texture {
        let image = |name, file, space, outputs| {
            let body = format!(
                "asset inputs:file = @./{file}@\ntoken inputs:sourceColorSpace = \"{space}\"\n\
                 float2 inputs:st.connect = <{path}/Place.outputs:result>\n{outputs}"
            );
            shader(name, "UsdUVTexture", &body)
        };
        let place = "string inputs:varname = \"st\"\nfloat2 outputs:result\n";
        textures = shader("Place", "UsdPrimvarReader_float2", place)
            + &image("Colors", colors, "sRGB", "float3 outputs:rgb\n")
            + &image("Finish", finish, "raw", "float outputs:r\nfloat outputs:g\n");
        inputs += &format!(
            "color3f inputs:diffuseColor.connect = <{path}/Colors.outputs:rgb>\n\
             float inputs:roughness.connect = <{path}/Finish.outputs:r>\n"
        );
        if prop.fades {
            inputs += &format!("float inputs:opacity.connect = <{path}/Finish.outputs:g>\n");
        }
    }
    // USD has no common way to say that a surface shows only shadows.
    let purpose = if prop.shadow_catcher { "uniform token purpose = \"guide\"\n" } else { "" };
    let reference = format!("{BINDS}prepend references = @./{file}@\n");
    let shape = prim("Mesh", "Shape", &reference, &[UNDIVIDED, purpose, &binding(&path)].concat());
    let body = [TRANSFORM, &shape, &material(&path, "", &inputs, &textures)].concat();
    prim("Xform", name, &display_name(&prop.name), &body)
}

fn liquid(name: &str, liquid: &Liquid) -> String {
    let Liquid { color, refractive_index, absorption, scattering, roughness, .. } = *liquid;
    let inputs = format!(
        "color3f inputs:diffuseColor = {}\nfloat inputs:roughness = {roughness}\n\
         float inputs:ior = {refractive_index}\nfloat inputs:opacity = {}\n",
        triple(color),
        if liquid.opaque { 1.0 } else { LIQUID_OPACITY }
    );
    let optics = format!(
        "custom float3 millrace:absorption = {}\ncustom float millrace:scattering = {scattering}\n",
        triple(absorption)
    );
    material(&format!("/World/Liquids/{name}"), &display_name(&liquid.name), &inputs, &optics)
}

/// The liquid, the whitewater and any open water.
fn water(cast: &Cast) -> String {
    let bound = |name: &str| binding(&format!("/World/Liquids/{name}"));
    let first = UNDIVIDED.to_owned()
        + &cast.liquids().next().map_or(String::new(), |(name, _)| bound(&name));
    let mut body =
        format!("{first}float[] primvars:contact (\n    interpolation = \"vertex\"\n)\n");
    if cast.is_mixture() {
        body += "uniform token subsetFamily:materialBind:familyType = \"nonOverlapping\"\n";
        let family =
            "uniform token elementType = \"face\"\nuniform token familyName = \"materialBind\"\n";
        let subset = |(name, _): (String, _)| {
            prim("GeomSubset", &name, BINDS, &[family, &bound(&name)].concat())
        };
        body.extend(cast.liquids().map(subset));
    }
    let (foam, white) = ("/World/Tank/Foam", "color3f inputs:diffuseColor = (0.9, 0.9, 0.9)\n");
    let open_water = cast.has_open_water.then(|| prim("Mesh", "OpenWater", BINDS, &first));
    prim("Mesh", "Liquid", BINDS, &body)
        + &prim("Points", "Whitewater", BINDS, &binding(foam))
        + &material(foam, "", white, "")
        + &open_water.unwrap_or_default()
}

fn camera(Shot { camera, film, .. }: &Shot, fps: f64) -> String {
    let projection = if camera.orthographic { "orthographic" } else { "perspective" };
    // The liquid moves on from a frame by its velocities, so the shutter opens there.
    let body = format!(
        "{TRANSFORM}token projection = \"{projection}\"\nfloat exposure = {}\ndouble shutter:close = {}\n",
        film.exposure,
        film.shutter * film.time_scale * fps
    );
    prim("Camera", "Camera", "", &body)
}

fn sky(Shot { sun, sky, .. }: &Shot) -> String {
    let dome = format!(
        "asset inputs:texture:file = @./{}@\ntoken inputs:texture:format = \"latlong\"\n\
         float xformOp:rotateY\nuniform token[] xformOpOrder = [\"xformOp:rotateY\"]\n",
        sky.file
    );
    let sun =
        format!("{TRANSFORM}bool inputs:normalize = true\nfloat inputs:angle = {}\n", sun.angle);
    prim("DomeLight", "Sky", "", &dome) + &prim("DistantLight", "Sun", "", &sun)
}

fn lamp((index, lamp): (usize, &Lamp)) -> String {
    let (kind, metadata) = match lamp.shape {
        LampShape::Point { .. } => ("SphereLight", ""),
        LampShape::Spot { .. } => ("SphereLight", "prepend apiSchemas = [\"ShapingAPI\"]\n"),
        LampShape::Area { .. } => ("RectLight", ""),
    };
    prim(
        kind,
        &format!("Lamp_{index}"),
        metadata,
        &format!("{TRANSFORM}bool inputs:normalize = true\n"),
    )
}
