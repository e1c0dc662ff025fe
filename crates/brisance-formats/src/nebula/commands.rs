//! Every command of the nodes that make up an effect.

/// What a node is, as far as effects go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Transform,
    /// The first generation of emitter.
    First,
    /// The second, which has other commands, units and physics.
    Second,
    /// Scenery, lights and the like, which only place their children.
    Other,
}

impl Class {
    pub const KNOWN: [Self; 3] = [Self::Transform, Self::First, Self::Second];

    pub fn named(name: &str) -> Self {
        Self::KNOWN.into_iter().find(|class| class.name().eq_ignore_ascii_case(name)).unwrap_or(Self::Other)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Transform => "ntransformnode",
            Self::First => "nparticleshapenode",
            Self::Second => "nparticleshapenode2",
            Self::Other => "nscenenode",
        }
    }

    pub fn emits(self) -> bool {
        matches!(self, Self::First | Self::Second)
    }
}

/// The classes that have a command, with its four-character codes in binary files.
#[derive(Clone, Copy)]
enum Codes {
    Any(&'static str),
    /// Both emitters.
    Both(&'static str),
    /// Both emitters, each by a code of its own.
    Each(&'static str, &'static str),
    First(&'static str),
    Second(&'static str),
}

/// Four keys, two positions, and a wave's frequency, amplitude and kind.
pub const CURVE: &str = "ffffffffi";
/// Four colours and two positions.
pub const COLOR_CURVE: &str = "ffffffffffffff";

macro_rules! commands {
    ($($key:ident: $name:literal, $codes:expr, $arguments:expr;)* @ignored $($other:literal, $its_codes:expr;)*) => {
        /// What a command sets.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Key { $($key),* }

        const COMMANDS: &[Command] = {
            use Codes::*;
            &[
                $(Command { name: $name, codes: $codes, key: Some(Key::$key), arguments: $arguments },)*
                $(Command { name: $other, codes: $its_codes, key: None, arguments: "" },)*
            ]
        };
    };
}

commands! {
    Position: "setposition", Any("SPOS"), "fff";
    PositionX: "setposx", Any("SPOX"), "f";
    PositionY: "setposy", Any("SPOY"), "f";
    PositionZ: "setposz", Any("SPOZ"), "f";
    Euler: "seteuler", Any("SEUL"), "fff";
    EulerX: "seteulerx", Any("SEUX"), "f";
    EulerY: "seteulery", Any("SEUY"), "f";
    EulerZ: "seteulerz", Any("SEUZ"), "f";
    Quaternion: "setquat", Any("SQUT"), "ffff";
    Scale: "setscale", Any("SSCL"), "fff";
    RotatePivot: "setrotatepivot", Any("SRTP"), "fff";
    ScalePivot: "setscalepivot", Any("SSCP"), "fff";
    Active: "setactive", Any("SACT"), "b";
    LockViewer: "setlockviewer", Any("SLKV"), "b";
    Animator: "addanimator", Any("ADDA"), "s";

    Mesh: "setmesh", Both("SMSH"), "s";
    Group: "setgroupindex", Both("SGRI"), "i";
    Shader: "setshader", Both("SSHD"), "s";
    Texture: "settexture", Both("STXT"), "ss";
    ShaderInteger: "setint", Both("SINT"), "si";
    Duration: "setemissionduration", Both("SEMD"), "f";
    Loop: "setloop", Both("SLOP"), "b";
    ActivityDistance: "setactivitydistance", Both("SACD"), "f";
    OldestFirst: "setrenderoldestfirst", Both("SROF"), "b";
    Frequency: "setemissionfrequency", Each("SEFQ", "SCVA"), CURVE;
    Lifetime: "setparticlelifetime", Each("SPLT", "SCVB"), CURVE;
    StartVelocity: "setparticlestartvelocity", Each("SPSV", "SCVF"), CURVE;
    RotationVelocity: "setparticlerotationvelocity", Each("SPRV", "SCVH"), CURVE;
    Alpha: "setparticlealpha", Each("SPAL", "SCVM"), CURVE;
    Color: "setparticlergb", Each("SPCL", "SCVC"), COLOR_CURVE;
    AirResistance: "setparticleairresistance", Each("SPAR", "SCVQ"), CURVE;
    VelocityFactor: "setparticlevelocityfactor", Each("SPVF", "SCVN"), CURVE;

    HalfSide: "setparticlescale", First("SPSL"), CURVE;
    Weight: "setparticleweight", First("SPWG"), CURVE;
    SideVelocity1: "setparticlesidevelocity1", First("SPS1"), CURVE;
    SideVelocity2: "setparticlesidevelocity2", First("SPS2"), CURVE;
    SpreadAngle: "setspreadangle", First("SSPA"), "f";
    BirthDelay: "setbirthdelay", First("SBRD"), "f";
    StartRotation: "setstartrotation", First("SSTR"), "f";
    GlobalScale: "setglobalscale", First("SGSL SGSC"), "f";
    FollowNode: "setparticlesfollownode", First("SPFN"), "b";
    EffectActive: "seteffectactive", First("SEAC"), "b";

    HalfDiagonal: "setparticlesize", Second("SCVJ"), CURVE;
    Mass: "setparticlemass", Second("SCVL"), CURVE;
    SpreadMin: "setparticlespreadmin", Second("SCVD"), CURVE;
    SpreadMax: "setparticlespreadmax", Second("SCVE"), CURVE;
    TimeManipulator: "settimemanipulator", Second("STMM"), CURVE;
    Gravity: "setgravity", Second("SGRV"), "f";
    StartRotationMin: "setstartrotationmin", Second("SRMN"), "f";
    StartRotationMax: "setstartrotationmax", Second("SRMX"), "f";
    VelocityRandomize: "setparticlevelocityrandomize", Second("SCVR"), "f";
    RotationRandomize: "setparticlerotationrandomize", Second("SCVS"), "f";
    SizeRandomize: "setparticlesizerandomize", Second("SCVT"), "f";
    RandomRotationDirection: "setrandomrotdir", Second("SCVU"), "b";
    StartDelay: "setstartdelay", Second("STDL"), "f";
    WarmUp: "setprecalctime", Second("SPCT"), "f";
    EmitOnSurface: "setemitonsurface", Second("STEO"), "b";
    Tiles: "settiletexture", Second("STTX"), "i";
    Stretch: "setparticlestretch", Second("SPST"), "f";
    StretchToStart: "setstretchtostart", Second("SSTS"), "b";
    StretchDetail: "setstretchdetail", Second("SSDT"), "i";
    ViewAngleFade: "setviewanglefade", Second("SVAF"), "b";
    Invisible: "setinvisible", Second("SINV"), "b";
    Billboard: "setbillboardorientation", Second("SBBO"), "b";

    @ignored
    "setlocalbox", Any("SLCB");
    "setrenderpri", Any("SRPR");
    "addhints", Any("ADDH");
    "clearhints", Any("CLRH");
    "setintattr", Any("SINA");
    "setfloatattr", Any("SFLA");
    "setboolattr", Any("SBOA");
    "setstringattr", Any("SSTA");
    "setvector3attr", Any("SV3A");
    "setvector4attr", Any("SV4A");
    "setfloat", Both("SFLT");
    "setbool", Both("SBOO");
    "setvector", Both("SVEC");
    "setneedsvertexshader", Both("SNVS");
    "setmayashadername", Both("SMSN");
    "setmeshresourceloader", Both("SMRL");
    "setuvpos", Both("SUVP");
    "setuveuler", Both("SUVE");
    "setuvscale", Both("SUVS");
    "reset", First("RSET");
    "setemittervelocityinfluence", Second("SEVI");
}

/// The shader's parameters that particles use, of all that `settexture` and `setint` may name.
pub const TEXTURE_SLOT: &str = "DiffMap0";
pub const BLEND_SLOTS: [&str; 2] = ["AlphaSrcBlend", "AlphaDstBlend"];

pub struct Command {
    pub name: &'static str,
    codes: Codes,
    /// `None` if it does nothing to particles, and then its arguments are not read.
    pub key: Option<Key>,
    /// A letter for each: `f` a number, `i` an integer, `b` a boolean and `s` a string.
    pub arguments: &'static str,
}

impl Command {
    pub fn of(class: Class) -> impl Iterator<Item = &'static Self> {
        COMMANDS.iter().filter(move |command| command.codes(class).is_some())
    }

    pub fn named(name: &str, class: Class) -> Option<&'static Self> {
        Self::of(class).find(|command| command.name == name)
    }

    pub fn coded(code: &str, class: Class) -> Option<&'static Self> {
        Self::of(class)
            .find(|command| command.codes(class).is_some_and(|all| all.split(' ').any(|own| own == code)))
    }

    fn codes(&self, class: Class) -> Option<&'static str> {
        match (self.codes, class) {
            (Codes::Any(codes), _)
            | (Codes::Both(codes) | Codes::Each(codes, _) | Codes::First(codes), Class::First)
            | (Codes::Both(codes) | Codes::Each(_, codes) | Codes::Second(codes), Class::Second) => {
                Some(codes)
            }
            _ => None,
        }
    }
}

impl Key {
    /// The value of a number, a boolean or a level curve that the file leaves out.
    pub fn default(self, class: Class) -> f32 {
        match self {
            Self::Duration | Self::ActivityDistance => 10.0,
            Self::Gravity => -9.81,
            Self::VelocityFactor if class == Class::First => 1.0,
            Self::Active | Self::EffectActive | Self::Loop | Self::OldestFirst | Self::Billboard => 1.0,
            Self::GlobalScale | Self::Tiles | Self::StretchDetail => 1.0,
            _ => 0.0,
        }
    }

    /// Whether the first argument names one of the shader's parameters.
    pub fn has_slot(self) -> bool {
        matches!(self, Self::Texture | Self::ShaderInteger)
    }
}
