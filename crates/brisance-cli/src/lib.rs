//! The command line of the Brisance particle engine.
