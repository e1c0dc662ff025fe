//! How a command fails, and the exit status of each way.

use std::process::ExitCode;

use crate::report;

/// The result of a command, or of a step in one.
pub type Outcome<T = ()> = Result<T, Failure>;

/// Why a command did not succeed. Any error converts into one with `?`.
pub enum Failure {
    /// The input has errors, which have been printed. Status 1.
    Input,
    /// The work could not be done. Status 1.
    Failed(String),
    /// The command line is wrong: a message, and lines of help. Status 2.
    Usage(String, Vec<String>),
}

impl Failure {
    pub fn usage(message: impl Into<String>) -> Self {
        Self::Usage(message.into(), Vec::new())
    }

    /// Prints the failure, and gives the exit status.
    pub fn report(self) -> ExitCode {
        match &self {
            Self::Input => {}
            Self::Failed(message) => report::error(message, &[]),
            Self::Usage(message, help) => report::error(message, help),
        }
        ExitCode::from(if matches!(self, Self::Usage(..)) { 2 } else { 1 })
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Failed(error.to_string())
    }
}
