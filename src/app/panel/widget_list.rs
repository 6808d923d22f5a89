//! A file that lists the widgets and their places, by which the tests of the real window find them.

use std::fmt::Write;
use std::path::PathBuf;

use egui::{Context, FullOutput, Plugin};

const VARIABLE: &str = "MILLRACE_WIDGET_LIST";

/// If the environment names a file, each frame writes it: a line for each widget that has a name, with
/// its role, the x and y of its middle in pixels, and that name, between tabs. The first
/// line is the pointer, which tells what input that frame has seen.
pub fn list_widgets_if_asked(context: &Context) {
    if let Some(path) = std::env::var_os(VARIABLE) {
        context.enable_accesskit();
        context.add_plugin(WidgetList(path.into()));
    }
}

struct WidgetList(PathBuf);

impl Plugin for WidgetList {
    fn debug_name(&self) -> &'static str {
        "widget list"
    }

    fn output_hook(&mut self, context: &Context, output: &mut FullOutput) {
        let (mut text, scale) = (String::new(), f64::from(output.pixels_per_point));
        if let Some(pointer) = context.input(|input| input.pointer.latest_pos()) {
            let [x, y] = [pointer.x, pointer.y].map(|it| (scale * f64::from(it)).round());
            text = format!("Pointer\t{x}\t{y}\t\n");
        }
        for (_, node) in output.platform_output.accesskit_update.iter().flat_map(|it| &it.nodes) {
            if let Some((name, rect)) = node.label().or(node.value()).zip(node.bounds()) {
                let [x, y] =
                    [rect.x0 + rect.x1, rect.y0 + rect.y1].map(|sum| (scale * sum / 2.0).round());
                let _ = writeln!(text, "{:?}\t{x}\t{y}\t{}", node.role(), name.replace('\n', " "));
            }
        }
        // A reader must never see half of it, and it need not survive a power cut.
        let draft = self.0.with_added_extension("part");
        if let Err(error) =
            std::fs::write(&draft, text).and_then(|()| std::fs::rename(&draft, &self.0))
        {
            tracing::warn!("can't write {}: {error}", self.0.display());
        }
    }
}
