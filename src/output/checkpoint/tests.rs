use std::io::Cursor;

use proptest::prelude::*;

use super::*;
use crate::scene::tests::{damaged, seeded};

const FIXTURE: &[u8] = include_bytes!("../../../tests/fixtures/version-1.checkpoint");

/// With a checksum that matches again, as a file that lies has.
fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len().saturating_sub(4));
    let sum = crc32fast::hash(&bytes);
    [bytes, sum.to_le_bytes().into()].concat()
}

fn refusal(bytes: &[u8]) -> String {
    format!("{:#}", read(Cursor::new(bytes)).err().expect("it was accepted"))
}

#[test]
fn version_1_is_read_and_written_to_the_byte() {
    let (contents, state) = read(Cursor::new(FIXTURE)).unwrap();
    assert_eq!((state.spacing, state.progress.solids.len()), (0.05, 3));
    assert_eq!(contents.materials, ["water", "syrup"]);
    assert!(state.particles.iter().any(|particle| particle.material == 1));
    let mut again = Vec::new();
    write(&mut again, &contents, &state).unwrap();
    assert!(again == FIXTURE);
}

#[test]
fn a_bad_checkpoint_names_its_fault() {
    let with =
        |at: usize, bytes: &[u8]| [&FIXTURE[..at], bytes, &FIXTURE[at + bytes.len()..]].concat();
    assert!(refusal(&[]).contains("empty"));
    assert!(refusal(&FIXTURE[..FIXTURE.len() / 2]).contains("cut or damaged"));
    assert!(refusal(&with(0, b"m")).contains("not a Millrace checkpoint"));
    assert!(refusal(&with(8, &[2])).contains("of version 2"));
    assert!(refusal(&with(5000, &[!FIXTURE[5000]])).contains("checksum"));
    assert!(refusal(&resealed(with(12, &[0xff; 8]))).contains("doesn't hold what it states"));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn damage_is_always_noticed_and_lies_cause_no_panic(bytes in damaged(FIXTURE.to_vec())) {
        prop_assert!(bytes == FIXTURE || read(Cursor::new(&bytes)).is_err());
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(&resealed(bytes)).unwrap();
        if let Err(error) = open(file.path(), &[]) {
            let named = error.to_string().contains(file.path().to_str().unwrap());
            prop_assert!(named, "{error}");
        }
    }
}
