//! Puts an effect's kernels into the shaders that run them.

use brisance_kernel::{Place, Wgsl, WgslTables};
use brisance_sim::offload::{ALONG, DIED, Joints, KEY, Program, REQUEST_CAPTURES, StepProgram};

use super::blueprint::{Blueprint, Column, SCALED};
use super::params::declarations;

/// WGSL, with the contents of its `kernel_tables`.
#[derive(Default)]
pub struct Text {
    pub wgsl: String,
    pub tables: WgslTables,
}

fn compute(parts: &[&str]) -> String {
    [&declarations(""), include_str!("wgsl/common.wgsl")].iter().chain(parts).copied().collect()
}

/// The kernels that are the same for every effect.
pub fn general() -> String {
    compute(&[
        include_str!("wgsl/scan.wgsl"),
        include_str!("wgsl/births.wgsl"),
        include_str!("wgsl/pool.wgsl"),
        include_str!("wgsl/order.wgsl"),
    ])
}

pub fn ordered_source() -> String {
    declarations("source_") + include_str!("wgsl/ordered_source.wgsl")
}

/// A program's statements, for the particle `at` of the instance `slot`.
fn statements(
    program: &Program,
    tables: &mut WgslTables,
    row_number: impl Fn(usize) -> usize,
    own_input: impl Fn(Place) -> Option<String>,
) -> Wgsl {
    program.kernel.wgsl(tables, |place| {
        own_input(place).unwrap_or_else(|| match place {
            Place::Column(column) => format!("kernel_column({column}u, at)"),
            Place::Uniform(index) => format!("kernel_uniform({index}u)"),
            Place::Register(register) => {
                let row =
                    program.rows.iter().find(|row| (row.register..row.register + 4).contains(&register));
                let row = row.expect("every other input register is an instance's");
                format!("kernel_row({}u, slot)[{}]", row_number(row.row), register - row.register)
            }
        })
    })
}

impl Blueprint {
    /// The statements that keep what a step of a pool has computed.
    fn stores(&self, pool: usize, step: &StepProgram, wgsl: &Wgsl) -> String {
        let mut stores = String::new();
        let mut store = |at: String, value: &str| stores += &format!("    pool[{at}] = {value};\n");
        for (place, value) in &wgsl.written {
            if let Place::Column(column) = place {
                store(format!("column({column}u, at)"), value);
            }
        }
        for (emitter, columns) in self.requests.iter().enumerate() {
            let Some(columns) = columns.as_ref().filter(|_| self.programs.emitters[emitter].source == pool)
            else {
                continue;
            };
            let in_column = |column: usize| format!("{column}u * params.room + at");
            let Some(output) = step.requests.iter().find(|output| output.emitter == emitter) else {
                store(in_column(columns.asked), "0u");
                continue;
            };
            store(in_column(columns.asked), &wgsl.written[&Place::Register(output.asked)]);
            for (place, column) in output.captures.iter().zip(&columns.captures) {
                if let Column::Request(column) = *column {
                    store(in_column(column), &wgsl.written[place]);
                }
            }
        }
        stores
    }

    pub fn update_text(&self, pool: usize, general: bool) -> Text {
        let (programs, mut tables) = (&self.programs.pools[pool], WgslTables::default());
        let step = if general { &programs.general_update } else { &programs.update };
        let wgsl = statements(&step.program, &mut tables, |row| row, |_| None);
        let function = format!(
            "fn kernel_step(at: u32, slot: u32) -> u32 {{\n{}{}    return {};\n}}\n",
            wgsl.statements,
            self.stores(pool, step, &wgsl),
            wgsl.written[&Place::Register(DIED)]
        );
        Text { wgsl: compute(&[include_str!("wgsl/update.wgsl"), &function]), tables }
    }

    pub fn birth_text(&self, emitter: usize) -> Text {
        let (programs, mut tables) = (&self.programs.emitters[emitter], WgslTables::default());
        let capture = |index: usize| {
            let offset = match self.requests[emitter].as_ref().map(|columns| columns.captures[index]) {
                Some(Column::State(column)) => {
                    format!("params.source_first_column + {column}u * params.source_room")
                }
                Some(Column::Request(column)) => format!("{column}u * params.source_room"),
                None => "0u".into(),
            };
            format!("capture(request, {}u, {offset})", REQUEST_CAPTURES + index)
        };
        let birth_input = |place| match place {
            Place::Register(register) => match register.checked_sub(programs.birth.birth_inputs)? {
                0 => Some("index".into()),
                1 => Some("count".into()),
                later => (later - 2 < programs.captures).then(|| capture(later - 2)),
            },
            _ => None,
        };
        let wgsl = statements(&programs.birth.program, &mut tables, |row| row, birth_input);
        let function = format!(
            "const OWN_PARENTS = {};\nfn kernel_birth(at: u32, slot: u32, request: u32, index: u32, count: u32) {{\n{}{}}}\n",
            programs.source == programs.pool,
            wgsl.statements,
            self.stores(programs.pool, &programs.birth, &wgsl),
        );
        Text { wgsl: compute(&[include_str!("wgsl/bear.wgsl"), &function]), tables }
    }

    /// `kernel_view`, which returns a record's words and its key.
    fn view_function(&self, sprite: usize) -> Text {
        let (programs, mut tables) = (&self.programs.sprites[sprite], WgslTables::default());
        let along = |place| (place == Place::Uniform(ALONG)).then(|| "bitcast<u32>(along)".into());
        let row_number = |row| self.view_rows.partition_point(|&other| other < row);
        let wgsl = statements(&programs.view[SCALED], &mut tables, row_number, along);
        let word =
            |index| if index < KEY || programs.keyed { &wgsl.written[&Place::Register(index)] } else { "0u" };
        let wgsl = format!(
            "fn kernel_view(at: u32, slot: u32, along: f32) -> array<u32, 9> {{\n{}    return array({});\n}}\n",
            wgsl.statements,
            (0..=KEY).map(word).collect::<Vec<_>>().join(", ")
        );
        Text { wgsl, tables }
    }

    pub fn view_text(&self, sprite: usize) -> Text {
        let mut groups = self.programs.groups.iter();
        let strands =
            groups.any(|group| group.joints == Joints::Particles && group.sprites.contains(&sprite));
        let constants =
            format!("const EACH = {}u;\nconst STRANDS = {strands};\n", self.programs.sprites[sprite].records);
        let Text { wgsl, tables } = self.view_function(sprite);
        Text { wgsl: compute(&[&constants, include_str!("wgsl/view.wgsl"), &wgsl]), tables }
    }

    pub fn direct_source_text(&self, sprite: usize) -> Text {
        let Text { wgsl, tables } = self.view_function(sprite);
        Text { wgsl: declarations("source_") + include_str!("wgsl/direct_source.wgsl") + &wgsl, tables }
    }
}
