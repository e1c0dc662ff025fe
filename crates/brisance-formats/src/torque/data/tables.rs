//! Every field of every class. Checks run in the order of a table, so a field follows those that limit it.

use super::check::Rule::{AtMost, AtMostSizeOf, Below, JustUnder, Max, Min, OrElse, UpTo};
use super::field::Type::{
    Bool, Choice, Color, Float, Inert, Int, NotDrawn, Reference, References, Text, Vector,
};
use super::field::{ALL, ByProfile, Class, Field, NEW, OLD, T3D, T3D4, TGE, TSE, field};
use super::network::Net::{Fraction, Gravity, Magnitude, Period, Scaled, Spin, Ticks, Time};

const ONE: ByProfile<&[f64]> = &[(ALL, &[1.0])];
const THOUSAND: ByProfile<&[f64]> = &[(ALL, &[1000.0])];
const FOUR: ByProfile<usize> = &[(ALL, 4)];
const KEYS: ByProfile<usize> = &[(T3D4, 8), (ALL, 4)];

const fn random_spin(name: &'static str) -> Field {
    field(name, Float)
        .check(&[(OLD, Min(-10000.0)), (OLD, Max(10000.0)), (NEW, Min(-1000.0)), (NEW, Max(1000.0))])
        .net(&[(ALL, Spin)])
}

const fn share(name: &'static str) -> Field {
    field(name, Float).default(ONE).check(&[(ALL, Min(0.0)), (ALL, Max(1.0))])
}

pub const PARTICLE: &[Field] = &[
    field("dragCoefficient", Float)
        .check(&[(ALL, Min(0.0)), (NEW, Max(5.0))])
        .net(&[(ALL, Fraction(10, 5.0))]),
    field("windCoefficient", Float).default(&[(OLD, &[1.0])]),
    field("gravityCoefficient", Float).check(&[(NEW, Min(-10.0)), (NEW, Max(10.0))]).net(&[(ALL, Gravity)]),
    field("inheritedVelFactor", Float)
        .check(&[(NEW, Min(0.0)), (NEW, Max(1.0))])
        .net(&[(ALL, Fraction(9, 1.0))]),
    field("constantAcceleration", Float),
    field("lifetimeMS", Int).default(THOUSAND).check(&[(ALL, Min(1.0))]),
    field("lifetimeVarianceMS", Int).check(&[(ALL, Below("lifetimeMS"))]),
    field("spinSpeed", Float).default(&[(NEW, &[1.0])]).check(random_spin("").rules),
    random_spin("spinRandomMin"),
    random_spin("spinRandomMax"),
    field("useInvAlpha", Bool),
    field("colors", Color(4)).array(KEYS).default(ONE).net(&[(ALL, Fraction(7, 1.0))]),
    field("sizes", Float)
        .array(KEYS)
        .default(ONE)
        .check(&[(NEW, Min(0.0)), (NEW, Max(50.0))])
        .net(&[(T3D4, Fraction(16, 50.0)), (ALL, Fraction(14, 50.0))]),
    field("times", Float)
        .array(KEYS)
        .default(&[
            (OLD, &[0.0, 1.0, 2.0, 2.0]),
            (T3D, &[0.0, 0.33, 0.66, 1.0]),
            (T3D4, &[0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]),
        ])
        .check(&[(NEW, Min(0.0)), (NEW, Max(1.0))])
        .net(&[(ALL, Fraction(8, 1.0))]),
    field("textureName", Text).alias(&["animTexName", "textureAsset"]).array(&[(OLD, 50)]),
    field("animateTexture", Bool),
    field("framesPerSec", Int).default(ONE).check(&[(ALL, Min(0.0)), (OLD, Max(200.0)), (NEW, Max(255.0))]),
    field("textureCoords", Vector(2))
        .only(NEW)
        .array(FOUR)
        .default(&[(ALL, &[0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 0.0])]),
    field("animTexTiling", Vector(2)).marker_of(NEW),
    field("animTexFrames", Text).marker_of(NEW),
    field("sizeBias", Float).only(T3D4).default(ONE),
    field("spinBias", Float).only(T3D4).default(ONE),
    field("randomizeSpinDir", Bool).only(T3D4),
    field("constrainPos", Bool).only(T3D4),
    field("angle", Inert).alias(&["angleVariance", "textureExtName", "textureExtAsset"]).only(T3D4),
    field("windCoefficientMin", Float).marker_of(TSE),
    field("windCoefficientMax", Float).marker_of(TSE),
    field("useTimeDecay", Bool).marker_of(TSE),
    field("timeDecayParticle", Reference(Class::Particle)).marker_of(TSE),
    share("timeDecayTimePct").marker_of(TSE),
    share("timeDecayProbability").marker_of(TSE),
];

