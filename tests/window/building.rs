//! Building a scene with the handles, in a window of the default size.

use crate::desktop::{Folder, WEIGHTLESS, Window};
use crate::user::User;

const BUILT: &str = "\
[[fluid]]
box = { min = [0, 0, 0.3], max = [0.4, 0.8, 1] }

[[solid]]
box = { center = [1, 0.7, 0.5], size = [0.2, 0.2, 0.2], rotation = [0, 0, 45] }
density = 500
color = [0.95, 0.42, 0.2]

[[emitter]]
position = [1.6, 1, 0.5]
";

#[test]
fn a_scene_is_built_from_nothing_with_the_handles_and_reopens_unchanged() {
    let mut window = Window::start(Folder::new(WEIGHTLESS), "scene.toml --paused", 1);
    window.tool = 8;
    User::at(&mut window).click(&["New", "Add Fluid", "Box"]);
    window.drag(1, [623, 332], [-8, -100]);
    window.drag(1, [591, 352], [-59, 35]);
    User::at(&mut window).click(&["Add Solid", "Box", "Tank", "Add Nozzle", "Round"]);
    window.tool = 6;
    window.drag(1, [1019, 205], [62, 4]);
    // Saving waits for the solver, so the solid is then in the picture, where a click can find it.
    window.water();
    window.tool = 7;
    window.click([820, 272]);
    window.drag(1, [878, 223], [-55, -30]);

    window.press("ctrl+s", "the path is asked for");
    window.press("Return", "Saved untitled.toml");
    let saved = window.folder.read("untitled.toml");
    assert!(saved.contains(BUILT), "{saved}");
    // This waits for the refill after the last drag, which the picture must show.
    let count = window.water().count;
    window.press("p", "untitled-1.png");
    let seen = window.folder.image("untitled-1.png");

    let mut reopened = Window::start(Folder::new(&saved), "scene.toml --paused", 1);
    assert!(reopened.screenshot() == seen, "it looks different");
    assert_eq!(reopened.water().count, count);
}
