//! Saving and resuming.

use std::fs;

use millrace::output::{Checkpoint, Error};
use millrace::scene::{Shape, Solid, Vec3};

use crate::{context, raft_in_a_pool, start};

#[test]
fn two_halves_of_a_scene_made_in_code_give_the_bits_of_the_whole() {
    let mut scene = raft_in_a_pool();
    let corners = [Vec3::zeros(), Vec3::x(), Vec3::y(), Vec3::z()].map(|corner| 0.2 * corner);
    let rock = Shape::mesh(&corners, &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]).unwrap();
    scene.world.solids.push(Solid::new(rock.at([0.1, 0.0, 0.3]).rotated([0.0, 30.0, 0.0])));
    scene.add_track("gravity.x", &[(0.0, 0.0), (1.0, 3.0)]).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("half.checkpoint");

    let mut whole = start(&scene);
    whole.advance(0.125).unwrap();
    Checkpoint::of(&whole).unwrap().with_note(&(7, "frames")).unwrap().save(&path).unwrap();
    whole.advance(0.125).unwrap();

    let checkpoint = Checkpoint::open(&path).unwrap();
    assert_eq!(checkpoint.note().unwrap(), Some((7, String::from("frames"))));
    let mut resumed = checkpoint.resume(&context()).unwrap();
    assert!(resumed.time() > 0.125 && resumed.time() == checkpoint.time());
    resumed.advance(0.125).unwrap();
    assert_eq!((resumed.time(), resumed.step_end()), (0.25, whole.step_end()));
    assert!(resumed.particles().unwrap() == whole.particles().unwrap());
    assert_eq!(resumed.probes().unwrap(), whole.probes().unwrap());
}

#[test]
fn it_replaces_only_a_checkpoint_and_opens_only_one() {
    let folder = tempfile::tempdir().unwrap();
    let [notes, run] = ["notes.checkpoint", "run"].map(|name| folder.path().join(name));
    fs::write(&notes, "a day's work").unwrap();
    let checkpoint = Checkpoint::of(&start(&raft_in_a_pool())).unwrap();

    assert!(matches!(checkpoint.save(&notes), Err(Error::Write(_))));
    assert_eq!(fs::read_to_string(&notes).unwrap(), "a day's work");
    assert!(matches!(Checkpoint::open(&notes), Err(Error::Read(_))));
    assert!(matches!(Checkpoint::open(&run), Err(Error::Read(_))));
    for _ in 0..2 {
        checkpoint.save(&run).unwrap();
    }
    assert_eq!(Checkpoint::open(&run).unwrap().file().scene.world, raft_in_a_pool().world);
}
