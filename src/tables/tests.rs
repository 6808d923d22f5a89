//! Tests of reading tables: their layouts, units, times and errors.

use anyhow::Result;
use proptest::prelude::*;

use super::units::Unit;
use super::{Hints, Measurements};
use crate::files::input::decode;
use crate::scene::tests::{damaged, seeded};

const SAVED: [&str; 17] = [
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
    "Time (s)  h1 (cm)  P1 (Pa)\n0  25  1200,5\n0,5  -  -3\n1  12,5  40\n",
    "Elapsed time (sec)\th1 in mm\tP1, kPa\n0\t250\t1.2005\n0.5\t\t-0.003\n1\t125\t0.04\n",
    ",t,h1,P1\n0,0,0.25,1200.5\n1,0.5,,-3\n2,1,0.125,40\n",
    "stamp,h1,P1\n2026-03-01T23:59:59.5Z,0.25,1200.5\n2026-03-02T01:00:00+01:00,,-3\n2026-03-02 00:00:00.5,0.125,40\n",
    "clock;h1;P1\n23:59:59,5;0,25;1200,5\n00:00:00;;-3\n00:00:00,5;0,125;40\n",
    "Date,t (ms),h1,P1\n1 Mar 2026,0,0.25,1200.5\n1 Mar 2026,500,,-3\n1 Mar 2026,1000,0.125,40\n",
    "TOA5,Flume,CR1000,1234,Std.32,CPU:a.CR1,567,Table\nTIMESTAMP,h1,P1\nTS,cm,Pa\n,Avg,Smp\n2026-03-01 12:00:00,25,1200.5\n\
     2026-03-01 12:00:00.5,,-3\n2026-03-01 12:00:01,12.5,40\n",
];

/// Each way to write 0, 10 and 20 cubic feet a second, an hour apart.
const HYDROGRAPHS: [&str; 19] = [
    "Time - hours,Flow-cfs\n0,0\n1,10\n2,20\n",
    "\"\",\"Time..h.\",\"Flow..cfs.\"\n\"1\",0,0\n\"2\",1,10\n\"3\",2,20\n",
    "Day 3 at a weir of 50 L/s\ntime,Q\n0,0\n3600,0.28316846592\n7200,0.56633693184\n",
    "time （h）,Q【cfs】\n0,0\n1,10\n2,20\n",
    "time (h),Q (cfs)\n0,0\n1,10\n2,20\n",
    "time,Q\nh,cfs\n0,0\n1,10\n2,20\n",
    "Hours,Q ft3/s\n0,0\n1,10\n2,20\n",
    "t_min,Q_cfs\n0,0\n60,10\n120,20\n",
    "Q [ft³/s],time [hr]\n0,0\n10,1\n20,2\n",
    "time (hh:mm),Q (cubic feet per second)\n0:00,0\n1:00,10\n2:00,20\n",
    "Ordinate,Date,Time,Q (cfs)\n1,1/1/2000,0:00,0\n2,1/1/2000,1:00,10\n3,1/1/2000,2:00,20\n",
    "Ordinate\tDate\tTime\tQ\nUnits\t\t\tCFS\nType\t\t\tINST-VAL\n1\t31 Dec 1999\t23:00\t0\n\
     2\t31 Dec 1999\t24:00\t10\n3\t01 Jan 2000\t01:00\t20\n",
    "Date\tSimulation Time\tQ\n\t(hours)\t(cfs)\n31Dec1999 2400\t00:00\t0\n01Jan2000 0100\t01:00\t10\n\
     01Jan2000 0200\t02:00\t20\n",
    "Date,Time,Q (cfs)\n01JAN2000,0000,0\n01JAN2000,0100,10\n01JAN2000,0200,20\n",
    "Date / Time,Q (cfs)\n\"01 Jan 00, 11:00\",0\n\"01 Jan 00, 12:00\",10\n\"01 Jan 00, 13:00\",20\n",
    "when,Q (cfs)\n1/31/2024 11:00 PM,0\n2/1/2024,10\n2/1/2024 1:00 AM,20\n",
    "Datum;Q (cfs)\n29.02.2024 23:00;0\n01.03.2024 00:00;10\n01.03.2024 01:00;20\n",
    "2024-02-29 23:00 0\n2024-03-01 00:00 0.28316846592\n2024-03-01 01:00 0.56633693184\n",
    // The clocks go back, and one value is missing.
    "# U.S. Geological Survey\n#   TS   parameter     Description\n#  69928  00060  Discharge, cubic feet per second\n\
     agency_cd\tsite_no\tdatetime\ttz_cd\t69928_00060\t69928_00060_cd\n5s\t15s\t20d\t6s\t14n\t10s\n\
     USGS\t01646500\t2024-11-03 01:00\tEDT\t0\tP\nUSGS\t01646500\t2024-11-03 01:30\tEDT\tIce\tP\n\
     USGS\t01646500\t2024-11-03 01:00\tEST\t10\tP\nUSGS\t01646500\t2024-11-03 02:00\tEST\t20\tA:e\n",
];

