//! Random values and expressions.

use super::dice::Dice;

/// Where a value stands, which decides the names that it may read.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Spawn,
    Birth,
    Motion,
    Look,
    Sprite,
}

impl Scope {
    fn has_particle(self) -> bool {
        !matches!(self, Self::Spawn | Self::Birth)
    }

    fn numbers(self) -> Vec<&'static str> {
        let own: &[_] = match self {
            Self::Spawn => &["dt", "serial", "parent.age"],
            Self::Birth => &["index", "count", "serial", "lag", "parent.age"],
            Self::Motion => &["dt", "collided"],
            Self::Look => &[],
            Self::Sprite => &["rotation", "color.a", "camera.distance", "camera.depth", "camera.pixel"],
        };
        let particle: &[_] =
            if self.has_particle() { &["age", "lifetime", "life", "speed", "heat"] } else { &[] };
        [&["power", "phase", "gust", "time", "tick", "effect.scale"], particle, own].concat()
    }

    fn vectors(self) -> Vec<&'static str> {
        let own: &[_] = match self {
            Self::Spawn | Self::Birth => &["parent.position", "parent.velocity"],
            Self::Motion | Self::Look => &["position", "world_position", "velocity", "drift"],
            Self::Sprite => &["position", "velocity", "drift", "color.rgb", "camera.offset", "camera.right"],
        };
        [&["aim", "wind", "effect.position", "effect.velocity", "effect.up"], own].concat()
    }
}

/// In each, `N` stands for a number, `V` for a vector and `K` for a constant.
const NUMBER_FORMS: &[&str] = &[
    "(N + N)",
    "(N - N)",
    "(N * N)",
    "(N * N + N)",
    "(N / N)",
    "(N % N)",
    "(-N)",
    "(N < N)",
    "(N >= N && !N || N == N)",
    "(N > N ? N : N)",
    "(let k = N; k * k - k)",
    "abs(N)",
    "sign(N)",
    "floor(N)",
    "ceil(N)",
    "round(N)",
    "trunc(N)",
    "fract(N)",
    "sqrt(N)",
    "exp(-abs(N))",
    "log(N)",
    "min(N, N)",
    "max(N, N)",
    "pow(N, K)",
    "clamp(N, K, K)",
    "saturate(N)",
    "mix(N, N, N)",
    "smoothstep(K, K, N)",
    "sin(N * 200 + N)",
    "cos(N * 90)",
    "tan(N)",
    "asin(N)",
    "acos(N)",
    "atan2(N, N)",
    "length(V)",
    "dot(V, V)",
    "(V).y",
    "noise(V)",
    "curve(N, 0, K, 0.5, N, 1, K)",
    "step_curve(N, 0, K, 0.3, K, 0.6, K)",
    "smooth_curve(N, -1, K, 0.2, K, 1, K)",
    "envelope(N, K, K, K, K, 0.2, 0.7, 3, 0.1, 90, 0)",
    "pick(N, N, K, K)",
    "choose(1, N, 3, K)",
    "rand()",
    "rand(N, N)",
    "jitter(K, K)",
];

const VECTOR_FORMS: &[&str] = &[
    "[N, N, N]",
    "[in_disc(), N]",
    "(V + V)",
    "(V * N)",
    "(V / V)",
    "(V).zxy",
    "(N > K ? V : V)",
    "normalize(V)",
    "cross(V, V)",
    "perpendicular(V)",
    "rotate(V, normalize(V), N * 90)",
    "turned(V, compose(effect.rotation, turn([0, 1, 0], N * 90)))",
    "curl_noise(V)",
    "mix(V, V, N)",
    "rand(V, V)",
    "in_box()",
    "in_sphere()",
    "on_sphere()",
];

impl Dice {
    /// Fills in a form's `N`, `V` and `K`, with forms nested so deep.
    pub fn expression(&mut self, form: &str, scope: Scope, depth: usize) -> String {
        let mut part = |letter| match letter {
            'N' | 'V' if depth > 0 && self.chance(0.7) => {
                let form = self.pick(if letter == 'N' { NUMBER_FORMS } else { VECTOR_FORMS });
                self.expression(form, scope, depth - 1)
            }
            'N' if self.chance(0.7) => self.pick(&scope.numbers()).into(),
            'V' => self.pick(&scope.vectors()).into(),
            'N' | 'K' => format!("({})", self.number([-1.0, 2.0])),
            other => other.to_string(),
        };
        form.chars().map(&mut part).collect()
    }

    /// A quoted expression or script.
    pub fn script(&mut self, form: &str, scope: Scope) -> String {
        format!("'{}'", self.expression(form, scope, 2))
    }

    pub fn constant(&mut self, width: usize, range: [f32; 2]) -> String {
        let numbers: Vec<_> = (0..width).map(|_| self.number(range)).collect();
        if width == 1 { numbers.concat() } else { format!("[{}]", numbers.join(", ")) }
    }

    /// A value of any form, mostly within the range.
    pub fn value(&mut self, scope: Scope, width: usize, range: [f32; 2]) -> String {
        let part = |dice: &mut Self| {
            if dice.chance(0.1) { dice.value(scope, width, range) } else { dice.constant(width, range) }
        };
        let list = |dice: &mut Self, count| (0..count).map(|_| part(dice)).collect::<Vec<_>>().join(", ");
        match self.below(12) {
            0 | 1 => format!("{{ min = {}, max = {} }}", part(self), part(self)),
            2 => format!("{{ choice = [{}], weights = [3, 1, 2] }}", list(self, 3)),
            3 | 4 => {
                // A long curve becomes a table, and two keys at one position are a step.
                let count = self.pick(&[1, 2, 2, 3, 3, 4, 5, 14]);
                let mut positions: Vec<_> = (0..count).map(|_| self.between(0.0, 1.0)).collect();
                positions.sort_by(f32::total_cmp);
                let keys: Vec<_> = positions.iter().map(|at| format!("[{at}, {}]", part(self))).collect();
                let over = match self.below(4) {
                    0 | 1 if scope.has_particle() => {
                        self.pick(&["over_life", "over_life", "over_speed"]).into()
                    }
                    2 => "over_time".into(),
                    _ => format!("over = {}, keys", self.script("N", scope)),
                };
                let way = self.pick(&["linear", "linear", "step", "smooth"]);
                format!("{{ {over} = [{}], interpolation = '{way}' }}", keys.join(", "))
            }
            5 if scope.has_particle() => match self.below(3) {
                0 => format!("{{ gradient = [{}] }}", list(self, 3)),
                1 => format!("{{ envelope = [{}], at = [0.2, 0.7], steps = 9 }}", list(self, 4)),
                _ => format!(
                    "{{ envelope = [{}], at = [0.6, 0.4], wave = {{ frequency = 3, amplitude = 0.1 }} }}",
                    list(self, 4)
                ),
            },
            6 | 7 => {
                let form = ["N", "[N, N]", "V", "[V, N]"][width - 1];
                let [least, most] = range;
                let form = if self.chance(0.3) {
                    form.into()
                } else {
                    format!("mix({least}, {most}, fract({form}))")
                };
                self.script(&form, scope)
            }
            _ => self.constant(width, range),
        }
    }
}
