//! Reading a small plain grid like the one before it, which is nearly every grid of a large file.

use super::TextGrids;
use crate::read::pack::Draft;
use crate::read::pack::{LinePacker, MAX_ROWS};
use crate::read::text::{lines, preamble};

impl TextGrids {
    /// Reads a small plain grid like the last, then what `is_end` accepts.
    #[inline(always)]
    pub(super) fn read_same_shape(
        &self,
        bytes: &[u8],
        at: &mut usize,
        draft: &mut Draft,
        is_end: impl Fn(&[u8]) -> bool,
    ) -> bool {
        let (text, Draft { same_shape, record, sources, .. }) = (&bytes[*at..], &mut *draft);
        if let Some(length) = same_shape.text_len(&record.maze.grid)
            && same_shape.read(self.set, text, &self.dialect.legend, &mut record.maze, sources)
            && is_end(&text[length..])
        {
            *at += length;
            return true;
        }
        draft.clear();
        self.read_same_width(bytes, at, draft, is_end)
    }

    /// As above, for a grid of any height.
    #[inline(never)]
    fn read_same_width(&self, bytes: &[u8], at: &mut usize, draft: &mut Draft, is_end: impl Fn(&[u8]) -> bool) -> bool {
        let (maze, text) = (&mut draft.record.maze, &bytes[*at..]);
        let cols = maze.grid.cols() as usize;
        if cols.wrapping_sub(1) >= self.plain_cols || maze.grid.rows() as usize > MAX_ROWS {
            return false;
        }
        let (crlf, legend) = (text.get(cols) == Some(&b'\r'), &self.dialect.legend);
        let mut run = LinePacker {
            text,
            cols,
            crlf,
            legend,
            first_row: 0,
            sources: &mut draft.sources,
            targets: &mut maze.targets,
        };
        let rows = run.pack(self.set, maze.grid.first_words_mut());
        let length = rows * run.line_len();
        if rows == 0 || !is_end(&text[length..]) {
            draft.clear();
            return false;
        }
        maze.grid.set_small_height(rows as u32);
        draft.same_shape.fit(&maze.grid, if crlf { b"\r\n" } else { b"\n" }, legend);
        *at += length;
        true
    }

    /// As above, under a plain size header.
    #[inline(always)]
    pub(super) fn read_headed(&self, bytes: &[u8], at: &mut usize, draft: &mut Draft) -> bool {
        let is_end = |rest: &[u8]| lines::ending_len(rest).is_some() || lines::plain_size(rest).is_some();
        let Some((stated, length)) = lines::plain_size(&bytes[*at..]) else { return false };
        let mut end = *at + length;
        if self.read_same_shape(bytes, &mut end, draft, is_end) && preamble::fits(stated, &draft.record.maze.grid) {
            *at = end;
            return true;
        }
        draft.clear();
        false
    }
}
