//! One prediction, as the bytes that wait in the store and as what they hold.

use super::path::parse_path;
use crate::grid::{Grid, MapFrame};
use crate::read::table::{Element, List, Value, number};
use crate::score::{Prediction, Reason, Tensor};

/// The most axes of the array for one maze.
const MAX_AXES: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Directions,
    Path,
    Mask,
    Text,
    Actions,
    Policy,
    Classes,
    Malformed,
}

impl Form {
    /// In the order of their numbers.
    pub const ALL: [Self; 8] = {
        use Form::*;
        [Directions, Path, Mask, Text, Actions, Policy, Classes, Malformed]
    };

    /// Writes the content of a mask.
    pub fn mask(mask: &Grid, content: &mut Vec<u8>) -> Self {
        content.extend(bytemuck::bytes_of(&[mask.rows(), mask.cols()]));
        content.extend(bytemuck::cast_slice::<_, u8>(mask.words()));
        Self::Mask
    }

    /// Writes the content of an array of this form: a 0 and its text, or the number of its axes, their lengths, the
    /// type of its numbers, and those as they lie.
    pub fn array(self, value: Value, content: &mut Vec<u8>) -> Self {
        if !matches!(value, Value::List(list) if push_numbers(list, content).is_some()) {
            content.clear();
            content.push(0);
            content.extend(&*value.text());
        }
        self
    }
}

fn push_numbers(mut list: List, content: &mut Vec<u8>) -> Option<()> {
    content.push(1);
    content.extend(list.len.to_ne_bytes());
    while let Some((items, length)) = list.flattened().filter(|_| usize::from(content[0]) < MAX_AXES) {
        (list, content[0]) = (items, content[0] + 1);
        content.extend(length.to_ne_bytes());
    }
    let (element, items) = list.numbers()?;
    content.extend(element.to_bytes());
    content.extend(&items[..list.len * element.bytes]);
    Some(())
}

/// The buffers that predictions are read into.
#[derive(Default)]
pub(super) struct Unpacker {
    cells: Vec<[i64; 2]>,
    mask: Grid,
    shape: Vec<usize>,
    values: Vec<f64>,
}

impl Unpacker {
    #[inline]
    pub fn unpack<'a>(&'a mut self, form: Form, content: &'a [u8], frame: Option<&MapFrame>) -> Prediction<'a> {
        let malformed = |advice| Prediction::Failed(Reason::Malformed(advice));
        match form {
            Form::Directions => Prediction::Directions(content),
            Form::Text => Prediction::Text(content),
            Form::Path if parse_path(content, frame, &mut self.cells).is_some() => Prediction::Path(&self.cells),
            Form::Path if frame.is_some() => malformed("in a map's units, a path is a list of [x,y]"),
            Form::Path => malformed("a path is a list of [row,col]"),
            Form::Malformed => malformed("a path is a list of [row,col], and a mask is rows of 0 and 1"),
            Form::Mask => {
                let (size, words) = content.split_at(size_of::<[u32; 2]>());
                let [rows, cols] = bytemuck::pod_read_unaligned::<[u32; 2]>(size).map(u64::from);
                bytemuck::cast_slice_mut(self.mask.reshape(rows, cols).expect("it was a grid")).copy_from_slice(words);
                Prediction::Mask(&self.mask)
            }
            _ if self.read_array(content).is_none() => malformed("an array is lists of numbers, of one length"),
            Form::Actions => Prediction::Actions(Tensor::new(&self.shape, &self.values)),
            Form::Policy => Prediction::Policy(Tensor::new(&self.shape, &self.values)),
            Form::Classes => Prediction::Classes(Tensor::new(&self.shape, &self.values)),
        }
    }

    fn read_array(&mut self, content: &[u8]) -> Option<()> {
        self.shape.clear();
        self.values.clear();
        let (&axes, rest) = content.split_first()?;
        if axes == 0 {
            return self.parse_array(rest);
        }
        let (shape, rest) = rest.split_at(usize::from(axes) * size_of::<usize>());
        let (element, items) =
            rest.split_first_chunk().map(|(&element, items)| (Element::from_bytes(element), items))?;
        self.shape.extend(shape.as_chunks().0.iter().map(|&length| usize::from_ne_bytes(length)));
        self.values.extend(items.chunks_exact(element.bytes).map(|item| element.value(item)));
        Some(())
    }

    /// Reads `[[0,1],[2,3]]`, numpy's `[0 1 2]`, or numbers with no brackets.
    fn parse_array(&mut self, mut text: &[u8]) -> Option<()> {
        let is_gap = |byte: &u8| *byte == b',' || byte.is_ascii_whitespace();
        let axes = text.iter().filter(|byte| !is_gap(byte)).take_while(|&&byte| byte == b'[').count();
        // The items of the open list at each depth, and those of the first list that was closed there.
        let (mut counts, mut lengths, mut depth) = ([0; MAX_AXES + 1], [None; MAX_AXES + 1], 0);
        while let Some(byte) = text.first() {
            let mut length = 1;
            match byte {
                b'[' if depth < axes.min(MAX_AXES) => (counts[depth], depth) = (counts[depth] + 1, depth + 1),
                b']' if depth > 0 => {
                    let count = std::mem::take(&mut counts[depth]);
                    (*lengths[depth].get_or_insert(count) == count).then(|| depth -= 1)?;
                }
                _ if is_gap(byte) => {}
                _ if depth == axes => {
                    length = text.iter().take_while(|byte| !is_gap(byte) && **byte != b']').count();
                    self.values.push(number(&text[..length])?);
                    counts[depth] += 1;
                }
                _ => return None,
            }
            text = &text[length..];
        }
        self.shape.extend(lengths.into_iter().flatten().chain((axes == 0).then_some(counts[0])));
        (depth == 0 && (axes == 0 || counts[0] == 1)).then_some(())
    }
}