const fn ejection_distance(name: &'static str) -> Field {
    field(name, Float).check(&[(ALL, Min(0.0)), (NEW, Max(655.35))]).net(&[(ALL, Scaled(100.0, 16))])
}

pub const EMITTER: &[Field] = &[
    field("ejectionPeriodMS", Int)
        .default(&[(ALL, &[100.0])])
        .check(&[(TSE, Min(0.0)), (TGE | NEW, Min(1.0)), (NEW, Max(2047.0))])
        .net(&[(OLD, Period(10)), (NEW, Period(11))]),
    field("periodVarianceMS", Int)
        .check(&[(ALL, Below("ejectionPeriodMS")), (NEW, Min(0.0))])
        .net(&[(OLD, Scaled(1.0, 10)), (NEW, Scaled(1.0, 11))]),
    field("ejectionVelocity", Float)
        .default(&[(ALL, &[2.0])])
        .check(&[(TGE | NEW, Min(0.0)), (NEW, Max(655.35))])
        .net(&[(TSE, Magnitude(100.0, 16)), (ALL, Scaled(100.0, 16))]),
    field("velocityVariance", Float)
        .default(ONE)
        .check(&[(ALL, AtMostSizeOf("ejectionVelocity")), (NEW, Min(0.0)), (NEW, Max(163.83))])
        .net(&[(ALL, Scaled(100.0, 14))]),
    ejection_distance("ejectionOffset"),
    ejection_distance("ejectionOffsetVariance").marker_of(NEW),
    field("thetaMax", Float)
        .default(&[(ALL, &[90.0])])
        .check(&[(NEW, Min(0.0)), (ALL, Max(180.0))])
        .net(&[(ALL, Scaled(1.0, 8))]),
    field("thetaMin", Float)
        .check(&[(ALL, Min(0.0)), (ALL, AtMost("thetaMax"))])
        .net(&[(ALL, Scaled(1.0, 8))]),
    field("phiReferenceVel", Float)
        .check(&[(NEW, Min(0.0)), (NEW, Max(360.0))])
        .net(&[(ALL, Scaled(1.0, 9))]),
    field("phiVariance", Float)
        .default(&[(ALL, &[360.0])])
        .check(&[(ALL, Min(0.0)), (ALL, Max(360.0))])
        .net(&[(ALL, Scaled(1.0, 9))]),
    field("lifetimeMS", Int).check(&[(ALL, Min(0.0))]),
    field("lifetimeVarianceMS", Int).check(&[(ALL, AtMost("lifetimeMS"))]),
    field("particles", References(Class::Particle)).array(&[(TSE, 4)]),
    field("overrideAdvance", Bool).default(&[(NEW, &[1.0])]),
    field("orientParticles", Bool),
    field("orientOnVelocity", Bool).default(ONE),
    field("useEmitterSizes", Bool),
    field("useEmitterColors", Bool),
    field("alignParticles", Bool).marker_of(NEW),
    field("alignDirection", Vector(3)).only(NEW).default(&[(ALL, &[0.0, 1.0, 0.0])]),
    field("blendStyle", Choice(&["NORMAL", "ADDITIVE", "SUBTRACTIVE", "PREMULTALPHA"])).marker_of(NEW),
    field("sortParticles", Bool).marker_of(NEW),
    field("reverseOrder", Bool).marker_of(NEW),
    field("textureName", Text).alias(&["textureAsset"]).only(NEW),
    field("softnessDistance", Float).marker_of(NEW).default(ONE).check(&[(ALL, Min(0.0))]),
    field("ambientFactor", Float).marker_of(NEW).check(&[(ALL, Min(0.0)), (ALL, Max(1.0))]),
    field("highResOnly", Inert).marker_of(NEW),
    field("renderReflection", Inert).alias(&["glow"]).only(NEW),
    field("ejectionInvert", Bool).only(T3D4),
    field("thetaVariance", Float)
        .only(T3D4)
        .check(&[(ALL, Min(0.0)), (ALL, Max(180.0))])
        .net(&[(ALL, Scaled(1.0, 8))]),
    field("ribbonParticles", Bool).only(T3D4),
    field("fadeColor", Inert).alias(&["fadeAlpha", "fadeSize", "useEmitterTransform"]).only(T3D4),
    field("poolData", Inert).alias(&["poolIndex", "poolDepthFade", "poolRadialFade"]).only(T3D4),
    field("initialParticles", Int).marker_of(TSE).check(&[(ALL, Min(0.0))]),
    field("offsetVariance", Float).marker_of(TSE),
    field("ejectionVelocity3D", Vector(3)).marker_of(TSE),
    field("velocityVariance3D", Vector(3)).marker_of(TSE),
    field("ejectionOffset3D", Vector(3)).marker_of(TSE),
    field("offsetVariance3D", Vector(3)).marker_of(TSE),
    field("particleWeight", Float).marker_of(TSE).array(FOUR).default(ONE).check(&[(ALL, Min(0.0))]),
    // What games add for their own rules.
    field("emitterNode", Inert).alias(&["pointEmitterNode", "doFalloff"]),
];

