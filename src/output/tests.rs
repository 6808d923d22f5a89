use std::io::{Cursor, Write};

use proptest::prelude::*;

use super::Checkpoint;
use super::format::{read, write};
use crate::scene::tests::{damaged, seeded};

const VERSION_1: &[u8] = include_bytes!("../../tests/fixtures/version-1.checkpoint");
const VERSION_2: &[u8] = include_bytes!("../../tests/fixtures/version-2.checkpoint");

/// With a checksum that matches again, as a file that lies has.
fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len().saturating_sub(4));
    let sum = crc32fast::hash(&bytes);
    [bytes, sum.to_le_bytes().into()].concat()
}

fn refusal(bytes: &[u8]) -> String {
    format!("{:#}", read(Cursor::new(bytes)).expect_err("it was accepted"))
}

#[test]
fn every_version_is_read_whole_and_loses_nothing_when_written_again() {
    for fixture in [VERSION_1, VERSION_2] {
        let (contents, state) = read(Cursor::new(fixture)).unwrap();
        assert_eq!((state.spacing, state.progress.solids.states.len()), (0.05, 3));
        assert_eq!(contents.materials, ["water", "syrup"]);
        assert!(state.particles.iter().any(|particle| particle.material() == 1));
        assert!(state.progress.clock.time() > 0.03 && !contents.models.is_empty());
        let mut again = Vec::new();
        write(&mut again, &contents, &state).unwrap();
        assert!(read(Cursor::new(again)).unwrap() == (contents, state));
    }
}

#[test]
fn a_bad_checkpoint_names_its_fault() {
    for fixture in [VERSION_1, VERSION_2] {
        let with = |at: usize, bytes: &[u8]| {
            [&fixture[..at], bytes, &fixture[at + bytes.len()..]].concat()
        };
        assert!(refusal(&[]).contains("empty"));
        assert!(refusal(&fixture[..fixture.len() / 2]).contains("cut or damaged"));
        assert!(refusal(&with(0, b"m")).contains("not a Millrace checkpoint"));
        assert!(refusal(&with(8, &[3])).contains("of version 3"));
        assert!(refusal(&with(5000, &[!fixture[5000]])).contains("checksum"));
        assert!(refusal(&resealed(with(12, &[0xff; 8]))).contains("doesn't hold what it states"));
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn damage_is_always_noticed_and_lies_cause_no_panic(
        bytes in prop_oneof![damaged(VERSION_1.to_vec()), damaged(VERSION_2.to_vec())]
    ) {
        prop_assert!([VERSION_1, VERSION_2].contains(&&*bytes) || read(Cursor::new(&bytes)).is_err());
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(&resealed(bytes)).unwrap();
        if let Err(error) = Checkpoint::open(file.path()) {
            let named = error.to_string().contains(file.path().to_str().unwrap());
            prop_assert!(named, "{error}");
        }
    }
}
