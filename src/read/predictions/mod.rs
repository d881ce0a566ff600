//! Predicted paths, in a table of any format.
//!
//! Predictions may come in any order and from a pipe, but are needed in the order of the mazes. So they are first
//! copied, unparsed, to a [`store`] that any thread can look them up in.

mod decode;
mod entry;
mod lookup;
mod path;
mod store;

use std::path::Path;

use self::decode::{PREDICTIONS, PredictionDecoder};

pub(crate) use self::lookup::Lookup;
use self::store::Writer;
pub(crate) use self::store::{Contents, Store};
use super::options::ReadOptions;
use super::source::{JobSize, Portion, name_of};
use super::table::{Request, TableOpener};
use crate::context::Context;
use crate::error::Error;

/// Reads all the predictions in a file or a folder of parts. `-` is standard input.
pub(crate) fn read(path: &Path, options: &ReadOptions, context: &Context) -> Result<Store, Error> {
    let opener = TableOpener::new(Request { kind: &PREDICTIONS, options }, PredictionDecoder::new);
    let mut jobs = opener.jobs(&[path], Portion::ALL)?;
    let mut writer = Writer::new(&name_of(path), jobs.opener.kept_fields());
    while let Some(job) = jobs.next(JobSize::Bytes)? {
        context.check()?;
        PredictionDecoder::copy(&job, &mut writer)?;
        writer.keep(job.piece.content.kept(&job)?);
    }
    writer.finish()
}

/// Whether the predictions at `path`, which must not be a stream, have the columns that `options` keeps.
pub(crate) fn can_keep(path: &Path, options: &ReadOptions) -> bool {
    let opener = TableOpener::new(Request { kind: &PREDICTIONS, options }, PredictionDecoder::new);
    opener.jobs(&[path], Portion::ALL).is_ok()
}
