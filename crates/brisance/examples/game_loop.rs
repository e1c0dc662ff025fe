//! The loop of a game, without a window: fires an explosion and follows it until it has finished.
//!
//! Run it with `cargo run --example game_loop`, or add a source and the name of an effect in it.

use brisance::{Camera, Event, Library, Spawn, World};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let library = arguments.next().map_or_else(|| Ok(Library::builtin()), Library::load)?;
    let name = arguments.next().unwrap_or("explosion".into());

    let mut world = World::new();
    let effect = world.add(library.get(&name)?)?;
    let blast = world.spawn(effect, Spawn::at([0.0, 1.0, 0.0]));
    let camera = Camera::look_at([0.0, 5.0, 40.0], [0.0, 5.0, 0.0]);

    for step in 1..=600 {
        world.update(1.0 / 60.0);
        if world.events().contains(&Event::Finished(blast)) {
            println!("finished after {step} frames");
            break;
        }
        // A renderer would draw each batch here, with the pixels that `library.texture` gives.
        let frame = world.frame(&camera);
        if step % 15 == 0 {
            println!("frame {step}: {} sprites in {} batches", frame.sprites.len(), frame.batches.len());
        }
    }
    Ok(())
}
