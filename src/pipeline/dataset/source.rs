//! The inputs of a conversion, which may have to be read twice.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use crate::context::Context;
use crate::error::Error;
use crate::read::{Input, Job, ReadOptions, name_of};
use crate::stream;

pub(super) struct Sources<'a> {
    paths: &'a [PathBuf],
    /// For each path, a copy of it if it is a stream that has been kept.
    copies: Vec<Option<File>>,
}

impl<'a> Sources<'a> {
    pub fn new(paths: &'a [PathBuf]) -> Self {
        Self { paths, copies: paths.iter().map(|_| None).collect() }
    }

    /// Copies each input that can be read only once to a temporary file that has no name.
    pub fn keep_streams(&mut self, scratch: &Path, context: &Context) -> Result<(), Error> {
        const BYTES_BETWEEN_CHECKS: u64 = 1 << 20;
        for (path, kept) in self.paths.iter().zip(&mut self.copies) {
            let is_stdin = stream::is_standard(path);
            if stream::is_stream(path) {
                let mut copy = tempfile::tempfile_in(scratch).map_err(Error::io(scratch.display()))?;
                let failed = || Error::io(name_of(path));
                let mut stream: Box<dyn Read> =
                    if is_stdin { Box::new(io::stdin()) } else { Box::new(File::open(path).map_err(failed())?) };
                while io::copy(&mut stream.by_ref().take(BYTES_BETWEEN_CHECKS), &mut copy).map_err(failed())? > 0 {
                    context.check()?;
                }
                *kept = Some(copy);
            }
        }
        Ok(())
    }

    /// One pass over the jobs of every input.
    pub fn jobs(&self, options: &ReadOptions) -> impl FnMut() -> Result<Option<Job>, Error> + Send {
        let (mut sources, mut input) = (self.paths.iter().zip(&self.copies), None::<Input>);
        move || loop {
            if let Some(job) = input.as_mut().map(Input::next_job).transpose()?.flatten() {
                return Ok(Some(job));
            }
            input = Some(match sources.next() {
                None => return Ok(None),
                Some((path, None)) => Input::open(path, options)?,
                Some((path, Some(copy))) => {
                    let rewound = copy.try_clone().and_then(|mut copy| copy.rewind().map(|()| copy));
                    Input::from_reader(&name_of(path), rewound.map_err(Error::io(name_of(path)))?, options)?
                }
            });
        }
    }
}
