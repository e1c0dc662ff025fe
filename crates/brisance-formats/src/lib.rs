//! Readers of effect scripts and their assets, for the Brisance particle engine.
