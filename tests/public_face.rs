//! `millrace run` and the validation use the simulator only as another crate could.
//!
//! They are in the same crate, so the compiler would let them reach further. A member is judged where
//! the name of its receiver gives its type away.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Expr, ImplItem, Item, Member, Token, Type, UseTree, Visibility};

const LIBRARY: [&str; 3] = ["scene", "sim", "output"];
const USERS: [&str; 6] =
    ["cli/run", "cli/options.rs", "cli/validate.rs", "cli/laws.rs", "results", "validation"];
const RECEIVERS: [(&str, &str); 6] = [
    ("simulation", "Simulation"),
    ("scene", "Scene"),
    ("world", "World"),
    ("shape", "Shape"),
    ("checkpoint", "Checkpoint"),
    ("file", "SceneFile"),
];

fn src(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(path)
}

fn files_in(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| files_in(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

fn parse(path: &Path) -> syn::File {
    syn::parse_file(&fs::read_to_string(path).unwrap()).unwrap()
}

fn paths_in(tree: &UseTree) -> Vec<Vec<String>> {
    match tree {
        UseTree::Path(step) => {
            let rest = paths_in(&step.tree).into_iter();
            rest.map(|rest| [vec![step.ident.to_string()], rest].concat()).collect()
        }
        UseTree::Group(group) => group.items.iter().flat_map(paths_in).collect(),
        UseTree::Name(it) => vec![vec![it.ident.to_string()]],
        UseTree::Rename(it) => vec![vec![it.ident.to_string()]],
        UseTree::Glob(_) => vec![vec!["*".into()]],
    }
}

#[derive(Default)]
struct Judge {
    exported: BTreeMap<String, BTreeSet<String>>,
    /// Each as `Type::member`.
    hidden_members: BTreeSet<String>,
    offences: Vec<String>,
}

impl Judge {
    fn new() -> Self {
        let (mut judge, is_public) =
            (Self::default(), |it: &_| matches!(it, Visibility::Public(_)));
        for module in LIBRARY {
            let names = judge.exported.entry(module.into()).or_default();
            names.insert("self".into());
            for item in parse(&src(module).join("mod.rs")).items {
                match item {
                    Item::Use(it) if is_public(&it.vis) => {
                        names.extend(paths_in(&it.tree).into_iter().filter_map(|mut it| it.pop()))
                    }
                    Item::Type(it) if is_public(&it.vis) => _ = names.insert(it.ident.to_string()),
                    _ => {}
                }
            }
            for item in files_in(src(module)).iter().flat_map(|path| parse(path).items) {
                let (owner, members) = match item {
                    Item::Struct(it) => {
                        let named =
                            it.fields.into_iter().filter_map(|it| Some((it.ident?, it.vis)));
                        (it.ident, Vec::from_iter(named))
                    }
                    Item::Impl(it) => {
                        let Type::Path(owner) = *it.self_ty else { continue };
                        let functions = it.items.into_iter().filter_map(|item| match item {
                            ImplItem::Fn(it) => Some((it.sig.ident, it.vis)),
                            _ => None,
                        });
                        (owner.path.segments[0].ident.clone(), functions.collect())
                    }
                    _ => continue,
                };
                // What is wholly private, the compiler refuses by itself.
                let hidden =
                    members.iter().filter(|(_, it)| matches!(it, Visibility::Restricted(_)));
                judge.hidden_members.extend(hidden.map(|(name, _)| format!("{owner}::{name}")));
            }
        }
        judge
    }

    fn judge_path(&mut self, path: &[String]) {
        let is_hidden = match path {
            [root, module, name, ..] if root == "crate" => {
                self.exported.get(module).is_some_and(|names| !names.contains(name))
            }
            [module, name, ..] if LIBRARY.contains(&&**module) => {
                !self.exported[module].contains(name)
            }
            [owner, _] if RECEIVERS.iter().any(|(_, it)| it == owner) => {
                self.hidden_members.contains(&path.join("::"))
            }
            _ => false,
        };
        self.offences.extend(is_hidden.then(|| path.join("::")));
    }

    fn judge_member(&mut self, receiver: &Expr, member: String) {
        let name = match receiver {
            Expr::Path(it) => it.path.get_ident(),
            Expr::MethodCall(it) => Some(&it.method),
            Expr::Field(syn::ExprField { member: Member::Named(name), .. }) => Some(name),
            _ => None,
        };
        if let Some((_, owner)) =
            RECEIVERS.iter().find(|(it, _)| name.is_some_and(|name| name == it))
        {
            self.judge_path(&[owner.to_string(), member]);
        }
    }
}

impl Visit<'_> for Judge {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        if module.ident != "tests" {
            visit::visit_item_mod(self, module);
        }
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        paths_in(&item.tree).iter().for_each(|path| self.judge_path(path));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.judge_path(&Vec::from_iter(path.segments.iter().map(|it| it.ident.to_string())));
        visit::visit_path(self, path);
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        self.judge_member(&call.receiver, call.method.to_string());
        visit::visit_expr_method_call(self, call);
    }

    fn visit_expr_field(&mut self, field: &syn::ExprField) {
        if let Member::Named(name) = &field.member {
            self.judge_member(&field.base, name.to_string());
        }
        visit::visit_expr_field(self, field);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        arguments.iter().flatten().for_each(|argument| self.visit_expr(argument));
    }
}

#[test]
fn run_and_validation_use_only_what_is_public() {
    let (mut judge, mut offences) = (Judge::new(), Vec::new());
    for path in USERS.map(src).into_iter().flat_map(files_in) {
        judge.visit_file(&parse(&path));
        offences.extend(judge.offences.drain(..).map(|it| format!("{}: {it}", path.display())));
    }
    assert!(offences.is_empty(), "\n{}", offences.join("\n"));
}

#[test]
fn what_is_hidden_is_found() {
    let text = "use crate::{sim::{self, Simulation, State}, scene::*};
        fn f() { run.simulation.step(); assert!(simulation.rewind().is_ok()); sim::Mark::default();
            simulation.scene().tracks.len(); Simulation::start(); }";
    let mut judge = Judge::new();
    judge.visit_file(&syn::parse_file(text).unwrap());
    let found = "crate::sim::State crate::scene::* Simulation::rewind sim::Mark::default Scene::tracks \
                 Simulation::start";
    assert_eq!(judge.offences.join(" "), found);
}
