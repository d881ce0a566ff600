//! The arrays of easy-to-hard and of Neural A*, as plain grids and ends.

use std::io;
use std::ops::Range;

use arrow_buffer::Buffer;

use super::archive::Archive;
use super::array::{Array, Item};
use crate::grid::Grid;
use crate::read::fault::unusable;
use crate::read::source::{Chunk, JobSize, Piece, Source};
use crate::read::table::column::{Column, Shape};
use crate::read::table::element::{Class, Element};
use crate::read::table::names::{Key, Keys};
use crate::read::table::request::{Style, Table};
use crate::read::table::rows::{Decoded, Rows};

/// The numbers of one maze in each array, with their types.
type Planes<'a> = [(Element, &'a [u8])];
/// Appends the cells of a maze of this size, and returns its ends.
type Decode = fn(&Planes, [usize; 2], &mut Vec<u8>) -> Result<[[i32; 2]; 2], &'static str>;

const NO_END: [i32; 2] = [-1; 2];

pub(super) struct LayoutArrays {
    /// The arrays of each split, which follow one another.
    splits: Vec<Vec<(Element, Array)>>,
    size: [usize; 2],
    decode: Decode,
    wanted: Range<u64>,
}

impl LayoutArrays {
    /// Takes `inputs` if they are easy-to-hard's `(N,3,P,P)`: a cell is 2×2 pixels, and one more pixel goes all round.
    pub fn of_pictures(inputs: Array) -> Result<Self, Box<Array>> {
        match (inputs.item(), &inputs.shape[..]) {
            (Ok(Item::Number(element)), &[count, 3, side @ 8..=u64::MAX, other]) if side == other && side % 2 == 0 => {
                let size = [side as usize / 2 - 1; 2];
                Ok(Self { splits: vec![vec![(element, inputs)]], size, decode: picture, wanted: 0..count })
            }
            _ => Err(inputs.into()),
        }
    }

    /// The maps and the goals of all three splits, if `archive` is Neural A*'s. It has no sources.
    pub fn of_goals(archive: &mut Archive) -> io::Result<Option<Self>> {
        const ARRAYS: usize = 12;
        let place = |number| archive.names.iter().position(|name| *name == format!("arr_{number}"));
        let Some(places) = (0..ARRAYS).map(place).collect::<Option<Vec<_>>>() else { return Ok(None) };
        let (mut splits, mut size, mut total) = (Vec::new(), None, 0_u64);
        for places in places.chunks(ARRAYS / 3) {
            let (maps, goals) = (archive.array(places[0])?, archive.array(places[1])?);
            let (&[count, rows @ 1..=u64::MAX, cols @ 1..=u64::MAX], Item::Number(map), Item::Number(goal)) =
                (&maps.shape[..], maps.item()?, goals.item()?)
            else {
                return Ok(None);
            };
            if goals.shape != [count, 1, rows, cols] || *size.get_or_insert([rows, cols]) != [rows, cols] {
                return Ok(None);
            }
            total = total.saturating_add(count);
            splits.push(vec![(map, maps), (goal, goals)]);
        }
        let size = size.unwrap_or_default().map(|side| side as usize);
        Ok(Some(Self { splits, size, decode: map_and_goal, wanted: 0..total }))
    }

    pub fn open(mut self) -> io::Result<Table> {
        Grid::check_size(self.size[0] as u64, self.size[1] as u64).map_err(unusable)?;
        self.splits.iter_mut().flatten().try_for_each(|(_, array)| array.check_length())?;
        let (head, keys) = (self.piece(Vec::new(), 0), Keys::of(&[Key::Grid, Key::Source, Key::Target]));
        Ok(Table { head, source: Box::new(self), keys, kept: Vec::new(), style: Style::Arrays })
    }

    /// Each split's arrays, and the rows of the whole that it has.
    fn spans(&mut self) -> impl Iterator<Item = (&mut Vec<(Element, Array)>, Range<u64>)> {
        self.splits.iter_mut().scan(0_u64, |end, arrays| {
            let start = std::mem::replace(end, end.saturating_add(arrays[0].1.shape[0]));
            Some((arrays, start..*end))
        })
    }

    fn row_bytes(&self) -> u64 {
        self.splits[0].iter().map(|(_, array)| array.record_bytes()).sum()
    }