pub const NODE_DATA: &[Field] =
    &[field("timeMultiple", Float).default(ONE).check(&[(ALL, Min(0.01)), (ALL, Max(100.0))])];

pub const NODE: &[Field] = &[
    field("dataBlock", Reference(Class::NodeData)),
    field("emitter", Reference(Class::Emitter)),
    field("velocity", Float).default(ONE),
    field("active", Bool).default(ONE),
    field("position", Vector(3)),
    field("rotation", Vector(4)).default(&[(ALL, &[1.0, 0.0, 0.0, 0.0])]),
];

const fn light_radius(name: &'static str) -> Field {
    field(name, Float).check(&[(OLD, Min(0.0)), (OLD, Max(20.0))]).net(&[(ALL, Fraction(8, 20.0))])
}

const fn light_color(name: &'static str) -> Field {
    field(name, Color(3)).default(ONE).net(&[(ALL, Fraction(7, 1.0))])
}

const fn light_brightness(name: &'static str) -> Field {
    field(name, Float).marker_of(NEW).default(ONE).net(&[(NEW, Fraction(8, 20.0))])
}

const fn debris_count(name: &'static str) -> Field {
    field(name, Int).check(&[(ALL, Min(0.0)), (ALL, Max(1000.0))])
}

const SOUND_PROFILE: Field = field("soundProfile", Reference(Class::Sound));
const SOUND_FILE: Field = field("soundFile", Text).alias(&["soundAsset"]).only(T3D4);

