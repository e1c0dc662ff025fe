//! TorqueScript as games write it.

use super::*;

/// What an expression gives, as the name of a datablock.
fn value(before: &str, expression: &str) -> String {
    let library =
        usual(None).load(&format!("{before} datablock ExplosionData(\"=\" @ ({expression})) {{}};"));
    assert_eq!(codes(&library), [""; 0], "{before} {expression}");
    names(&library).last().unwrap()[1..].into()
}

#[test]
fn operators_bind_and_compute_as_in_the_engine() {
    for (expression, expected) in [
        ("1 + 2 * 3 - 4 / 8", "6.5"),
        ("10 - 3 - 2", "5"),
        ("1 / 3 * 3", "1"),
        ("1 + 1 @ 2 * 2", "24"),
        ("1 << 2 + 1 | 1", "9"),
        ("7.9 % 4 SPC 5 % 0 SPC -7 % 4", "3 0 -3"),
        ("~0 & 0xF ^ 1", "14"),
        ("\"a\" $= \"A\" && \"a\" !$= \"b\"", "1"),
        ("1 < 2 == 1 ? 0 ? a : b : c", "b"),
        ("!true || -.5 >= 1e-3", "0"),
        ("'tag' @ \"\\x41\\c3\\\"\\q\"", "tagA\"q"),
        ("2000000 SPC 2000 * 1000", "2000000 2e+06"),
    ] {
        assert_eq!(value("", expression), expected, "{expression}");
    }
}

#[test]
fn statements_run_at_the_top_level() {
    for (statements, expected) in [
        ("$a[1, \"b\"] = 4; $x = $A1_B;", "4"),
        ("%n = 2; %n *= 5; %n--; %n <<= 1; $x = %n;", "18"),
        (
            "for (%i = 0; %i < 9; %i++) { if (%i == 1) continue; else if (%i == 4) break; $x = $x @ %i; }",
            "023",
        ),
        ("do { $x++; } while ($x < 3); while ($x < 5) $x++;", "5"),
        ("foreach$ (%word in \"a b\") $x = %word @ $x; foreach (%o in Group) $x = 0;", "ba"),
        ("switch (2) { case 1 or 2: $x = a; case 3: $x = b; default: $x = c; }", "a"),
        ("switch$ (\"q\") { case \"z\": $x = a; default: $x = c; }", "c"),
        ("$x = 1; 0 && $x++; 1 || $x++;", "1"),
        ("function f() { $x = 1; } f(); $x = f() @ a;", "a"),
        (
            "new ScriptObject(A) { n[1] = 3; }; new ScriptObject(B : A); B.n[1] += 1; $x = A.n[1] @ B.n[1];",
            "34",
        ),
        (
            "datablock ParticleData(P) { lifetimeVarianceMS = 1.5; }; $x = P.lifetimeMS - P.lifetimeVarianceMS;",
            "999",
        ),
        ("%f = new FileObject(); while (!%f.isEOF()) $x++; $x = $x + 0;", "0"),
    ] {
        assert_eq!(value(statements, "$x"), expected, "{statements}");
    }
}

pub const GAME: &str = r#"
/// A weapon, with the code that goes with one.
$Gun::Range = 40;
if (!isObject(GunSet)) new SimSet(GunSet);
singleton GuiControlProfile(GunText : GuiDefault) { fontColor = "0 0 0"; };
datablock ParticleData(Soot) { colors[ 0 ] = "0.1 0.1 0.1 0.5"; TypeF32 sizes[1] = 2; };
datablock ParticleEmitterData(SootJet) : Missing { particles = "Soot"; className = Jet; };
datablock DebrisData(Shard) { emitters[0] = SootJet; explosion = ""; };
function Gun::onFire(%this, %obj, %slot)
{
   %p = new (%this.projectileType)() { dataBlock = %this.projectile; datablock = Bolt; new ScriptObject([inner]); };
   %obj.ammo[%slot]--;
   %obj-->muzzle.setHidden(%obj->light.default ? true : false);
   switch$ (%obj.getState()) { case "Dead": return; case $Gun::Idle: Parent::onFire(%this, %obj); }
   messageClient(%obj.client, 'MsgFire', '\c2%1 fired', %a ? new SimSet() : %b);
   return %p;
};
package Guns { function GameConnection::spawn(%this) { Parent::spawn(%this); } };
datablock ExplosionData(Bang) { emitter[0] = SootJet.getId(); debris = Shard; shakeCamera = true; lightStartRadius = 3; };
"#;

#[test]
fn gameplay_code_is_stepped_over_however_the_file_is_saved() {
    let saved =
        ["\u{feff}".as_bytes(), b"// caf\xe9\r\n", GAME.replace('\n', "\r\n").as_bytes(), b"\x1a"].concat();
    for bytes in [GAME.as_bytes(), &saved] {
        let library = Library::loader().source(Source::memory("gun.txt", bytes)).load_anyway();
        assert_eq!((names(&library), codes(&library)), (vec!["SootJet", "Bang"], vec!["missing-datablock"]));
    }
}

#[test]
fn a_syntax_error_is_located_and_hides_no_other_datablock() {
    for (broken, message, line) in [
        ("datablock ExplosionData(B) {\n delayMS = 1\n offset = 2; };", "expected `;` before `offset`", 3),
        ("datablock ExplosionData(B) {\n delayMS = 1;", "expected a field or `}` before `datablock`", 4),
        (
            "datablock ExplosionData(B) { explosionShape = \"a; };",
            "this text has no closing quote on its line",
            2,
        ),
        ("datablock ExplosionData(B) { explosionShape = “a”; };", "`“` has no meaning in TorqueScript", 2),
        ("Datablock ExplosionData(B) {};", "expected `;` before `ExplosionData`", 2),
        ("function f() { %a = ; datablock ExplosionData(B) {}; }", "expected a value before `;`", 2),
    ] {
        let library = usual(None)
            .load(&format!("datablock ExplosionData(A) {{}};\n{broken}\ndatablock ExplosionData(C) {{}};"));
        let [error] = &library.diagnostics()[..] else { panic!("{broken}: {:?}", library.diagnostics()) };
        assert_eq!((&*error.message, error.location.line(), error.is_error()), (message, line, true));
        assert_eq!(names(&library), ["A", "C"]);
    }
}

#[test]
fn other_languages_are_left_alone() {
    let library = load_files(&[
        ("Boom.cs", "using System; class Boom { void Go() { var data = new ParticleData(); exec(1); } }"),
        ("particle.cpp", "// datablock ParticleData(Example) {};\nParticleData::ParticleData() {}"),
    ]);
    assert_eq!((names(&library), codes(&library)), (vec![], vec![]));
}
