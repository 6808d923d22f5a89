//! Imports in `src` point one way, between files and between folders.
//!
//! A name counts for the file that defines it, whatever re-exports it on the way. Test code may
//! import anything. A call of a method names no file, and so is not seen.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Expr, Item, Meta, Token, UseTree, Visibility};

/// A path, such as `["sim", "step"]`. A module's is from the crate's root.
type Names = Vec<String>;
type Graph = BTreeMap<Names, BTreeSet<Names>>;

#[derive(Default)]
struct File {
    /// The modules that it declares, in files of their own.
    children: BTreeSet<String>,
    /// Those that only tests have.
    tests: BTreeSet<String>,
    defined: BTreeSet<String>,
    /// What each `use` calls its path.
    imported: Vec<(String, Names)>,
    globs: Vec<Names>,
    /// Every path in it, except those that it only re-exports.
    used: Vec<Names>,
    /// How many inline modules the visit is inside.
    depth: usize,
}

impl File {
    /// The path as it would be written outside any inline module.
    fn lifted(&self, path: Names) -> Names {
        let ups = path.iter().take(self.depth).take_while(|name| *name == "super").count();
        path[ups..].to_vec()
    }

    fn import(&mut self, mut path: Names, tree: &UseTree, is_private: bool) {
        let (name, alias) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.import(path, &step.tree, is_private);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|it| self.import(path.clone(), it, is_private));
            }
            UseTree::Glob(_) => return self.globs.push(self.lifted(path)),
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(name) => (&name.ident, Some(name.rename.to_string())),
        };
        path.extend((name != "self").then(|| name.to_string()));
        let path = self.lifted(path);
        self.imported.push((alias.unwrap_or_else(|| path[path.len() - 1].clone()), path.clone()));
        self.used.extend(is_private.then_some(path));
    }
}

impl Visit<'_> for File {
    fn visit_item(&mut self, item: &Item) {
        let (attributes, name) = match item {
            Item::Const(it) => (&it.attrs, Some(&it.ident)),
            Item::Enum(it) => (&it.attrs, Some(&it.ident)),
            Item::Fn(it) => (&it.attrs, Some(&it.sig.ident)),
            Item::Impl(it) => (&it.attrs, None),
            Item::Macro(it) => (&it.attrs, it.ident.as_ref()),
            Item::Mod(it) => (&it.attrs, it.content.as_ref().map(|_| &it.ident)),
            Item::Static(it) => (&it.attrs, Some(&it.ident)),
            Item::Struct(it) => (&it.attrs, Some(&it.ident)),
            Item::Trait(it) => (&it.attrs, Some(&it.ident)),
            Item::Type(it) => (&it.attrs, Some(&it.ident)),
            Item::Use(it) => (&it.attrs, None),
            _ => return,
        };
        let is_for_tests = attributes.iter().any(|attribute| {
            matches!(&attribute.meta, Meta::List(list) if list.tokens.to_string() == "test")
        });
        if is_for_tests {
            if let Item::Mod(it) = item {
                self.tests.insert(it.ident.to_string());
            }
            return;
        }
        self.defined.extend(name.map(ToString::to_string));
        match item {
            Item::Use(it) => {
                self.import(Vec::new(), &it.tree, matches!(it.vis, Visibility::Inherited))
            }
            Item::Mod(it) if it.content.is_none() => {
                self.children.insert(it.ident.to_string());
            }
            Item::Mod(it) => {
                self.depth += 1;
                visit::visit_item_mod(self, it);
                self.depth -= 1;
            }
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let names = path.segments.iter().map(|segment| segment.ident.to_string());
        self.used.push(self.lifted(names.collect()));
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        arguments.iter().flatten().for_each(|argument| self.visit_expr(argument));
        self.visit_path(&call.path);
    }

    fn visit_visibility(&mut self, _: &Visibility) {}
}

struct Crate(BTreeMap<Names, File>);

impl Crate {
    fn read(src: &Path) -> Self {
        let (mut files, mut unread) = (BTreeMap::new(), vec![(Names::new(), src.to_owned())]);
        while let Some((module, path)) = unread.pop() {
            let root = if module.is_empty() { "lib.rs" } else { "mod.rs" };
            let source = if path.is_dir() { path.join(root) } else { path.clone() };
            let mut file = File::default();
            file.visit_file(&syn::parse_file(&fs::read_to_string(&source).unwrap()).unwrap());
            // From the folder and not from `children`, to find the files for other systems too.
            for child in fs::read_dir(&path).into_iter().flatten().map(|it| it.unwrap().path()) {
                let name = child.file_stem().unwrap().to_str().unwrap();
                let is_rust =
                    child.join("mod.rs").exists() || child.extension() == Some("rs".as_ref());
                if is_rust && child != source && !file.tests.contains(name) {
                    unread.push((inside(&module, name), child));
                }
            }
            files.insert(module, file);
        }
        Self(files)
    }

