//! PLY, as text or binary in either byte order.
//!
//! `ply-rs-bw` refuses blank lines, and a header that states too many rows can exhaust its memory.

use anyhow::{Context, Result, bail, ensure};

use super::polygons::{Polygons, read_number};
use crate::files::input::{self, excerpt};

const TRUNCATED: &str = "the file ends here: it is cut, or its header states too many";

struct Element {
    name: String,
    count: u64,
    properties: Vec<Property>,
}

struct Property {
    name: String,
    /// The type of the length, if the property is a list.
    length: Option<Scalar>,
    value: Scalar,
}

/// A number's type, with its width in bytes.
#[derive(Clone, Copy)]
enum Scalar {
    Signed(usize),
    Unsigned(usize),
    Float(usize),
}

enum Body<'a> {
    Text(std::str::SplitWhitespace<'a>),
    Binary { rest: &'a [u8], big_endian: bool },
}

pub fn read(bytes: &[u8]) -> Result<Polygons> {
    const END: &str = "end_header";
    // A text file may be in any encoding, and a binary one's header is ASCII.
    let end = bytes.windows(END.len()).position(|word| word == END.as_bytes());
    let (text, binary);
    if let Some(end) = end
        && let header = input::decode(&bytes[..end])?
        && header.contains("format binary_")
    {
        let rest = &bytes[end + END.len()..];
        (text, binary) = (header + END, rest.strip_prefix(b"\r\n").or(rest.get(1..)));
    } else {
        (text, binary) = (input::decode(bytes)?, None);
    }
    ensure!(text.trim_start().starts_with("ply"), "it is not PLY, which starts with `ply`");
    let (header, words) = text.split_once(END).context("it is cut: its header has no end")?;
    let mut body = match binary {
        Some(rest) => Body::Binary { rest, big_endian: header.contains("format binary_big") },
        None => Body::Text(words.split_whitespace()),
    };

    let mut elements = Vec::new();
    for (number, line) in (1..).zip(header.lines()) {
        read_header_line(line, &mut elements).with_context(|| format!("line {number}"))?;
    }
    let mut polygons = Polygons::default();
    // An element without properties takes no bytes, however many are stated.
    for element in elements.iter().filter(|element| !element.properties.is_empty()) {
        let has = |name: &&str| element.properties.iter().any(|property| property.name == *name);
        ensure!(
            element.name != "vertex" || ["x", "y", "z"].iter().all(has),
            "vertices need x, y, z"
        );
        for number in 1..=element.count {
            read_row(element, &mut body, &mut polygons)
                .with_context(|| format!("{} {number} of {}", element.name, element.count))?;
        }
    }
    Ok(polygons)
}

fn read_header_line(line: &str, elements: &mut Vec<Element>) -> Result<()> {
    let (name, length, value) = match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["element", name, count] => {
            let count = count.parse().ok().context("a count must be a whole number from 0")?;
            elements.push(Element { name: excerpt(name), count, properties: Vec::new() });
            return Ok(());
        }
        ["property", "list", length, value, name] => (name, Some(scalar(length)?), scalar(value)?),
        ["property", value, name] => (name, None, scalar(value)?),
        ["element" | "property", ..] => bail!("`{}` has too few or too many words", excerpt(line)),
        _ => return Ok(()),
    };
    let element = elements.last_mut().context("a property comes before any element")?;
    element.properties.push(Property { name: name.into(), length, value });
    Ok(())
}

fn scalar(name: &str) -> Result<Scalar> {
    Ok(match name {
        "char" | "int8" => Scalar::Signed(1),
        "short" | "int16" => Scalar::Signed(2),
        "int" | "int32" => Scalar::Signed(4),
        "int64" => Scalar::Signed(8),
        "uchar" | "uint8" => Scalar::Unsigned(1),
        "ushort" | "uint16" => Scalar::Unsigned(2),
        "uint" | "uint32" => Scalar::Unsigned(4),
        "uint64" => Scalar::Unsigned(8),
        "float" | "float32" => Scalar::Float(4),
        "double" | "float64" => Scalar::Float(8),
        _ => bail!("`{}` is not a type", excerpt(name)),
    })
}

fn read_row(element: &Element, body: &mut Body, polygons: &mut Polygons) -> Result<()> {
    let mut vertex = [0.0; 3];
    for property in &element.properties {
        match (property.length, property.name.as_str()) {
            (None, name) => {
                let value = body.number(property.value)?;
                if let Some(axis) = ["x", "y", "z"].iter().position(|axis| *axis == name) {
                    vertex[axis] = value;
                }
            }
            (Some(length), "vertex_indices" | "vertex_index") if element.name == "face" => {
                let corners = (0..body.whole(length)?).map(|_| body.whole(property.value));
                polygons.add_face(&corners.collect::<Result<Vec<_>>>()?)?;
            }
            (Some(length), _) => {
                (0..body.whole(length)?).try_for_each(|_| body.number(property.value).map(drop))?;
            }
        }
    }
    if element.name == "vertex" {
        polygons.add_vertex(vertex)?;
    }
    Ok(())
}

impl Body<'_> {
    fn number(&mut self, scalar: Scalar) -> Result<f64> {
        let (rest, big_endian) = match self {
            Self::Text(words) => return read_number(words.next().context(TRUNCATED)?),
            Self::Binary { rest, big_endian } => (rest, *big_endian),
        };
        let (Scalar::Signed(width) | Scalar::Unsigned(width) | Scalar::Float(width)) = scalar;
        let mut bytes = [0; 8];
        bytes[..width].copy_from_slice(rest.split_off(..width).context(TRUNCATED)?);
        if big_endian {
            bytes[..width].reverse();
        }
        let (bits, spare) = (u64::from_le_bytes(bytes), 64 - 8 * width);
        Ok(match scalar {
            Scalar::Signed(_) => ((bits << spare) as i64 >> spare) as f64,
            Scalar::Unsigned(_) => bits as f64,
            Scalar::Float(4) => f32::from_bits(bits as u32).into(),
            Scalar::Float(_) => f64::from_bits(bits),
        })
    }

    fn whole(&mut self, scalar: Scalar) -> Result<u32> {
        let number = self.number(scalar)?;
        ensure!(f64::from(number as u32) == number, "{number} is not a count or an index");
        Ok(number as u32)
    }
}
