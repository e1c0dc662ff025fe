//! The editor of the Brisance particle engine.
