//! One `.npy` array, handed out a run of records at a time.

use std::io;

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

use crate::read::fault::{cut_off, unusable};
use crate::read::source::{Chunk, Chunks};
use crate::read::table::element::{Class, Element};

/// numpy itself refuses a longer header.
const MAX_HEADER_BYTES: usize = 10_000;
/// The library's parser takes time that doubles with each level of brackets.
const MAX_HEADER_DEPTH: i32 = 5;

/// What an array is made of.
#[derive(Clone, Copy)]
pub(super) enum Item {
    Number(Element),
    /// A string of bytes, or of characters that each have a `code`.
    Text {
        code: Option<Element>,
    },
    Record {
        bytes: usize,
    },
}

type Reopen = Box<dyn Fn(u64) -> io::Result<Chunks> + Send>;

pub(super) struct Array {
    pub dtype: DType,
    /// The first axis counts records.
    pub shape: Vec<u64>,
    /// Reads from any offset of a stream that need not be read in order.
    pub reopen_at: Option<Reopen>,
    header_bytes: usize,
    item_bytes: usize,
    is_fortran: bool,
    /// In Fortran order, the axes that the items were laid out by.
    stored_axes: Option<[usize; 3]>,
    chunks: Option<Chunks>,
    /// All of an array in Fortran order, where each record is spread from end to end.
    whole: Option<Chunk>,
    taken: u64,
}

impl Array {
    pub fn open(mut chunks: Chunks) -> io::Result<Self> {
        let head = chunks.peek(MAX_HEADER_BYTES + 12)?;
        let (start, length) = match *head {
            [_, _, _, _, _, _, 1, _, a, b, ..] => (10, u16::from_le_bytes([a, b]).into()),
            [_, _, _, _, _, _, _, _, a, b, c, d, ..] => (12, u32::from_le_bytes([a, b, c, d]) as usize),
            _ => return Err(cut_off()),
        };
        if length > MAX_HEADER_BYTES {
            return Err(unusable("the array's header is too large; is this a .npy file?"));
        }
        let header = head.get(..start + length).ok_or_else(cut_off)?;
        check_header(&header[start..])?;
        let header = NpyHeader::from_reader(header)?;
        chunks.next_chunk(start + length);
        let item_bytes = header.dtype().num_bytes().filter(|_| !header.uses_pickled_array());
        let item_bytes = item_bytes
            .ok_or_else(|| unusable("the array holds Python objects; save numbers, all grids of one size"))?;
        let (shape, is_fortran) = (header.shape().to_vec(), header.order() == Order::Fortran);
        Ok(Self {
            dtype: header.dtype(),
            shape,
            reopen_at: None,
            header_bytes: start + length,
            item_bytes,
            is_fortran,
            stored_axes: None,
            chunks: Some(chunks),
            whole: None,
            taken: 0,
        })
    }

    /// Makes an array of `axes` axes the only record of one with an axis more.
    pub fn wrap(&mut self, axes: usize) {
        if self.shape.len() == axes {
            self.shape.insert(0, 1);
        }
    }

    /// Drops an axis of length 1, which changes the place of no item.
    pub fn squeeze(&mut self, axis: usize) {
        if self.shape.get(axis) == Some(&1) {
            self.shape.remove(axis);
        }
    }

    /// Makes each row of a matrix a square.
    pub fn fold_rows(&mut self, side: u64) {
        self.stored_axes = Some(self.axes());
        self.shape = vec![self.shape[0], side, side];
    }

    fn axes(&self) -> [usize; 3] {
        [0, 1, 2].map(|axis| self.shape.get(axis).map_or(1, |&side| side as usize))
    }

    fn is_spread(&self) -> bool {
        self.is_fortran && self.shape.len() > 1
    }

    pub fn record_bytes(&self) -> u64 {
        self.shape[1..].iter().fold(self.item_bytes as u64, |bytes, &side| bytes.saturating_mul(side))
    }

    /// Fails at once if a file is too short for its header.
    pub fn check_length(&mut self) -> io::Result<()> {
        let needed = self.record_bytes().saturating_mul(self.shape[0]);
        let Some(chunks) = self.chunks.as_mut().filter(|chunks| chunks.len().is_some()) else { return Ok(()) };
        if (chunks.peek(0)?.len() as u64) < needed { Err(cut_off()) } else { Ok(()) }
    }

    /// Passes over the first `count` records.
    pub fn skip(&mut self, count: u64) -> io::Result<()> {
        let (length, is_spread) = (count.saturating_mul(self.record_bytes()), self.is_spread());
        self.taken = count;
        match (self.chunks.as_mut().filter(|_| !is_spread && count > 0), &self.reopen_at) {
            (Some(chunks), Some(reopen_at)) => *chunks = reopen_at(length.saturating_add(self.header_bytes as u64))?,
            (Some(chunks), None) => chunks.skip(length)?,
            (None, _) => {}
        }
        Ok(())
    }

