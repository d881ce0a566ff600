//! An `.npz`: a zip file of arrays. They grow side by side but are stored one after another, so all but the first wait
//! in temporary files that have no name.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::Path;
use std::sync::{Arc, Weak};

use zip::result::ZipError;
use zip::write::{SimpleFileOptions, StreamWriter};
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use super::npy;
use crate::dataset::{Array, Columns, Schema, Values};
use crate::write::Sink;

const BUFFER_BYTES: usize = 256 << 10;

type Zip = ZipWriter<StreamWriter<Outlet>>;

/// One array of an archive.
pub(super) struct Member {
    pub name: String,
    /// Text has none until its longest item is known.
    pub dtype: Option<&'static str>,
    pub shape: Vec<usize>,
}

/// The arrays of mazemill's own layout.
pub(super) fn members(schema: &Schema, count: usize) -> Vec<Member> {
    let member = |array: Array| {
        let dtype = match array.values {
            Values::U8(_) => Some(npy::U8),
            Values::I32(_) => Some(npy::I32),
            Values::F64(_) => Some(npy::F64),
            Values::Text(_) => None,
        };
        Member { name: array.name.into(), dtype, shape: array.item.shape(count) }
    };
    Columns::new(schema, 0).arrays().map(member).collect()
}

pub(super) struct Archive {
    /// Dropped before `zip`, which would otherwise close an unfinished archive as if it were whole.
    is_wanted: Arc<()>,
    zip: Zip,
    spools: Vec<Spool>,
}

struct Spool {
    member: Member,
    file: BufWriter<File>,
    /// The most characters in any text. Each is spooled as its length in bytes, then its UTF-8.
    widest: usize,
}

impl Archive {
    /// The first of `members` must not be text.
    pub fn new(sink: Sink, members: Vec<Member>, scratch: &Path) -> io::Result<Self> {
        let is_wanted = Arc::new(());
        let zip = ZipWriter::new_stream(Outlet { sink, is_wanted: Arc::downgrade(&is_wanted) });
        let (mut archive, mut members) = (Self { is_wanted, zip, spools: Vec::new() }, members.into_iter());
        start(&mut archive.zip, &members.next().expect("an archive has arrays"), 0)?;
        for member in members {
            archive.spools.push(Spool { member, file: BufWriter::new(tempfile::tempfile_in(scratch)?), widest: 1 });
        }
        Ok(archive)
    }

    pub fn append(&mut self, member: usize, bytes: &[u8]) -> io::Result<()> {
        match member.checked_sub(1) {
            None => self.zip.write_all(bytes),
            Some(spool) => self.spools[spool].file.write_all(bytes),
        }
    }

    pub fn append_columns(&mut self, columns: &Columns) -> io::Result<()> {
        columns.arrays().enumerate().try_for_each(|(member, array)| match array.values {
            Values::U8(values) => self.append(member, values),
            Values::I32(values) => self.append(member, bytemuck::cast_slice(values)),
            Values::F64(values) => self.append(member, bytemuck::cast_slice(values)),
            Values::Text(texts) => texts.iter().try_for_each(|text| {
                let spool = &mut self.spools[member - 1];
                spool.widest = spool.widest.max(String::from_utf8_lossy(text).chars().count());
                spool.file.write_all(&text.len().to_le_bytes())?;
                spool.file.write_all(text)
            }),
        })
    }

    pub fn close(mut self) -> io::Result<Sink> {
        for Spool { member, file, widest } in self.spools.drain(..) {
            let mut file = file.into_inner()?;
            file.rewind()?;
            let mut file = BufReader::with_capacity(BUFFER_BYTES, file);
            start(&mut self.zip, &member, widest)?;
            match member.dtype {
                Some(_) => io::copy(&mut file, &mut self.zip).map(drop)?,
                None => widen(&mut file, member.shape[0], widest, &mut self.zip)?,
            }
        }
        let outlet = self.zip.finish().map_err(underlying)?.into_inner();
        drop(self.is_wanted);
        Ok(outlet.sink)
    }
}

fn start(zip: &mut Zip, member: &Member, characters: usize) -> io::Result<()> {
    // Nothing of the day or of the machine goes in, and any array may pass 4 GB.
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Stored)
        .last_modified_time(DateTime::default())
        .system(System::Unix)
        .large_file(true);
    zip.start_file(format!("{}.npy", member.name), options).map_err(underlying)?;
    zip.write_all(&npy::header(member.dtype.unwrap_or(&format!("'<U{characters}'")), &member.shape))
}

/// The system's own error, such as a full disk, if that is what went wrong.
fn underlying(error: ZipError) -> io::Error {
    if let ZipError::Io(cause) = error { cause } else { error.into() }
}

/// Copies spooled texts as numpy keeps them: UTF-32, filled with zeros to one width.
fn widen(spool: &mut impl Read, count: usize, width: usize, out: &mut impl Write) -> io::Result<()> {
    let (mut length, mut text, mut wide) = ([0; size_of::<usize>()], Vec::new(), Vec::<u32>::new());
    for index in 1..=count {
        spool.read_exact(&mut length)?;
        text.resize(usize::from_le_bytes(length), 0);
        spool.read_exact(&mut text)?;
        let end = wide.len() + width;
        if text.is_ascii() {
            wide.extend(text.iter().map(|&byte| u32::from(byte)));
        } else {
            wide.extend(String::from_utf8_lossy(&text).chars().map(u32::from));
        }
        wide.resize(end, 0);
        if index == count || size_of_val(&wide[..]) >= BUFFER_BYTES {
            out.write_all(bytemuck::cast_slice(&wide))?;
            wide.clear();
        }
    }
    Ok(())
}

/// Passes bytes on to the sink until the archive is given up.
struct Outlet {
    sink: Sink,
    is_wanted: Weak<()>,
}

impl Write for Outlet {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.is_wanted.strong_count() > 0 { self.sink.write(bytes) } else { Ok(bytes.len()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
