//! `millrace bench` does the work that it names. No test asserts a time.

use serde_json::Value;

use crate::support::TestDir;

#[test]
fn bench_reports_its_work_and_says_what_it_could_not_measure() {
    let said = TestDir::new()
        .succeeds("bench small laboratory-coarse window scenes --portion 0.01 --json");
    let all: Value = serde_json::from_str(&said.output).unwrap();
    let small = &all["measured"]["small"];
    assert_eq!((small["particles"].as_u64(), small["steps"].as_u64()), (Some(32_768), Some(5)));
    assert!((20.0..34.0).contains(&small["mean_neighbours"].as_f64().unwrap()), "{small}");
    assert!(small["bytes_per_particle"].as_f64().unwrap() <= 300.0, "{small}");
    let stages =
        small["ms_per_stage"].as_array().unwrap().iter().map(|pair| pair[0].as_str().unwrap());
    assert!(
        stages.eq(["sort", "neighbours", "density", "forces", "pressure", "advection"]),
        "{small}"
    );
    let coarse = &all["measured"]["laboratory-coarse"];
    assert_eq!(
        (coarse["method"].as_str(), coarse["particles"].as_u64()),
        (Some("flip"), Some(43_120))
    );
    for name in ["window", "window-mill"] {
        assert!(all["skipped"][name].as_str().unwrap().contains("display"), "{all}");
    }
}