pub const EXPLOSION: &[Field] = &[
    field("lifetimeMS", Int).default(THOUSAND).check(&[(ALL, Min(1.0))]).net(&[(ALL, Ticks)]),
    field("lifetimeVariance", Int).check(&[(ALL, AtMost("lifetimeMS"))]).net(&[(ALL, Ticks)]),
    field("delayMS", Int).check(&[(ALL, Min(0.0))]).net(&[(ALL, Ticks)]),
    field("delayVariance", Int).check(&[(ALL, AtMost("delayMS"))]).net(&[(ALL, Ticks)]),
    field("offset", Float).check(&[(ALL, Min(0.0))]),
    field("particleEmitter", Reference(Class::Emitter)),
    field("particleDensity", Int).default(&[(ALL, &[10.0])]).net(&[(ALL, Scaled(1.0, 14))]),
    field("particleRadius", Float).default(ONE),
    field("emitter", Reference(Class::Emitter)).array(FOUR),
    field("subExplosion", Reference(Class::Explosion)).array(&[(ALL, 5)]),
    field("debris", Reference(Class::Debris)).array(&[(ALL, 16)]),
    field("debrisThetaMax", Float)
        .default(&[(ALL, &[90.0])])
        .check(&[(ALL, Max(180.0))])
        .net(&[(ALL, Scaled(1.0, 8))]),
    field("debrisThetaMin", Float)
        .check(&[(ALL, Min(0.0)), (ALL, AtMost("debrisThetaMax"))])
        .net(&[(ALL, Scaled(1.0, 8))]),
    field("debrisPhiMax", Float)
        .default(&[(ALL, &[360.0])])
        .check(&[(ALL, Max(360.0))])
        .net(&[(ALL, Scaled(1.0, 9))]),
    field("debrisPhiMin", Float)
        .check(&[(ALL, Min(0.0)), (ALL, AtMost("debrisPhiMax"))])
        .net(&[(ALL, Scaled(1.0, 9))]),
    debris_count("debrisNum").default(ONE),
    debris_count("debrisNumVariance"),
    field("debrisVelocity", Float)
        .default(&[(ALL, &[2.0])])
        .check(&[(ALL, Min(0.1))])
        .net(&[(ALL, Scaled(10.0, 14))]),
    field("debrisVelocityVariance", Float).check(&[(ALL, Max(1000.0))]).net(&[(ALL, Scaled(10.0, 14))]),
    field("explosionShape", Text).alias(&["explosionShapeFile", "explosionShapeAsset"]),
    field("explosionScale", Vector(3))
        .default(ONE)
        .check(&[(ALL, Min(0.01))])
        .net(&[(ALL, Scaled(100.0, 16))]),
    field("playSpeed", Float).default(ONE).check(&[(ALL, Min(0.05))]).net(&[(ALL, Scaled(20.0, 14))]),
    field("faceViewer", Bool),
    field("times", Float).array(FOUR).default(&[(ALL, &[0.0, 1.0, 1.0, 1.0])]).net(&[(ALL, Time)]),
    field("sizes", Vector(3))
        .array(FOUR)
        .default(ONE)
        .check(&[(ALL, Min(0.0)), (ALL, Max(160.0))])
        .net(&[(ALL, Scaled(100.0, 14))]),
    SOUND_PROFILE,
    SOUND_FILE,
    light_radius("lightStartRadius"),
    light_radius("lightEndRadius"),
    light_color("lightStartColor"),
    light_color("lightEndColor"),
    light_brightness("lightStartBrightness"),
    light_brightness("lightEndBrightness"),
    field("lightNormalOffset", Float).only(NEW).default(&[(NEW, &[0.1])]),
    field("shakeCamera", Bool),
    field("camShakeFreq", Vector(3)).default(&[(ALL, &[10.0])]),
    field("camShakeAmp", Vector(3)).default(ONE),
    field("camShakeDuration", Float).default(&[(ALL, &[1.5])]),
    field("camShakeRadius", Float).default(&[(ALL, &[10.0])]),
    field("camShakeFalloff", Float).default(&[(ALL, &[10.0])]),
    field("shockwave", NotDrawn),
    field("shockwaveOnTerrain", Inert),
    // What games add for their own rules.
    field("damageRadius", Inert).alias(&["radiusDamage", "playerBurnTime"]),
    field("impulseRadius", Inert).alias(&["impulseForce", "impulseVertical"]),
];

