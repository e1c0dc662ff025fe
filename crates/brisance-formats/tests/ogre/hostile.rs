//! No script panics or takes long, and whatever loads is a valid effect.

use brisance_formats::ogre::{Version, limits};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{load_files, system};

const SCRIPT: &str = "import * from \"test.particle\"; set $rate 40
    material M { technique { pass { point_size 2; point_size_attenuation on 1 2 3; alpha_rejection greater 4
        texture_unit { anim_texture a.png 2 1; colour_op_ex blend_manual src_manual src_current 1 1 1 1 } } } }
    abstract particle_system Base { quota 9; particle_width 2; material M; iteration_interval 0.02; point_rendering true
        emitter Ring { emit_emitter a; emission_rate $rate; duration 1; repeat_delay_max 2; inner_width 0.2 }
        affector ColourFader2 { red1 -1; green2 2; state_change 1 } }
    particle_system Test : Base { billboard_type perpendicular_common; common_direction 1 2 3; texture_sheet_size 2 2
        emitter HollowEllipsoid { direction 1 1 0; up 0 1 1; angle 30; colour_range_end 0 2 1; time_to_live_min 1 }
        emitter Cylinder { name a; duration -1; direction_position_reference 0 1 0 1; time_to_live 3 } /* é */
        affector ColourInterpolator { time0 0; colour0 1 0 0; time1 0.5 } affector ColourFader { alpha -1 }
        affector Scaler { rate -1; scale_range 1 2 } affector Scaler { rate 1 } affector ScaleInterpolator { scale0 2 }
        affector DeflectorPlane { plane_normal 1 1 0; bounce 0.5 } affector DirectionRandomiser { scope 0.5 }
        affector Rotator { rotation_speed_range_end 9 } affector TextureAnimator { texcoord_count 3; duration 1 } }";

fn assert_valid(text: &str) {
    for version in [Version::Classic, Version::V14] {
        for entry in load_files(&[("test.particle", text)], version).entries {
            assert_eq!(entry.effect.map(|effect| effect.validate()).unwrap_or_default(), [], "{text}");
        }
    }
}

#[test]
fn every_truncation_loads() {
    SCRIPT.char_indices().for_each(|(end, _)| assert_valid(&SCRIPT[..end]));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_words_may_be_replaced(edits in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(vec![
        "{", "}", ":", "\"", ";", "/*", "$rate", "", "é", "Particle_system", "emitter", "set", "0;", "-1;", "1e38", "-1e38", "1e-44", "nan", "4294967296;",
    ])), 1..12)) {
        let mut words: Vec<&str> = SCRIPT.split(' ').filter(|word| !word.is_empty()).collect();
        edits.into_iter().for_each(|(index, word)| *index.get_mut(&mut words) = word);
        assert_valid(&words.join(" "));
    }

    #[test]
    fn any_numbers_may_be_extreme(numbers in prop::collection::vec(prop::sample::select(vec!["0", "1", "-1", "1e38", "-1e38", "1e-44", "1e-20"]), 80)) {
        let mut numbers = numbers.into_iter();
        let text = SCRIPT.replace(';', " ;");
        let words = text.split(' ').map(|word| if word.parse::<f32>().is_ok() { numbers.next().unwrap() } else { word });
        assert_valid(&words.collect::<Vec<_>>().join(" "));
    }
}

#[test]
fn the_most_affectors_fit_into_expressions() {
    for (first, repeated) in [
        ("ColourInterpolator { }", "ColourFader2 { red1 1 }"),
        ("ScaleInterpolator { }", "Scaler { rate 1 }"),
        ("Scaler { }", "Scaler { scale_range 1 2 }"),
    ] {
        let affectors = format!("affector {repeated} ").repeat(limits::AFFECTORS - 1);
        let loaded = system(&format!(
            "emitter Point {{ }} emitter Point {{ time_to_live 2 }} affector {first} {affectors}"
        ));
        assert_eq!(loaded.entries[0].effect.as_ref().unwrap().validate(), []);
    }
}
