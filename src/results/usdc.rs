//! Writes a layer in USD's binary "crate" format, version 0.8, with the few kinds of value that an export has.
//!
//! The `openusd` crate could replace this, but its versions that build with Rust 1.95 write layers that USD refuses.

use std::collections::HashMap;

const IDENTIFIER: &[u8] = b"PXR-USDC\0\x08\0\0\0\0\0\0";
/// The text that follows the header in our files, and its place. Nothing in the layer refers to it.
pub const MARK: (usize, &[u8]) = (88, b"Millrace");
/// USD reads a shorter array of integers without decompressing it.
const SHORTEST_COMPRESSED: usize = 16;

// A value is represented by 64 bits: these flags, a byte for its type, and then itself or its place in the file.
const ARRAY: u64 = 1 << 63;
const INLINED: u64 = 1 << 62;
const COMPRESSED: u64 = 1 << 61;

#[derive(Clone)]
pub enum Value {
    Token(&'static str),
    /// The names of a prim's children.
    Names(Vec<String>),
    /// Whether a prim is a `def`, and not an `over`.
    IsDefined(bool),
    Float(f32),
    Double(f64),
    Float2([f32; 2]),
    Float3([f32; 3]),
    Double3([f64; 3]),
    /// With the real part last.
    Quaternion([f64; 4]),
    Ints(Vec<i32>),
    Floats(Vec<f32>),
    Float2s(Vec<[f32; 2]>),
    Float3s(Vec<[f32; 3]>),
    /// A single time sample.
    At(f64, Box<Value>),
}

/// A layer, a prim or an attribute.
#[derive(Default)]
pub struct Spec {
    fields: Vec<(&'static str, Value)>,
    attributes: Vec<(String, Spec)>,
    prims: Vec<(String, Spec)>,
}

impl Spec {
    pub fn set(&mut self, field: &'static str, value: Value) -> &mut Self {
        self.fields.retain(|(known, _)| *known != field);
        self.fields.push((field, value));
        self
    }

    /// The prim at a path below this. Those on the way that don't exist are added, as `over`s.
    pub fn prim(&mut self, path: &str) -> &mut Self {
        path.split('/').filter(|name| !name.is_empty()).fold(self, |parent, name| {
            let at =
                parent.prims.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
                    let fields = vec![("specifier", Value::IsDefined(false))];
                    parent.prims.push((name.into(), Self { fields, ..Self::default() }));
                    parent.prims.len() - 1
                });
            &mut parent.prims[at].1
        })
    }

    pub fn add_attribute(&mut self, name: &str, type_name: &'static str) -> &mut Self {
        let (_, attribute) = self.attributes.push_mut((name.into(), Self::default()));
        attribute.set("typeName", Value::Token(type_name))
    }

    /// The file of the layer that this is the root of.
    pub fn encode(&self) -> Vec<u8> {
        let mut file = Encoder { out: IDENTIFIER.into(), ..Encoder::default() };
        file.out.resize(MARK.0, 0);
        file.out.extend(MARK.1);
        // An attribute's path has its name's index negated, so no name can be the first token.
        file.token("");
        file.spec(self, 0, Kind::Layer, false);
        file.finish()
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Attribute = 1,
    Prim = 6,
    Layer = 7,
}

/// The values are written as they come, and the tables that refer to them at the end.
#[derive(Default)]
struct Encoder {
    out: Vec<u8>,
    tokens: HashMap<String, i32>,
    token_text: String,
    field_names: Vec<i32>,
    field_values: Vec<u64>,
    /// The fields of each spec in turn, with −1 after them.
    field_sets: Vec<i32>,
    /// For each spec, depth first: its name, the way to the next in the tree, its field set and its kind.
    specs: Vec<[i32; 4]>,
}

impl Encoder {
    fn token(&mut self, text: &str) -> i32 {
        let next = self.tokens.len() as i32;
        *self.tokens.entry(text.into()).or_insert_with(|| {
            self.token_text.extend([text, "\0"]);
            next
        })
    }

    fn spec(&mut self, spec: &Spec, name: i32, kind: Kind, has_sibling: bool) {
        let (index, field_set) = (self.specs.len(), self.field_sets.len() as i32);
        let lists = [("properties", &spec.attributes), ("primChildren", &spec.prims)];
        let lists = Vec::from_iter(lists.iter().filter(|(_, list)| !list.is_empty()).map(
            |(field, list)| {
                (*field, Value::Names(list.iter().map(|(name, _)| name.clone()).collect()))
            },
        ));
        for (field, value) in spec.fields.iter().chain(&lists) {
            let (field, value) = (self.token(field), self.value(value));
            self.field_sets.push(self.field_names.len() as i32);
            self.field_names.push(field);
            self.field_values.push(value);
        }
        self.field_sets.push(-1);
        self.specs.push([name, 0, field_set, kind as i32]);

        let attributes = spec.attributes.iter().map(|child| (child, -1, Kind::Attribute));
        let mut children =
            attributes.chain(spec.prims.iter().map(|child| (child, 1, Kind::Prim))).peekable();
        while let Some(((name, child), sign, kind)) = children.next() {
            let name = sign * self.token(name);
            self.spec(child, name, kind, children.peek().is_some());
        }
        self.specs[index][1] = match (lists.is_empty(), has_sibling) {
            (true, false) => -2,
            (false, false) => -1,
            (true, true) => 0,
            (false, true) => (self.specs.len() - index) as i32,
        };
    }

