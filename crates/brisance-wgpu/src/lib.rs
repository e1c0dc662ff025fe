//! Draws and simulates Brisance's particle effects on the GPU.
