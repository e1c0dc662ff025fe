//! The compiler and the interpreter.

mod kernels;
mod optimiser;