    /// Writes a value, unless it fits in its representation, which this returns.
    fn value(&mut self, value: &Value) -> u64 {
        let inlined = |kind: u64, bits: u32| INLINED | kind << 48 | u64::from(bits);
        let floats = |values: &[f32]| Vec::from_iter(values.iter().flat_map(|it| it.to_le_bytes()));
        let doubles =
            |values: &[f64]| Vec::from_iter(values.iter().flat_map(|it| it.to_le_bytes()));
        let ints = |values: &[i32]| Vec::from_iter(values.iter().flat_map(|it| it.to_le_bytes()));
        match value {
            Value::Float(value) => inlined(8, value.to_bits()),
            Value::Token(text) => inlined(11, self.token(text) as u32),
            Value::IsDefined(is_defined) => inlined(42, u32::from(!is_defined)),
            Value::Double(value) => self.place(9, &doubles(&[*value])),
            Value::Quaternion(parts) => self.place(16, &doubles(parts)),
            Value::Float2(parts) => self.place(20, &floats(parts)),
            Value::Double3(parts) => self.place(23, &doubles(parts)),
            Value::Float3(parts) => self.place(24, &floats(parts)),
            Value::Ints(all) if all.len() < SHORTEST_COMPRESSED => {
                ARRAY | self.list(3, all.len(), &ints(all))
            }
            Value::Ints(all) => ARRAY | COMPRESSED | self.list(3, all.len(), &packed(all)),
            Value::Floats(all) => ARRAY | self.list(8, all.len(), &floats(all)),
            Value::Float2s(all) => ARRAY | self.list(20, all.len(), &floats(all.as_flattened())),
            Value::Float3s(all) => ARRAY | self.list(24, all.len(), &floats(all.as_flattened())),
            Value::Names(names) => {
                let tokens = Vec::from_iter(names.iter().map(|name| self.token(name)));
                self.list(41, tokens.len(), &ints(&tokens))
            }
            Value::At(time, value) => {
                // Each 8 is the distance from itself to what follows.
                let parts = [8, self.list(48, 1, &doubles(&[*time])), 8, 1, self.value(value)];
                self.place(46, parts.map(u64::to_le_bytes).as_flattened())
            }
        }
    }

    fn place(&mut self, kind: u64, bytes: &[u8]) -> u64 {
        let start = self.out.len().next_multiple_of(8);
        self.out.resize(start, 0);
        self.out.extend(bytes);
        kind << 48 | start as u64
    }

    fn list(&mut self, kind: u64, length: usize, bytes: &[u8]) -> u64 {
        let representation = self.place(kind, &size(length));
        self.out.extend(bytes);
        representation
    }

    fn finish(self) -> Vec<u8> {
        let Self { mut out, tokens, token_text, field_names, field_values, field_sets, specs } =
            self;
        let [names, jumps, sets, kinds] =
            [0, 1, 2, 3].map(|at| packed(&Vec::from_iter(specs.iter().map(|it| it[at]))));
        let (count, paths) = (size(specs.len()), packed(&Vec::from_iter(0..specs.len() as i32)));
        let values = Vec::from_iter(field_values.iter().flat_map(|it| it.to_le_bytes()));
        let sections = [
            (
                "TOKENS",
                vec![size(tokens.len()), size(token_text.len()), compressed(token_text.as_bytes())],
            ),
            ("STRINGS", vec![size(0)]),
            ("FIELDS", vec![size(field_names.len()), packed(&field_names), compressed(&values)]),
            ("FIELDSETS", vec![size(field_sets.len()), packed(&field_sets)]),
            ("PATHS", vec![count.clone(), count.clone(), paths.clone(), names, jumps]),
            ("SPECS", vec![count, paths, sets, kinds]),
        ];
        let mut contents = size(sections.len());
        for (name, parts) in sections {
            let bytes = parts.concat();
            contents.extend(
                [format!("{name:\0<16}").into_bytes(), size(out.len()), size(bytes.len())].concat(),
            );
            out.extend(bytes);
        }
        let place = size(out.len());
        out[IDENTIFIER.len()..][..place.len()].copy_from_slice(&place);
        out.extend(contents);
        out
    }
}

fn size(size: usize) -> Vec<u8> {
    (size as u64).to_le_bytes().into()
}

/// One block of LZ4, after its size and a zero for "no more blocks".
fn compressed(bytes: &[u8]) -> Vec<u8> {
    let block = lz4_flex::block::compress(bytes);
    [size(block.len() + 1), vec![0], block].concat()
}

/// Integers as the steps between them: the commonest step, which is taken to be zero, two bits for the width of
/// each step, and then the steps.
fn packed(values: &[i32]) -> Vec<u8> {
    let (mut bytes, mut last) = (vec![0; 4 + values.len().div_ceil(4)], 0);
    for (index, &value) in values.iter().enumerate() {
        let step = value.wrapping_sub(std::mem::replace(&mut last, value));
        let (code, width) = match step {
            0 => (0, 0),
            -0x80..0x80 => (1, 1),
            -0x8000..0x8000 => (2, 2),
            _ => (3, 4),
        };
        bytes[4 + index / 4] |= code << (index % 4 * 2);
        bytes.extend(&step.to_le_bytes()[..width]);
    }
    compressed(&bytes)
}
