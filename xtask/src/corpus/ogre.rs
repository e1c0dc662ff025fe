//! Games' Ogre scripts, against what Ogre 1.10 and Ogre 14 do with them.

#[path = "../../../crates/brisance/tests/ogre/oracle/mod.rs"]
mod oracle;

use anyhow::Result;
use brisance::Library;
use brisance::formats::ogre::{Ogre, Version};

use super::{Arguments, Report, project, project_name};

const RUNS: u64 = 32;

pub fn check(arguments: &Arguments, report: &mut Report) -> Result<()> {
    let versions = [(Version::Classic, "ogre classic", "ogre-1.10"), (Version::V14, "ogre 14", "ogre-14")];
    for (version, label, engine) in versions {
        let recordings = arguments.shared.folder.join("oracle/ogre-expected").join(engine);
        let mut recorded = vec![(arguments.shared.folder.join("oracle/ogre-cases"), "cases".to_owned())];
        for folder in arguments.shared.projects("ogre")? {
            let loader = Library::loader().reader(Ogre { version, ..Ogre::default() });
            project::check(label, loader, &folder, "particle", arguments, report)?;
            recorded.push((folder.clone(), project_name(&folder)));
        }
        for (folder, name) in recorded {
            for verdict in oracle::compare(&folder, &recordings.join(format!("{name}.json")), version, RUNS) {
                let check = match verdict.exempt {
                    false => format!("{label}: systems match the recorded figures"),
                    true => format!("{label}: exempt systems match the recorded and the derived figures"),
                };
                report.add(&check, &verdict.system, verdict.faults);
            }
        }
    }
    Ok(())
}
