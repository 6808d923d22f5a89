use proptest::prelude::*;

use super::read;
use crate::scene::input::decode;
use crate::scene::tests::{damaged, seeded};

const SAVED: [&str; 10] = [
    "time,h1,P1\n0,0.25,1200.5\n0.5,,-3\n1,0.125,40\n",
    "time;h1;P1\n0;0,25;1200,5\n0,5;;-3\n1;0,125;40",
    "Run 7, left tank\nby the lab;;\n\ntime;h1;P1;\n;;\n0;0,25;1.200,5;\n\n0,5;n/a;−3;\n1;0,125;40;\n",
    "sep=,\n\"time\",\"h1\",\"P1\"\n\"0\",\"0,25\",\"1200,5\"\n\"0,5\",\"\",\"-3\"\n1,\"0,125\",40\n",
    "time\th1\tP1\ns\tmm\tkPa\n0\t250\t1.2005\n0.5\t\t-0.003\n1\t125\t4e-2\n",
    "# time h1 P1\n  0    0.25   1200.5\n 0.5 - -3\n# 0.7 1 1\n 1 0.125 40\n",
    "t_ms, h1 [cm], P1_Pa, remark\n1000, 12.5, 40, calm\n0, 25,\"1,200.5\",\n500, , -3, wave\n",
    "h1,Time (s),P1\n0.25,0,1200.5\n,0.5,-3\n0.125,1,40\n",
    "time|h1|P1\n0|0.25|1 200.5\n0.5|NA|-3\n1|0.125|40\nend of data\n",
    "time,h1,P1\n0.0,.25,+1200.50\n5E-1,,-3.\n1,0.125,40\n\n\n",
];

#[test]
fn every_way_of_saving_gives_the_same_numbers() {
    for text in SAVED {
        let columns = read(text, &[]).unwrap_or_else(|error| panic!("{error:#}\n{text}"));
        let rounded = |point: &[f64; 2]| point.map(|part| part as f32);
        let found: Vec<(&str, Vec<_>)> = (columns.iter())
            .map(|column| (column.name.as_str(), column.points.iter().map(rounded).collect()))
            .collect();
        let heights = vec![[0.0, 0.25], [1.0, 0.125]];
        let pressures = vec![[0.0, 1200.5], [0.5, -3.0], [1.0, 40.0]];
        assert_eq!(found, [("h1", heights), ("P1", pressures)], "{text}");
    }
}

#[test]
fn what_is_wrong_or_ambiguous_names_its_line() {
    for (text, cause) in [
        ("", "no line holds"),
        ("time,h\n", "no line holds"),
        ("time,h\n0,1\n\n1,NaN\n", "line 4: `NaN` is not a usable number"),
        ("time,h\n0,1\n1,1O\n", "line 3: `1O`"),
        ("time,h\n0,1\n,2\n", "line 3 has no time"),
        ("time,h,p\n0,1,2\n1,2", "line 3 has 2 cells"),
        ("time,h\n0,5,1,25\n", "line 2 has 4 cells"),
        ("time;p\n1;1.234\n", "line 2: 1.234 may have decimals or thousands"),
        ("time,p\n1,\"1,234\"\n", "line 2: 1,234 may have decimals or thousands"),
        ("time;h\n0.5;1\n1;0,5\n", "mixes decimal points (line 2: 0.5)"),
        ("time,h\n0,1\n#DIV/0!,2\n", "line 3: `#DIV/0!`"),
        ("clock,h\n12:00:01,3\n", "no line holds"),
        ("a,b\n3,1\n2,2\n", "no column of times"),
        ("h (m),p\n1,2\n", "no column of times"),
    ] {
        let message = format!("{:#}", read(text, &[]).unwrap_err());
        assert!(message.contains(cause), "{message}");
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_damaged_table_gives_finite_numbers_or_an_error(
        bytes in prop::sample::select(&SAVED[..]).prop_flat_map(|text| damaged(text.into()))
    ) {
        for column in decode(&bytes).and_then(|text| read(&text, &[])).unwrap_or_default() {
            prop_assert!(column.points.as_flattened().iter().all(|number| number.is_finite()));
        }
    }
}
