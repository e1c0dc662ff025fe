//! The software renderer of the Brisance particle engine.
