//! The Bevy plugin of the Brisance particle engine.
