//! Choosing a file's dialect from the lines at its start. Each step decides one thing, and builds on those before it.
//! The user's options come before any guess, and a file that can be read in two ways is refused.

mod headers;
mod sample;
mod split;

use self::sample::FirstLines;
use super::dialect::{CellSplit, Dialect};
use super::kind::LineKind;
use super::lines::{self, SIZE_NUMBERS};
use crate::error::{Message, message};
use crate::read::legend::{Cell, Legend};
use crate::read::options::ReadOptions;
use crate::read::syntax::{Delimiter, InputFormat};

/// How many lines must have a blank one after every row for a file to seem double-spaced.
const DOUBLE_SPACED_LINES: usize = 256;

/// The dialect, and the length of a first line that is to be skipped.
pub(super) fn survey(head: &[u8], options: &ReadOptions) -> Result<(Dialect, usize), Message> {
    let rare_delimiter = match options.delimiter {
        Some(Delimiter::Byte(byte)) if !lines::is_separator(byte) => Some(byte),
        _ => None,
    };
    let common_head = lines::with_common_delimiter(head, rare_delimiter);
    let (sample, labels) = FirstLines::take(&common_head, options)?;
    let split = match (options.delimiter, &labels) {
        (Some(Delimiter::Byte(_)), _) if rare_delimiter.is_some() => CellSplit::At(lines::DELIMITERS[0]),
        (Some(delimiter), _) => split::stated(delimiter, &sample),
        (None, Some(labels)) if labels.has_row_names || labels.delimiter.is_some() => {
            labels.delimiter.map_or(CellSplit::AtSpaces, CellSplit::At)
        }
        (None, _) => split::choose(&sample, options)?,
    };
    let legend = choose_legend(&sample, split, options);
    let has_spaces = legend.get(b' ').is_some();
    let keeps_spaces = options.delimiter == Some(Delimiter::None);
    let is_unspaced = split == CellSplit::Never && !has_spaces && !(keeps_spaces && sample.has_spaced_row());
    let split = if is_unspaced { CellSplit::Either } else { split };

    let finds_ends = !options.grids_only && (options.source.is_none() || options.target.is_none());
    let has_only_rows = options.header == Some(false);
    let mut dialect = Dialect { split, labels, keeps_spaces, finds_ends, has_only_rows, ..Dialect::plain(legend) };
    if sample.is_numeric && dialect.labels.is_none() && !has_only_rows {
        dialect.opens_with_size = headers::is_size_like_row(&sample, &dialect.legend, options)?;
        dialect.headers = headers::of_numeric(&sample, &dialect).filter(|_| !dialect.opens_with_size);
    }
    if let Some(delimiter) = rare_delimiter {
        dialect.split = CellSplit::At(delimiter);
    } else if options.costs.is_none()
        && !has_spaces
        && !keeps_spaces
        && !dialect.has_row_names()
        && !dialect.opens_with_size
    {
        dialect.strided = split::strided(&sample, split);
    }
    dialect.has_blank_rows = dialect.is_trimmed() && !sample.is_numeric && !has_only_rows && has_size_header(&sample);
    if options.format != Some(InputFormat::Text) && is_double_spaced(&dialect, &head[sample.skipped..]) {
        return Err(message! {
            "a blank line follows every row, so this may be one maze or many; for one, remove the blank lines, \
             and for many, give " [InputFormat = "text"]
        });
    }
    Ok((dialect, sample.skipped))
}

fn choose_legend(sample: &FirstLines, split: CellSplit, options: &ReadOptions) -> Legend {
    let mut counts = sample.counts.clone();
    counts.set(b' ', sample.rows.iter().map(|row| blank_cells(sample, row, split, options)).sum());
    if sample.is_numeric {
        let legend = Legend::of_numbers(&counts, options, matches!(split, CellSplit::Either | CellSplit::Never));
        if counts.has(' ') && (matches!(split, CellSplit::At(_)) || options.costs.is_some()) {
            legend.with_blank_floor(&counts)
        } else {
            legend
        }
    } else {
        // With no floor beside any wall or mark, the floor may all be in rows of its own.
        let has_floor =
            counts.has(' ') || counts.has_visible_floor() || options.open.chars().any(|floor| counts.has(floor));
        if !has_floor && sample.has_invisible_line && matches!(split, CellSplit::Never | CellSplit::At(_)) {
            counts.set(b' ', 1);
        }
        Legend::drawn(&counts, options)
    }
}

/// The spaces or empty fields of a row that are cells. Beside a visible floor, only spaces within the row can be.
fn blank_cells(sample: &FirstLines, row: &[u8], split: CellSplit, options: &ReadOptions) -> usize {
    let has_floor = sample.counts.has_visible_floor();
    match split {
        CellSplit::Never | CellSplit::EverySecond(_) => {
            let cells = if has_floor { row.trim_ascii() } else { row };
            cells.iter().filter(|&&byte| byte == b' ').count()
        }
        CellSplit::At(delimiter) if !has_floor && (!sample.is_numeric || options.wall.has_value(1.0)) => {
            row.split(|&byte| byte == delimiter).filter(|field| lines::unquoted(field).trim_ascii().is_empty()).count()
        }
        _ => 0,
    }
}

/// Whether a drawn file opens with a header that is more than a count of mazes.
fn has_size_header(sample: &FirstLines) -> bool {
    sample.lines.iter().map_while(|line| lines::whole_numbers(line)).flatten().count() >= SIZE_NUMBERS
}

/// Whether the file is single rows between blank lines, with no header or pair of marks to show that each is a maze.
fn is_double_spaced(dialect: &Dialect, head: &[u8]) -> bool {
    let kinds = lines::each(head).map(|line| (dialect.kind_at(line, 0), line));
    let body =
        kinds.skip_while(|(kind, _)| matches!(kind, LineKind::Title | LineKind::Blank)).take(DOUBLE_SPACED_LINES);
    let (mut widths, mut last) = (Vec::new(), LineKind::Blank);
    for (kind, line) in body {
        let marks = || line.iter().filter(|&&byte| dialect.legend.get(byte).is_some_and(Cell::is_end)).count();
        match (std::mem::replace(&mut last, kind), kind) {
            // Spaces as wide as the row above are a row too.
            (_, LineKind::Blank)
                if dialect.spaces_in(line).zip(widths.last()).is_some_and(|(spaces, &cols)| spaces >= cols) =>
            {
                return false;
            }
            (_, LineKind::Blank) => {}
            (LineKind::Blank, LineKind::Row) if marks() < 2 => widths.push(dialect.count_cells(line)),
            _ => return false,
        }
    }
    matches!(widths[..], [first, second, ..] if first == second || dialect.is_trimmed())
}
