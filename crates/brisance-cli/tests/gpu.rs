//! `--backend gpu`, through the real binary: `cargo test -p brisance-cli --test gpu`. Mesa's software Vulkan will do.

use std::process::{Command, Output};

use serde_json::Value;

fn brisance(arguments: &str, backend: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_brisance"));
    command.args(arguments.split_whitespace()).args(["--backend", backend]);
    command
}

/// What a command prints on the CPU, and on the GPU.
fn both(arguments: &str) -> [Value; 2] {
    ["cpu", "gpu"].map(|backend| {
        let Output { status, stdout, stderr } = brisance(arguments, backend).output().unwrap();
        assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
        serde_json::from_slice(&stdout).unwrap()
    })
}

#[test]
fn stats_agree() {
    let moments =
        both("stats fountain --at 0.3,1 --runs 2 --json").map(|all| all["effects"]["fountain"]["at"].clone());
    for at in 0..2 {
        let [expected, found] = moments.each_ref().map(|moments| &moments[at]);
        assert!(expected["count"].as_f64() > Some(100.0) && found["count"] == expected["count"]);
        for channel in 0..13 {
            let [expected, found] = [expected, found].map(|moment| moment["mean"][channel].as_f64().unwrap());
            assert!((expected - found).abs() < 1e-3, "channel {channel}: {found} is not {expected}");
        }
    }
}

#[test]
fn bench_counts_the_same_sprites() {
    let [expected, found] = both("bench smoke --instances 3 --json");
    assert!(expected["particles"].as_u64() > Some(0) && found["particles"] == expected["particles"]);
    assert!(found["frame_ms"].as_f64() >= found["update_ms"].as_f64());
}

#[test]
fn without_an_adapter_each_command_points_to_the_cpu() {
    let folder = tempfile::tempdir().unwrap();
    for arguments in ["stats smoke --at 1", "bench smoke", "render smoke -o smoke.png"] {
        let run = brisance(arguments, "gpu")
            .current_dir(&folder)
            .env("WGPU_ADAPTER_NAME", "none such")
            .output()
            .unwrap();
        assert_eq!(run.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&run.stderr).contains("`--backend cpu` needs none"));
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
