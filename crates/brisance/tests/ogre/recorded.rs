//! Every case against the figures that Ogre gave for it.

use brisance::formats::ogre::Version;

use crate::{data, oracle};

fn check(recording: &str, version: Version, systems: usize, exempt: usize) {
    let verdicts = oracle::compare(&data("cases"), &data(recording), version, 4);
    let faults =
        verdicts.iter().flat_map(|it| it.faults.iter().map(|fault| format!("{}: {fault}\n", it.system)));
    let faults: String = faults.collect();
    assert!(faults.is_empty(), "{faults}");
    assert_eq!((verdicts.len(), verdicts.iter().filter(|it| it.exempt).count()), (systems, exempt));
}

#[test]
fn classic_matches_ogre_1_10() {
    check("ogre-1.10/cases.json", Version::Classic, 131, 17);
}

#[test]
fn version_14_matches_ogre_14() {
    check("ogre-14/cases.json", Version::V14, 135, 10);
}

#[test]
fn version_14_matches_at_30_steps_a_second() {
    check("ogre-14/cases-30fps.json", Version::V14, 54, 0);
}

#[test]
fn version_14_matches_at_144_steps_a_second() {
    check("ogre-14/cases-144fps.json", Version::V14, 54, 0);
}
