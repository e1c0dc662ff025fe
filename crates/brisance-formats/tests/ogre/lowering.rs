//! Systems become short native effects.

use brisance_effect::{Expression, Value};
use brisance_formats::native;

use crate::{effect, particles, system};

fn formula(text: &str) -> Option<Value> {
    Some(Expression::parse(text).unwrap().into())
}

#[test]
fn an_ordinary_system_stores_only_what_has_history() {
    let loaded = system(
        "quota 200; particle_width 2; particle_height 2; material Smoke
         emitter Box { direction 0 1 0; angle 20; width 4; height 6; depth 0; emission_rate 30; time_to_live 2.51 }
         affector LinearForce { force_vector 0 -9.8 0 }
         affector ColourFader { alpha -0.4 }
         affector Scaler { rate -0.5 }",
    );
    let expected = r#"format = 1

[Test]
tick = 0.016666666666666666
color_space = "stored"

[Test.layers.particles]
spawn = { rate = 30, spread = "none" }
lifetime = 2.51
shape = { box = [4, 0, 6] }
direction = { cone = 20, even = "angle" }
speed = 1
capacity = 200
motion = [{ accelerate = [0, -9.8, 0] }]
size = "max(2 - 0.5 * age, 0)"
color = "saturate([1, 1, 1, 1] + [0, 0, 0, -0.4] * age)"
sprite = { texture = "builtin:smoke" }
"#;
    assert_eq!(native::write([("Test", effect(&loaded, "Test"))]), expected);
}

#[test]
fn a_time_is_nudged_only_where_ogre_counts_it_differently() {
    let lifetime = |seconds: f32| {
        particles(&system(&format!("emitter Point {{ time_to_live {seconds} }}"))).lifetime.clone()
    };
    for steps in 1..600u16 {
        let seconds: f32 = format!("{:.5e}", f32::from(steps) / 60.0).parse().unwrap();
        let survived = std::iter::successors(Some(seconds), |left| Some(left - 1.0 / 60.0))
            .take_while(|left| *left >= 1.0 / 60.0)
            .count();
        let ticks = |seconds: f32| (f64::from(seconds) * 60.0 + 0.001) as usize;
        let Some(Value::Number(own)) = lifetime(seconds) else { panic!("a constant stays one") };
        assert_eq!(ticks(own), survived, "{seconds}");
        assert!((own - seconds).abs() < 0.002 && (own == seconds) == (ticks(seconds) == survived));
    }
}

#[test]
fn an_iteration_interval_is_the_tick_and_is_not_interpolated() {
    let loaded = system("iteration_interval 0.07; nonvisible_update_timeout 3");
    let effect = effect(&loaded, "Test");
    assert_eq!((effect.tick, effect.interpolate, effect.freeze_unseen_after), (0.07, false, Some(3.0)));
}

#[test]
fn emitted_emitters_ride_on_carriers_that_are_drawn_with_the_rest() {
    let loaded = system(
        "emit_emitter_quota 9; emitter Point { emit_emitter a } emitter Point { name a; emit_emitter b } emitter Point { name b }",
    );
    let layers = effect(&loaded, "Test").layers.iter().map(|(name, layer)| {
        assert_eq!(layer.sprite.as_ref().unwrap().group.as_deref(), Some("particles"));
        (&**name, layer.carrier, layer.capacity, layer.spawn.as_ref().unwrap().from.as_deref())
    });
    let expected = [
        ("a_emitters", true, Some(4), None),
        ("b_emitters", true, Some(4), Some("a_emitters")),
        ("particles", false, None, Some("b_emitters")),
    ];
    assert_eq!(layers.collect::<Vec<_>>(), expected);
}

#[test]
fn sheets_are_rows_then_columns_and_ogre_next_plays_them_backwards() {
    let sheet =
        |body| particles(&system(body)).sprite.clone().map(|sprite| (sprite.sheet, sprite.frame)).unwrap();
    let animated = "texture_sheet_size 2 4; affector TextureAnimator { texcoord_count 8; duration 0.5 }";
    assert_eq!(sheet(animated), (Some([4, 2]), formula("floor(age / 0.5 * 8) % 256 % 8")));
    assert_eq!(sheet("stacks 2; slices 4"), (Some([4, 2]), formula("(1 - life) * 7")));
}

#[test]
fn each_origin_has_its_pivot() {
    for (row, v) in [("top", 0.0), ("center", 0.5), ("bottom", 1.0)] {
        for (column, u) in [("left", 0.0), ("center", 0.5), ("right", 1.0)] {
            let loaded =
                system(&format!("billboard_origin {row}_{column}").replace("center_center", "center"));
            assert_eq!(particles(&loaded).sprite.as_ref().unwrap().pivot.unwrap_or([0.5; 2]), [u, v]);
        }
    }
}