/// Reads the name and the points of each column, in these units.
fn read(text: &str, keys: &[(&str, &str)], units: &[&str]) -> Result<Vec<(String, Vec<[f32; 2]>)>> {
    let mut hints = Hints::default();
    keys.iter().for_each(|(key, value)| hints.set(key, value).unwrap());
    let table = Measurements::read(text, &hints, &[])?;
    let column = |(column, unit): (&super::Column, &&str)| {
        let points = table.series(column, unit, false)?.points;
        let points = points.iter().map(|point| point.map(|part| part as f32));
        Ok((column.heading.name().into(), points.collect()))
    };
    table.columns().into_iter().zip(units.iter().cycle()).map(column).collect()
}

#[test]
fn every_way_of_saving_gives_the_same_numbers() {
    for text in SAVED {
        let found =
            read(text, &[], &["m", "Pa"]).unwrap_or_else(|error| panic!("{error:#}\n{text}"));
        let heights = vec![[0.0, 0.25], [1.0, 0.125]];
        let pressures = vec![[0.0, 1200.5], [0.5, -3.0], [1.0, 40.0]];
        assert_eq!(found, [("h1".into(), heights), ("P1".into(), pressures)], "{text}");
    }
}

#[test]
fn every_hydrograph_gives_the_same_seconds_and_cubic_metres() {
    for text in HYDROGRAPHS {
        let found = read(text, &[], &["m³/s"]).unwrap_or_else(|error| panic!("{error:#}\n{text}"));
        let points = Vec::from_iter(found.into_iter().map(|(_, points)| points));
        assert_eq!(points, [[[0.0, 0.0], [3600.0, 0.283_168_47], [7200.0, 0.566_336_9]]], "{text}");
    }
}

#[test]
fn a_name_that_ends_like_a_unit_of_time_is_no_time() {
    for heading in ["Q m3/s", "Q_min", "Q_in", "Q_m3s", "Q/m³/s", "Q_m3_s", "H_s"] {
        let found = read(&format!("time,{heading}\n0,1\n0.5,2\n"), &[], &["m³/s"]).unwrap();
        assert_eq!(found[0].1, [[0.0, 1.0], [0.5, 2.0]], "{heading}");
    }
}