    /// The next `count` rows, whose numbers are `chunks`.
    fn piece(&mut self, chunks: Vec<(Element, Chunk)>, count: u64) -> Piece<Rows> {
        let (size, decode, rows) = (self.size, self.decode, self.wanted.start..self.wanted.start + count);
        self.wanted.start = rows.end;
        let columns = move || {
            let (mut cells, mut ends, mut planes) = (Vec::new(), [Vec::new(), Vec::new()], Vec::new());
            for row in 0..count as usize {
                planes.clear();
                for (element, chunk) in &chunks {
                    let length = chunk.bytes().len() / count as usize;
                    planes.push((*element, &chunk.bytes()[row * length..][..length]));
                }
                ends.iter_mut().zip(decode(&planes, size, &mut cells)?).for_each(|(ends, end)| ends.extend(end));
            }
            let mut decoded = Decoded::default();
            decoded.columns.push(Key::Grid, column(Element::BYTE, Buffer::from_vec(cells), &size));
            let int32 = Element::new(Class::Signed, 4, cfg!(target_endian = "big")).expect("a known type");
            for (key, ends) in [Key::Source, Key::Target].into_iter().zip(ends) {
                decoded.columns.push(key, column(int32, Buffer::from_vec(ends), &[2]));
            }
            Ok(decoded)
        };
        Piece::of_rows(Rows::binary(columns), rows, count * self.row_bytes())
    }
}

impl Source<Rows> for LayoutArrays {
    fn next(&mut self, size: JobSize) -> io::Result<Option<Piece<Rows>>> {
        let (wanted, most) = (self.wanted.clone(), size.rows(self.row_bytes()));
        let Some((arrays, span)) = self.spans().find(|(_, span)| !wanted.is_empty() && span.contains(&wanted.start))
        else {
            return Ok(None);
        };
        let count = most.min(span.end.min(wanted.end) - wanted.start);
        let chunks = arrays.iter_mut().map(|(element, array)| Ok((*element, array.take(count as usize)?)));
        let chunks = chunks.collect::<io::Result<_>>()?;
        Ok(Some(self.piece(chunks, count)))
    }

    fn extent(&self) -> Option<u64> {
        Some(self.row_count()?.saturating_mul(self.row_bytes()))
    }

    fn row_count(&self) -> Option<u64> {
        Some(self.splits.iter().map(|arrays| arrays[0].1.shape[0]).fold(0, u64::saturating_add))
    }

    fn select(&mut self, rows: Range<u64>) -> io::Result<()> {
        if let Some((arrays, span)) = self.spans().find(|(_, span)| span.contains(&rows.start)) {
            arrays.iter_mut().try_for_each(|(_, array)| array.skip(rows.start - span.start))?;
        }
        self.wanted = rows;
        Ok(())
    }
}

fn column(element: Element, numbers: Buffer, axes: &[usize]) -> Column {
    Column::from(Shape::Numbers(element, numbers)).nested(axes)
}

/// Whether the number at `index` of a plane of 0 and 1 is 1.
fn is_set((element, numbers): (Element, &[u8]), index: usize) -> Option<bool> {
    let value = element.value(&numbers[index * element.bytes..][..element.bytes]);
    (value == 0.0 || value == 1.0).then_some(value == 1.0)
}

fn picture(planes: &Planes, [side, _]: [usize; 2], cells: &mut Vec<u8>) -> Result<[[i32; 2]; 2], &'static str> {
    const OTHER: &str = "an array of shape (N,3,H,W) is read as easy-to-hard's pictures, but this has other colours or \
                         cells that are not 2x2 pixels; give (N,H,W)";
    let (pitch, mut ends) = (2 * side + 2, [NO_END; 2]);
    for (row, col) in (0..side).flat_map(|row| (0..side).map(move |col| (row, col))) {
        let colour = |inset: usize| {
            [0, 1, 2].map(|channel| is_set(planes[0], (channel * pitch + 2 * row + inset) * pitch + 2 * col + inset))
        };
        match colour(1) {
            first if first != colour(2) => return Err(OTHER),
            [Some(false), Some(true), Some(false)] if ends[0] == NO_END => ends[0] = [row as i32, col as i32],
            [Some(true), Some(false), Some(false)] if ends[1] == NO_END => ends[1] = [row as i32, col as i32],
            [red @ Some(_), green, blue] if red == green && red == blue => {}
            _ => return Err(OTHER),
        }
        cells.push(colour(1).contains(&Some(true)).into());
    }
    Ok(ends)
}

fn map_and_goal(planes: &Planes, [rows, cols]: [usize; 2], cells: &mut Vec<u8>) -> Result<[[i32; 2]; 2], &'static str> {
    const OTHER: &str = "the maps and goals of Neural A* hold only 0 and 1, with one goal on each map";
    let mut goal = NO_END;
    for index in 0..rows * cols {
        cells.push(is_set(planes[0], index).ok_or(OTHER)?.into());
        if is_set(planes[1], index).filter(|&is_goal| !is_goal || goal == NO_END).ok_or(OTHER)? {
            goal = [(index / cols) as i32, (index % cols) as i32];
        }
    }
    Ok([NO_END, goal])
}
