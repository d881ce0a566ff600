use super::Status;
use crate::Error;

/// Not available yet
#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_: Args) -> Result<Status, Error> {
    Err(Error::Usage("show is not available yet".into()))
}