    /// The file that a path leads to from another, and whether it names something in that file.
    fn resolve(&self, from: &[String], path: &[String], hops: u32) -> Option<(Names, bool)> {
        let Some((first, rest)) = path.split_first() else { return Some((from.to_vec(), false)) };
        // Globs can lead round and round, as can `use toml::toml`.
        let (file, hops) = (self.0.get(from)?, hops.checked_sub(1)?);
        let through = |path: &[String], rest| self.resolve(from, &[path, rest].concat(), hops);
        let mut imports = file.imported.iter().filter(|(name, _)| name == first).peekable();
        match &**first {
            "crate" => self.resolve(&[], rest, hops),
            "super" => self.resolve(&from[..from.len() - 1], rest, hops),
            "self" => self.resolve(from, rest, hops),
            _ if file.children.contains(first) && !rest.is_empty() => {
                self.resolve(&inside(from, first), rest, hops)
            }
            _ if file.defined.contains(first) => Some((from.to_vec(), true)),
            _ if imports.peek().is_some() => imports.find_map(|(_, path)| through(path, rest)),
            _ if file.children.contains(first) => Some((inside(from, first), false)),
            _ => (file.globs.iter().filter(|glob| glob.first() != Some(first)))
                .find_map(|glob| through(glob, path)),
        }
    }

    /// A circle in each folder that has one, among its files and the folders in it. A circle
    /// between any files shows as one in the innermost folder that holds them all.
    fn circles(&self) -> Vec<String> {
        let mut folders = BTreeMap::<&[String], Graph>::new();
        for (from, file) in &self.0 {
            for path in &file.used {
                let Some((to, true)) = self.resolve(from, path, 16) else { continue };
                let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
                let [a, b] = [from, &to].map(|end| end.iter().take(shared + 1).cloned().collect());
                if a != b {
                    folders.entry(&from[..shared]).or_default().entry(a).or_default().insert(b);
                }
            }
        }
        folders.into_values().filter_map(circle).collect()
    }
}

fn inside(module: &[String], child: &str) -> Names {
    module.iter().cloned().chain([child.into()]).collect()
}

fn circle(mut graph: Graph) -> Option<String> {
    // What imports nothing that is left is in no circle.
    while let Some(leaf) =
        graph.keys().find(|node| graph[*node].iter().all(|to| !graph.contains_key(to))).cloned()
    {
        graph.remove(&leaf);
    }
    let mut trail = vec![graph.keys().next()?];
    loop {
        let next = graph[trail[trail.len() - 1]].iter().find(|to| graph.contains_key(*to))?;
        let start = trail.iter().position(|node| *node == next);
        if let Some(start) = start {
            let mut names = Vec::from_iter(trail[start..].iter().map(|it| it.join("::")));
            let first = (0..names.len()).min_by_key(|&index| &names[index])?;
            names.rotate_left(first);
            return Some(format!("{} → {}", names.join(" → "), names[0]));
        }
        trail.push(next);
    }
}

#[test]
fn src_has_no_import_circle() {
    let source = Crate::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    assert!(source.0.len() > 100, "only {} files were found", source.0.len());
    let circles = source.circles();
    assert!(circles.is_empty(), "\n{}", circles.join("\n"));
}

#[test]
fn a_circle_is_found_however_it_is_written() {
    let circles = |last: &str| {
        let src = tempfile::tempdir().unwrap();
        fs::create_dir(src.path().join("a")).unwrap();
        for (name, text) in [
            ("lib.rs", "mod a; mod b;"),
            ("a/mod.rs", "mod x; mod y; pub use x::X; pub use y::Y; pub fn f() { y::g() }"),
            ("a/x.rs", "use super::Y; pub struct X(Y);"),
            ("b.rs", "pub struct B(crate::a::X);"),
            ("a/y.rs", &format!("pub struct Y; pub fn g() {{}} {last}")),
        ] {
            fs::write(src.path().join(name), text).unwrap();
        }
        Crate::read(src.path()).circles().concat()
    };
    for (last, found) in [
        ("", ""),
        ("#[cfg(test)] mod tests { use crate::b::B; }", ""),
        ("use super::{X as Z};", "a::x → a::y → a::x"),
        ("use crate::a::*; fn h(_: X) {}", "a::x → a::y → a::x"),
        ("mod inner { use super::super::x::X; }", "a::x → a::y → a::x"),
        ("fn h() { assert!(super::f()) }", "a → a::y → a"),
        ("use crate::b; fn h(_: b::B) {}", "a → b → a"),
    ] {
        assert_eq!(circles(last), found, "{last}");
    }
}
