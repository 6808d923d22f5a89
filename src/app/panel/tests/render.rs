//! Tests of the Render page.

use std::time::Duration;

use super::harness::*;
use crate::app::actions::{Action, JobKind};
use crate::app::jobs::{Progress, output_path};
use crate::app::panel::PathField;
use crate::scene::ShotFormat;

#[test]
fn the_format_keeps_alpha_and_passes_unless_another_is_chosen() {
    let mut panel = sized_panel(DEFAULT_SIZE);
    let name = |panel: &Panel| {
        let path = output_path(Some("take.2".as_ref()), &panel.state().editor.document).unwrap();
        path.file_name().unwrap().to_string_lossy().into_owned()
    };
    for (label, wanted) in
        [("Render", "take.2.mp4"), ("Transparent: Yes", "take.2.mov"), ("depth", "take.2")]
    {
        click(&mut panel, label);
        assert_eq!(name(&panel), wanted);
    }
    panel.state_mut().editor.document.scene.presentation.shot.format = ShotFormat::Mp4;
    panel.run_steps(2);
    assert!(shows(&panel, "Only EXR frames carry passes"));
    click(&mut panel, "depth");
    assert!(shows(&panel, "An MP4 has no alpha"));
}

#[test]
fn a_file_is_only_replaced_by_a_button_that_says_so() {
    let video = tempfile::Builder::new().prefix("old").suffix(".mp4").tempfile().unwrap();
    let mut panel = sized_panel(DEFAULT_SIZE);
    panel.state_mut().panel.output = PathField::new(video.path(), None);
    click(&mut panel, "Render");
    assert!(shows(&panel, "Replace old") && !shows(&panel, "Start the render"));
}

#[test]
fn a_job_shows_its_progress_on_every_page_and_can_be_cancelled() {
    let mut panel = sized_panel(DEFAULT_SIZE);
    let progress =
        Progress { share: Some(0.25), left: Some(Duration::from_secs(180)), is_stopping: false };
    panel.state_mut().job = Some((JobKind::Render(None), progress));
    for page in ["World", "Render"] {
        click(&mut panel, page);
        assert!(shows(&panel, "Rendering: 25 %, 3 minutes left"), "{page}");
        click(&mut panel, "Cancel the job");
    }
    assert_eq!(panel.state().actions, [Action::StopJob, Action::StopJob]);
}
