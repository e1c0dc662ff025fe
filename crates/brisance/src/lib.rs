//! A particle and explosion effects engine.