pub const DEBRIS: &[Field] = &[
    field("shapeFile", Text).alias(&["shapeAsset"]),
    field("emitters", Reference(Class::Emitter)).array(&[(ALL, 2)]),
    field("explosion", Reference(Class::Explosion)),
    field("lifetime", Float).default(&[(ALL, &[3.0])]).check(&[(ALL, OrElse(0.0, 1000.0, 3.0))]),
    field("lifetimeVariance", Float).check(&[(ALL, UpTo("lifetime"))]),
    field("velocity", Float),
    field("velocityVariance", Float).check(&[(ALL, AtMost("velocity"))]),
    field("elasticity", Float).default(&[(ALL, &[0.3])]).check(&[(ALL, OrElse(-10.0, 10.0, 0.2))]),
    field("friction", Float).default(&[(ALL, &[0.2])]).check(&[(ALL, OrElse(-10.0, 10.0, 0.2))]),
    field("numBounces", Int).check(&[(ALL, OrElse(0.0, 10000.0, 3.0))]),
    field("bounceVariance", Int).check(&[(ALL, UpTo("numBounces"))]),
    field("minSpinSpeed", Float).check(&[(ALL, JustUnder("maxSpinSpeed", 10000.0))]),
    field("maxSpinSpeed", Float).check(&[(ALL, OrElse(-10000.0, 10000.0, 0.0))]),
    field("gravModifier", Float).default(ONE),
    field("terminalVelocity", Float),
    field("explodeOnMaxBounce", Bool),
    field("staticOnMaxBounce", Bool),
    field("snapOnMaxBounce", Bool),
    field("fade", Bool).default(ONE),
    field("ignoreWater", Bool).default(ONE),
    field("useRadiusMass", Bool),
    field("baseRadius", Float).default(ONE),
    field("texture", Inert).alias(&["render2D"]),
];

pub const SPLASH: &[Field] = &[
    field("lifetimeMS", Int).default(THOUSAND),
    field("lifetimeVariance", Int),
    field("emitter", Reference(Class::Emitter)).array(&[(ALL, 3)]),
    field("explosion", Reference(Class::Explosion)),
    SOUND_PROFILE,
    SOUND_FILE,
    field("delayMS", Inert).alias(&["delayVariance", "scale"]),
    // The rings.
    field("width", Inert).alias(&["numSegments", "velocity", "height", "acceleration", "startRadius"]),
    field("ejectionFreq", Inert).alias(&["ejectionAngle", "ringLifetime"]),
    field("texture", Inert).alias(&["textureAsset", "texWrap", "texFactor", "times", "colors"]),
];

pub const SOUND: &[Field] = &[
    field("filename", Text),
    field("description", Reference(Class::SoundDescription)),
    field("track", Reference(Class::Sound)).array(&[(ALL, 16)]),
    field("random", Choice(&["NotRandom", "StrictRandom", "OrderedRandom"])),
];

pub const SOUND_DESCRIPTION: &[Field] = &[
    share("volume").net(&[(ALL, Fraction(6, 1.0))]),
    field("pitch", Float).default(ONE),
    field("is3D", Bool),
    field("referenceDistance", Float).default(ONE),
    field("maxDistance", Float).default(&[(ALL, &[100.0])]),
];

/// What every object has, and what editors and games' menus add.
pub const COMMON: [&str; 14] = [
    "name",
    "class",
    "className",
    "superClass",
    "internalName",
    "parentGroup",
    "canSave",
    "canSaveDynamicFields",
    "persistentId",
    "hidden",
    "locked",
    "category",
    "originalName",
    "uiName",
];
