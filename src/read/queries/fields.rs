//! Splitting one line into fields, and reading the numbers in them.

use std::ops::Range;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

/// The fields of a row.
pub(super) struct Fields {
    /// Nothing, where runs of spaces divide the fields.
    reader: Option<Reader>,
    text: Vec<u8>,
    /// Each field's place in `text`, and where it starts in the line.
    fields: Vec<(Range<usize>, usize)>,
}

impl Fields {
    pub fn new(delimiter: u8) -> Self {
        let reader = (delimiter != b' ').then(|| ReaderBuilder::new().delimiter(delimiter).build());
        Self { reader, text: Vec::new(), fields: Vec::new() }
    }

    /// Splits `line`, leaving out the empty fields that spreadsheets pad rows with. A Markdown fence has none.
    pub fn split(&mut self, line: &[u8]) {
        let line = if line.starts_with(b"```") { &[] } else { line.trim_ascii_end() };
        self.fields.clear();
        self.text.clear();
        self.text.extend_from_slice(line);
        let (mut read, mut written) = (0, 0);
        if let Some(reader) = &mut self.reader {
            reader.reset();
            let (mut start, mut offset) = (0, 0);
            self.text.push(0);
            loop {
                let (result, more_read, more_written) = reader.read_field(&line[read..], &mut self.text[written..]);
                (read, written) = (read + more_read, written + more_written);
                match result {
                    ReadFieldResult::Field { .. } => self.fields.push((start..written, offset)),
                    ReadFieldResult::InputEmpty => continue,
                    ReadFieldResult::End | ReadFieldResult::OutputFull => break,
                }
                (start, offset) = (written, read);
            }
        } else {
            for word in line.split(u8::is_ascii_whitespace) {
                self.fields.extend((!word.is_empty()).then_some((read..read + word.len(), read)));
                read += word.len() + 1;
            }
        }
        while self.len() > 0 && self.get(self.len() - 1).is_empty() {
            self.fields.pop();
        }
    }

    pub fn len(&self) -> usize {
        self.fields.len()
    }

    /// A field without the spaces around it. One past the last is empty.
    pub fn get(&self, index: usize) -> &[u8] {
        self.fields.get(index).map_or(&[], |(range, _)| self.text[range.clone()].trim_ascii())
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Where a field starts in the line.
    pub fn offset(&self, index: usize) -> usize {
        self.fields.get(index).map_or(0, |field| field.1)
    }
}

/// Any number, such as `3`, `3.0` or `3e+00`.
pub(super) fn number(field: &[u8]) -> Option<f64> {
    str::from_utf8(field).ok()?.parse().ok().filter(|value: &f64| value.is_finite())
}

/// A row or a column, if the value is one.
pub(super) fn coordinate(value: f64) -> Option<u32> {
    Some(value as u32).filter(|&whole| f64::from(whole) == value)
}
