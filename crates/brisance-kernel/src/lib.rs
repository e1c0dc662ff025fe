//! Expression graphs, and a SIMD interpreter that gives the same bits on every processor.
//!
//! Formulas are built from [`Num`]s in a [`Graph`], which folds and shares them as they are made.
//! [`Kernel::compile`] keeps what the outputs need, and a [`Machine`] runs it over blocks of lanes.
//! [`Kernel::wgsl`] writes the same instructions out for a GPU.
//!
//! ```
//! use brisance_kernel::{Graph, Kernel, Lanes, Machine, Place, Simd};
//!
//! let graph = Graph::new();
//! let formula = graph.input(0) * 2.0 + 1.0;
//! let kernel = Kernel::compile(&graph, &[(Place::Column(0), formula)], |_| Place::Column(0));
//!
//! let mut columns = [Lanes::default()];
//! columns[0].floats_mut()[..3].copy_from_slice(&[1.0, 2.0, 3.0]);
//! let mut machine = Machine::new(Simd::auto());
//! machine.prepare(&kernel, |_| 0);
//! machine.run_in_place(&kernel, &mut columns, 3);
//! assert_eq!(columns[0].floats()[..3], [3.0, 5.0, 7.0]);
//! ```

#[cfg(target_arch = "x86_64")]
mod avx2;
mod block;
mod code;
mod compile;
mod float_mode;
mod graph;
mod interval;
mod lanes;
mod machine;
mod math;
mod num;
mod op;
mod prefetch;
mod simd;
mod stream;
mod sweep;
mod wgsl;
mod wide;
mod word;

pub use code::{Kernel, Place};
pub use float_mode::StandardFloats;
pub use graph::{Graph, Table};
pub use interval::{Interval, UNBOUNDED};
pub use lanes::{BLOCK, LaneSet, Lanes};
pub use machine::Machine;
pub use num::{Num, Operand};
pub use op::hash;
pub use prefetch::{Upcoming, fetch};
pub use simd::Simd;
pub use stream::RowStream;
pub use wgsl::{Wgsl, WgslTables};
