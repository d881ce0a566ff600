//! A column as a numpy array, alone in an `.npy` or as a member of an `.npz`.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::Path;

use arrow_array::RecordBatch;

use super::encoded::Appender;
use super::npy_block::{Block, Element};
use super::{Encoded, Sink};

const BUFFER_BYTES: usize = 256 << 10;

/// The bytes before the data of an array in C order. `dtype` is a Python literal.
pub(super) fn header(dtype: &str, shape: &[usize]) -> Vec<u8> {
    const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
    const ALIGNMENT: usize = 64;
    let sides: Vec<_> = shape.iter().map(usize::to_string).collect();
    let (sides, comma) = (sides.join(", "), if shape.len() == 1 { "," } else { "" });
    let fields = format!("{{'descr': {dtype}, 'fortran_order': False, 'shape': ({sides}{comma}), }}");
    let before = MAGIC.len() + size_of::<u16>();
    let length = (before + fields.len() + 1).next_multiple_of(ALIGNMENT) - before;
    [MAGIC, &(length as u16).to_le_bytes(), format!("{fields:<0$}\n", length - 1).as_bytes()].concat()
}

/// An array that is being written. It starts with its shape, so unless that is known it waits in a file with no name.
pub(super) struct GrowingArray {
    pub name: String,
    element: Element,
    /// Of the rows so far.
    shape: Vec<usize>,
    longest: usize,
    place: Place,
}

enum Place {
    Output { promised_rows: usize },
    Spool(BufWriter<File>),
}

impl GrowingArray {
    /// An array with no rows, of the same type as `like`. If it [is direct](Self::is_direct), its header is due now.
    pub fn new(like: &Block, promised_rows: Option<usize>, scratch: &Path) -> io::Result<Self> {
        let (name, element, mut shape) = (like.name.clone(), like.element.clone(), like.shape.clone());
        shape[0] = 0;
        let place = match (promised_rows, &element) {
            (Some(promised_rows), Element::Fixed(_) | Element::Word(_)) => Place::Output { promised_rows },
            _ => Place::Spool(BufWriter::new(tempfile::tempfile_in(scratch)?)),
        };
        Ok(Self { name, longest: usize::from(element == Element::Text), element, shape, place })
    }

    /// Whether its rows go straight to the output.
    pub fn is_direct(&self) -> bool {
        matches!(self.place, Place::Output { .. })
    }

    pub fn header(&self) -> Vec<u8> {
        let mut shape = self.shape.clone();
        if let Place::Output { promised_rows } = self.place {
            shape[0] = promised_rows;
        }
        match &self.element {
            Element::Fixed(dtype) => header(dtype, &shape),
            Element::Word(width) => header(&format!("'|S{width}'"), &shape),
            Element::Text => header(&format!("'<U{}'", self.longest), &shape),
            Element::List(item) => header("'<i4'", &[&shape[..], &[self.longest], item].concat()),
        }
    }

    pub fn append(&mut self, block: &Block, out: &mut impl Write) -> io::Result<()> {
        self.shape[0] += block.shape[0];
        let longest = match &mut self.place {
            Place::Output { .. } => block.write(out)?,
            Place::Spool(file) => block.write(file)?,
        };
        self.longest = self.longest.max(longest);
        Ok(())
    }

    /// Writes whatever of the array is not yet in `out`.
    pub fn close(self, out: &mut impl Write) -> io::Result<()> {
        let (header, rows, count) = (self.header(), self.shape[0], self.shape.iter().product());
        let mut file = match self.place {
            Place::Output { promised_rows } if promised_rows == rows => return Ok(()),
            Place::Output { promised_rows } => {
                return Err(io::Error::other(format!("{promised_rows} rows were promised, but {rows} came")));
            }
            Place::Spool(file) => file.into_inner()?,
        };
        file.rewind()?;
        let mut spool = BufReader::with_capacity(BUFFER_BYTES, file);
        out.write_all(&header)?;
        match self.element {
            Element::Fixed(_) | Element::Word(_) => io::copy(&mut spool, out).map(drop),
            Element::Text => pad(&mut spool, count, (self.longest, 0), out, |text, wide| match text.is_ascii() {
                true => wide.extend(text.iter().map(|&byte| i32::from(byte))),
                false => wide.extend(String::from_utf8_lossy(text).chars().map(|letter| letter as i32)),
            }),
            Element::List(item) => {
                pad(&mut spool, count, (self.longest * item.iter().product::<usize>(), -1), out, |cells, wide| {
                    wide.extend(cells.as_chunks().0.iter().map(|&bytes| i32::from_le_bytes(bytes)));
                })
            }
        }
    }
}

/// Copies `count` values of varying length, each as the numbers that `widen` makes of it and then `filler` to `width`.
fn pad(
    spool: &mut impl Read,
    count: usize,
    (width, filler): (usize, i32),
    out: &mut impl Write,
    widen: impl Fn(&[u8], &mut Vec<i32>),
) -> io::Result<()> {
    let (mut length, mut value, mut wide) = ([0; size_of::<usize>()], Vec::new(), Vec::new());
    for index in 1..=count {
        spool.read_exact(&mut length)?;
        value.resize(usize::from_le_bytes(length), 0);
        spool.read_exact(&mut value)?;
        let end = wide.len() + width;
        widen(&value, &mut wide);
        wide.resize(end, filler);
        if index == count || size_of_val(&wide[..]) >= BUFFER_BYTES {
            out.write_all(bytemuck::cast_slice(&wide))?;
            wide.clear();
        }
    }
    Ok(())
}

pub(super) struct NpyFile {
    sink: Sink,
    array: GrowingArray,
}

impl NpyFile {
    pub fn new(mut sink: Sink, first: &Block, rows: Option<usize>, scratch: &Path) -> io::Result<Self> {
        let array = GrowingArray::new(first, rows, scratch)?;
        if array.is_direct() {
            sink.write_all(&array.header())?;
        }
        Ok(Self { sink, array })
    }
}

impl Appender for NpyFile {
    fn append(&mut self, _: &RecordBatch, encoded: &Encoded) -> io::Result<()> {
        self.array.append(&encoded.blocks[0], &mut self.sink)
    }

    fn close(mut self: Box<Self>) -> io::Result<Sink> {
        self.array.close(&mut self.sink)?;
        Ok(self.sink)
    }
}
