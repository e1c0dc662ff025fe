//! The manual's Rust examples, as tests. They are here since a published crate cannot reach `docs`.

#![cfg(doctest)]

#[doc = include_str!("../../docs/files.md")]
struct Files;
#[doc = include_str!("../../docs/gpu.md")]
struct Gpu;
#[doc = include_str!("../../docs/gpu-simulation.md")]
struct GpuSimulation;
#[doc = include_str!("../../docs/library.md")]
struct Library;
#[doc = include_str!("../../docs/ogre.md")]
struct Ogre;
#[doc = include_str!("../../docs/rendering.md")]
struct Rendering;
#[doc = include_str!("../../docs/scaling.md")]
struct Scaling;
#[doc = include_str!("../../docs/start-rust.md")]
struct StartRust;
#[doc = include_str!("../../docs/time.md")]
struct Time;