#[test]
fn units_have_their_published_sizes() {
    // NIST Special Publication 811, appendix B.
    for (unit, wanted, factor) in [
        ("L/min", "m³/s", 1.666_667e-5),
        ("m3h", "m³/s", 2.777_778e-4),
        ("ls", "m³/s", 1e-3),
        ("l s-1", "m³/s", 1e-3),
        ("m^3/h", "m³/s", 2.777_778e-4),
        ("gal/min", "m³/s", 6.309_02e-5),
        ("MGD", "m³/s", 4.381_264e-2),
        ("ML/d", "m³/s", 1.157_407e-2),
        ("mL/s", "m³/s", 1e-6),
        ("acre-ft/day", "m³/s", 1.427_641e-2),
        ("ft3_per_sec", "m³/s", 2.831_685e-2),
        ("ft/s²", "m/s²", 0.3048),
        ("km/h", "m/s", 2.777_778e-1),
        ("knots", "m/s", 5.144_444e-1),
        ("psi", "Pa", 6.894_757e3),
        ("MPa", "Pa", 1e6),
        ("KPA", "Pa", 1e3),
        ("lbf·ft", "N·m", 1.355_818),
        ("lb/ft3", "kg/m³", 1.601_846e1),
        ("mPa·s", "Pa·s", 1e-3),
        ("rpm", "°/s", 6.0),
        ("rad", "°", 5.729_578e1),
        ("kN m/deg", "N·m/rad", 5.729_578e4),
        ("%", "", 0.01),
    ] {
        let found = Unit::parse(unit).and_then(|it| it.in_terms_of(wanted));
        assert!(found.is_some_and(|it| (it / factor - 1.0).abs() < 1e-6), "{unit}: {found:?}");
    }
    assert_eq!([Unit::parse("mpa"), Unit::parse("m/"), Unit::parse("")], [None; 3]);
}

#[test]
fn two_readings_are_both_named_with_the_key_that_settles_them() {
    for (text, readings, (key, value), point) in [
        (
            "date,h\n1/2/2024,0\n2/2/2024,1\n",
            "the day first or the month",
            ("date_order", "dmy"),
            [86400.0, 1.0],
        ),
        (
            "date,h\n1/2/2024,0\n2/2/2024,1\n",
            "line 3: 2/2/2024",
            ("date_order", "mdy"),
            [2678400.0, 1.0],
        ),
        (
            "time,h\n0:00,0\n1:30,1\n",
            "hours and minutes, or minutes and seconds",
            ("time_unit", "min"),
            [90.0, 1.0],
        ),
        (
            "stage,h\n1,0\n2,1\n",
            "`stage` may be seconds, or something else",
            ("time", "stage"),
            [2.0, 1.0],
        ),
        (
            "1,0,7\n2,5,1\n",
            "may be seconds, or the rows' numbers",
            ("time", "column 2"),
            [5.0, 1.0],
        ),
        ("h,t,T\n0,0,20\n1,9,21\n", "`t` in s, and `T` in s", ("time", "t"), [9.0, 1.0]),
        (
            "from,to,h\n0:00:00,0:00:10,0\n0:00:10,0:00:30,1\n",
            "`from` and `to`",
            ("time", "to"),
            [20.0, 1.0],
        ),
        (
            "Date,Time,h\n2024-01-01,0,0\n2024-01-01,130,1\n",
            "seconds, or be a clock time",
            ("time_unit", "s"),
            [130.0, 1.0],
        ),
        ("time,h_in\n0,0\n1,10\n", "inches or part of the name", ("unit", "in"), [1.0, 0.254]),
        ("time,Hcm\n0,0\n1,10\n", "a unit or part of the name", ("unit", "cm"), [1.0, 0.1]),
        ("time,h,Unit\n0,0,cm\n1,10,cm\n", "in m, or in `cm`", ("unit", "cm"), [1.0, 0.1]),
        ("Levels (ft)\ntime,h\n0,0\n1,10\n", "`ft`, which line 1", ("unit", "m"), [1.0, 10.0]),
        ("hours,m\nTime,h\n0,0\n1,10\n", "in s, or in `hours`", ("time_unit", "h"), [3600.0, 10.0]),
        ("time,h\n0000,0\n0130,1\n", "without their colon", ("time_unit", "s"), [130.0, 1.0]),
        ("time,h\n45292,0\n45292.5,1\n", "or dates that", ("time_unit", "s"), [45292.5, 1.0]),
        ("time,h_ft_mean\n0,0\n1,10\n", "a unit or part of the name", ("unit", "ft"), [1.0, 3.048]),
        (
            "time,h (m AOD)\n0,0\n1,10\n",
            "`m AOD`, which is no known unit",
            ("unit", "m"),
            [1.0, 10.0],
        ),
        (
            "time (ticks),h\n0,0\n1,10\n",
            "`ticks`, which is no known unit",
            ("time_unit", "ms"),
            [0.001, 10.0],
        ),
    ] {
        let message = format!("{:#}", read(text, &[], &["m"]).unwrap_err());
        assert!(
            message.contains(readings) && message.contains(&format!("key `{key}`")),
            "{message}"
        );
        assert_eq!(read(text, &[(key, value)], &["m"]).unwrap()[0].1[1], point, "{text}");
    }
}

