//! Every built-in effect looks as it does in software.

use brisance::Library;
use brisance_wgpu::Stage;

use crate::compare::{Tolerance, is_blank};
use crate::gpu;
use crate::shots::Still;

#[test]
fn builtins_agree_with_the_software_renderer() {
    let (gpu, library) = (gpu(), Library::builtin());
    let mut stage = Stage::new(&gpu.device, &gpu.queue);
    let mut faults = Vec::new();
    for (index, entry) in library.entries().iter().enumerate() {
        let still = Still::new(&library, &entry.name, index % 2 == 0);
        let [found, expected] = still.drawn_by_both(&mut stage);
        assert!(!is_blank(&expected), "{} shows nothing", entry.name);
        faults.extend(Tolerance::EFFECTS.fault(&entry.name, &found, &expected));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
