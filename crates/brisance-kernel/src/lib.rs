//! Expression graphs and their SIMD interpreter, for the Brisance particle engine.