    /// A copy of the first `count` records, which must be few, or of as many as there are.
    pub fn peek(&mut self, count: usize) -> io::Result<Vec<u8>> {
        let (length, is_spread) = (count * self.record_bytes() as usize, self.is_spread());
        match &mut self.chunks {
            Some(chunks) if !is_spread => {
                Ok(chunks.head(length).map(|head| &head[..head.len() / self.item_bytes * self.item_bytes])?.into())
            }
            _ => Ok(self.gather(0, length)?.bytes().into()),
        }
    }

    /// The next `count` records, in C order.
    pub fn take(&mut self, count: usize) -> io::Result<Chunk> {
        let length =
            usize::try_from(self.record_bytes()).ok().and_then(|bytes| bytes.checked_mul(count)).ok_or_else(cut_off)?;
        let first = self.taken as usize;
        self.taken += count as u64;
        if self.is_spread() {
            return self.gather(first, length);
        }
        let chunks = self.chunks.as_mut().expect("only Fortran order takes the whole");
        // A header may lie, so memory is claimed only as the bytes arrive.
        let mut least = length.min(8 << 20);
        while chunks.peek(least)?.len() < length {
            least = if chunks.peek(least)?.len() < least { return Err(cut_off()) } else { length.min(2 * least) };
        }
        let chunk = chunks.next_chunk(length);
        // Reading to the end is what makes an archive check its sum.
        if self.taken == self.shape[0] && !chunks.peek(1)?.is_empty() {
            return Err(unusable("more follows the array; save one array to a file, with all the grids in it"));
        }
        Ok(chunk)
    }

    fn gather(&mut self, first: usize, length: usize) -> io::Result<Chunk> {
        if let Some(chunks) = self.chunks.take() {
            self.whole = Some(chunks.rest()?);
        }
        let whole = self.whole.as_ref().ok_or_else(cut_off)?.bytes();
        if (whole.len() as u64) < self.record_bytes().saturating_mul(self.shape[0]) {
            return Err(cut_off());
        }
        let (shape, mut bytes) = (self.stored_axes.unwrap_or(self.axes()), vec![0; length]);
        match if self.shape.len() > 3 { 0 } else { self.item_bytes } {
            1 => gather::<1>(whole, shape, first, &mut bytes),
            2 => gather::<2>(whole, shape, first, &mut bytes),
            4 => gather::<4>(whole, shape, first, &mut bytes),
            8 => gather::<8>(whole, shape, first, &mut bytes),
            _ => {
                return Err(unusable(
                    "an array of this type and shape cannot be read in Fortran order; save it in C order",
                ));
            }
        }
        Ok(Chunk::of(bytes))
    }

    pub fn item(&self) -> io::Result<Item> {
        let item = match &self.dtype {
            DType::Plain(kind) => match kind.type_char() {
                TypeChar::ByteStr => Some(Item::Text { code: None }),
                TypeChar::UnicodeStr => {
                    Some(Item::Text { code: Element::new(Class::Unsigned, 4, kind.endianness() == Endianness::Big) })
                }
                _ => Element::of(kind).map(Item::Number),
            },
            _ => Some(Item::Record { bytes: self.item_bytes }),
        };
        item.ok_or_else(|| {
            unusable(format_args!("an array of {} cannot be read; save integers, bools or floats", self.dtype.descr()))
        })
    }
}

/// Fills `out` in C order with records from `first` on, of an array in Fortran order whose items have `N` bytes.
fn gather<const N: usize>(whole: &[u8], [records, rows, cols]: [usize; 3], first: usize, out: &mut [u8]) {
    /// Each column of a strip, and each cell of a record, has a cache line of its own that later ones use again.
    const STRIP_COLS: usize = 32;
    let (items, out) = (whole.as_chunks::<N>().0, out.as_chunks_mut::<N>().0);
    for left in (0..cols).step_by(STRIP_COLS) {
        for row in 0..rows {
            for (record, out) in (first..).zip(out.chunks_exact_mut(rows * cols)) {
                let strip = &mut out[row * cols..][left..cols.min(left + STRIP_COLS)];
                (left..).zip(strip).for_each(|(col, item)| *item = items[(col * rows + row) * records + record]);
            }
        }
    }
}

/// Refuses what the library would be slow on, or overflow on.
fn check_header(text: &[u8]) -> io::Result<()> {
    let step = |byte: &u8| i32::from(b"([{".contains(byte)) - i32::from(b")]}".contains(byte));
    let mut depths = text.iter().scan(0, |depth, byte| {
        Some(*{
            *depth = (*depth + step(byte)).max(0);
            depth
        })
    });
    let shape = memchr::memmem::rfind(text, b"shape").map_or(text, |key| &text[key..]);
    let sides = shape
        .split(|byte| !byte.is_ascii_digit())
        .filter_map(|digits| str::from_utf8(digits).ok()?.parse::<f64>().ok());
    if depths.any(|depth| depth > MAX_HEADER_DEPTH) || sides.map(|side| side.max(1.0)).product::<f64>() > 1e18 {
        return Err(unusable("the array's header claims a shape or type that is too large"));
    }
    Ok(())
}
