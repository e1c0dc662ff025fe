//! `.material` scripts.

use brisance_effect::{
    Blend, BlendFactor, BlendOperation, CombineInput, CombineOperation, Compare, Cull, Pass, Sprite, Wrap,
};
use brisance_formats::Loaded;
use brisance_formats::ogre::Version;

use crate::{codes, load_files, particles, system};

fn with_materials(name: &str, materials: &str) -> Loaded {
    let system = format!("particle_system Test {{ material {name}; }}");
    let images = ["a.png", "b.png", "a_0.png", "a_1.png"].map(|name| (name, "\0"));
    load_files(
        &[&[("fx/test.particle", &*system), ("media/all.material", materials)], &images[..]].concat(),
        Version::Classic,
    )
}

fn with_pass(body: &str) -> Loaded {
    with_materials("M", &format!("material M {{ technique {{ pass {{ {body}; }} }} }}"))
}

fn sprite(loaded: &Loaded) -> &Sprite {
    particles(loaded).sprite.as_ref().unwrap()
}

fn passes(loaded: &Loaded) -> Vec<Pass> {
    sprite(loaded).resolved_passes()
}

fn images(loaded: &Loaded) -> Vec<String> {
    passes(loaded).into_iter().flat_map(|pass| pass.textures).flat_map(|stage| stage.images).collect()
}

#[test]
fn an_ordinary_material_takes_the_short_form() {
    let loaded = with_pass(
        "lighting off; depth_write off; scene_blend add; fog_override true; texture_unit { texture A.PNG }",
    );
    let expected = Sprite {
        texture: Some("a.png".into()),
        blend: Blend::AddColor,
        wrap: Wrap::Repeat,
        ..Sprite::default()
    };
    assert_eq!((sprite(&loaded), codes(&loaded)), (&expected, vec![]));
}

#[test]
fn only_perpendicular_quads_keep_back_culling() {
    for (kind, cull) in [("oriented_self", Cull::None), ("perpendicular_self", Cull::Back)] {
        assert_eq!(passes(&system(&format!("billboard_type {kind}")))[0].cull, cull);
    }
}

#[test]
fn blends_and_depth_states_are_read() {
    let pass = &passes(&with_pass(
        "separate_scene_blend src_alpha one zero one; scene_blend_op reverse_subtract; depth_check off",
    ))[0];
    let Blend::Custom(blend) = pass.blend else { panic!("{pass:?}") };
    assert_eq!(
        (blend.color.source, blend.color.operation),
        (BlendFactor::SourceAlpha, BlendOperation::ReverseSubtract)
    );
    assert_eq!(blend.alpha.map(|rule| rule.source), Some(BlendFactor::Zero));
    assert_eq!((pass.depth_test, pass.depth_write), (Compare::Always, false));
}

#[test]
fn texture_units_are_read() {
    let loaded = with_pass(
        "texture_unit { anim_texture a.png 2 0.5; tex_address_mode clamp mirror; scroll_anim 0.25 0; rotate_anim 0.5
             colour_op_ex blend_manual src_texture src_manual 0.25 1 0.5 0; alpha_op_ex source2 src_texture src_manual 0.75 }",
    );
    let stage = &passes(&loaded)[0].textures[0];
    assert_eq!((images(&loaded), stage.loop_seconds), (vec!["a_0.png".into(), "a_1.png".into()], 0.5));
    assert_eq!(
        (stage.wrap, stage.transform.shift_rate, stage.transform.turn_rate),
        ([Wrap::Clamp, Wrap::Mirror], [-0.25, 0.0], -180.0)
    );
    assert_eq!(stage.color.operation, CombineOperation::MixByAlpha(CombineInput::Fixed([0.25; 4])));
    assert_eq!(
        (stage.color.b, stage.alpha.a),
        (CombineInput::Fixed([1.0, 0.5, 0.0, 1.0]), CombineInput::Fixed([0.75; 4]))
    );
}

#[test]
fn named_blocks_patterns_and_aliases_override_a_base() {
    let base = "abstract material Base { technique {
        pass First { texture_unit Main { texture a.png } } pass Second { texture_unit { texture a.png } } } }";
    let derived = |body: &str| with_materials("M", &format!("{base}; material M : Base {{ {body} }}"));
    assert_eq!(images(&derived("set_texture_alias Main b.png")), ["b.png", "a.png"]);
    assert_eq!(
        images(&derived("technique { pass Second { texture_unit { texture b.png } } }")),
        ["a.png", "b.png"]
    );
    let blends = |body| passes(&derived(body)).iter().map(|pass| pass.blend).collect::<Vec<_>>();
    assert_eq!(blends("technique { pass * { scene_blend add } }"), [Blend::AddColor; 2]);
    assert_eq!(blends("technique { pass S*c*d { scene_blend add } }"), [Blend::Opaque, Blend::AddColor]);
}

#[test]
fn a_fixed_function_technique_of_the_default_scheme_is_preferred() {
    let shaded = "technique { pass { fragment_program_ref Soft { } texture_unit { texture a.png } texture_unit { texture depth } } }";
    let plain = "pass { texture_unit { texture b.png } }";
    let both = with_materials(
        "M",
        &format!("material M {{ technique {{ scheme HDR; pass {{ }} }} {shaded} technique {{ {plain} }} }}"),
    );
    assert_eq!((images(&both), codes(&both)), (vec!["b.png".into()], vec![]));
    let alone = with_materials("M", &format!("material M {{ {shaded} }}"));
    assert_eq!((images(&alone), codes(&alone)), (vec!["a.png".into()], vec![("unsupported", 1)]));
}

#[test]
fn only_the_faults_of_materials_in_use_are_reported() {
    let materials =
        "material Unused { technique { pass { lightning off; texture_unit { texture gone.png } } }
        material M { technique { pass { lighting Off } } }
        }  }";
    assert_eq!(codes(&with_materials("M", materials)), [("bad-value", 3)]);
}

#[test]
fn a_material_may_be_named_by_its_file() {
    let material = "material Inner { technique { pass { texture_unit { texture b.png } } } }";
    for name in ["all.material", "local://all.material"] {
        assert_eq!(images(&with_materials(name, material)), ["b.png"]);
    }
}

#[test]
fn a_missing_material_gets_a_stand_in_by_its_name() {
    let loaded = with_materials("Fx/Smok", "material Fx/Smoke { } material Fx/Spark { }");
    assert_eq!((images(&loaded), sprite(&loaded).blend), (vec!["builtin:smoke".into()], Blend::Alpha));
    let help = loaded.diagnostics[0].help.as_deref().unwrap();
    assert!(help.contains("`Fx/Smoke`") && help.contains("--root"), "{help}");
    assert_eq!(sprite(&system("material Fire")).blend, Blend::Add);
    assert_eq!(sprite(&system("material Fire; texture_sheet_size 4 4")).sheet, None);
}