#[test]
fn what_is_wrong_names_its_line_or_its_column() {
    for (text, cause) in [
        ("", "no line holds"),
        ("time,h\n", "no line holds"),
        ("time,h\n0,1\n\n1,NaN\n", "line 4: `NaN` is not a usable number"),
        ("time,h\n0,1\n1,1O\n", "line 3: `1O`"),
        ("time,h\n0,1\n1,-9999\n", "line 3: `-9999` looks like a mark for no data"),
        ("time,h\n0,1\n,2\n", "line 3 has no time"),
        ("time,h,p\n0,1,2\n1,2", "line 3 has 2 cells"),
        ("time,h\n0,5,1,25\n", "line 2 has 4 cells"),
        ("time;p\n1;1.234\n", "line 2: 1.234 may have decimals or thousands"),
        ("time,p\n1,\"1,234\"\n", "line 2: 1,234 may have decimals or thousands"),
        ("time;h\n0.5;1\n1;0,5\n", "mixes decimal points (line 2: 0.5)"),
        ("time,h\n0,1\n#DIV/0!,2\n", "line 3: `#DIV/0!`"),
        ("a,b\n3,1\n2,2\n", "no column of times"),
        ("h (m),p\n1,2\n", "no column of times"),
        ("time,h (cfs)\n0,1\n", "the column `h (cfs)` is in `cfs`, which can't be turned into m"),
        ("time,h_N\n0,1\n", "the column `h_N` is in `N`"),
        ("time,h furlongs/s\n0,1\n", "`furlongs/s`, which is no known unit"),
        ("time,h\ns,fathoms\n0,1\n", "the column `h (fathoms)`"),
        ("time (m),h\n0,1\n", "can't be turned into s"),
        ("time,h\n1700000000,1\n", "line 2: the time 1700000000 is over the limit"),
        ("date,h\n2024-02-28,1\n2024-02-30,2\n", "line 3: `2024-02-30` is not a date"),
        ("time,h\n0,1\ntime,h (cm)\n0,2\n", "line 3 begins a second table"),
        ("datetime,1_00010\n2024-01-01,4\n", "USGS parameter 00010"),
        (
            "a\tdatetime\t1_00065\n5s\t20d\t14n\nU\t2024-01-01\t4\na\tdatetime\t2_00065\n5s\t20d\t14n\n",
            "second site",
        ),
    ] {
        let message = format!("{:#}", read(text, &[], &["m"]).unwrap_err());
        assert!(message.contains(cause), "{message}");
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_damaged_table_gives_finite_numbers_or_an_error(
        bytes in prop::sample::select([&SAVED[..], &HYDROGRAPHS].concat()).prop_flat_map(|text| damaged(text.into()))
    ) {
        let Ok(table) = decode(&bytes).and_then(|text| Measurements::read(&text, &Hints::default(), &[])) else {
            return Ok(());
        };
        for (column, unit) in table.columns().into_iter().flat_map(|it| [(it, "m"), (it, "Pa"), (it, "m³/s")]) {
            let points = table.series(column, unit, false).map(|it| it.points).unwrap_or_default();
            prop_assert!(points.as_flattened().iter().all(|number| number.is_finite()));
        }
    }
}
