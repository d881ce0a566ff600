//! Choosing a file's dialect from the lines at its start. Each step decides one thing, and builds on those before it.

mod headers;
mod sample;
mod split;

use self::sample::Sample;
use super::SIZE_NUMBERS;
use super::dialect::{Dialect, Split};
use super::lines;
use crate::read::ReadOptions;
use crate::read::legend::Legend;

pub(super) fn survey(head: &[u8], options: &ReadOptions) -> Dialect {
    let (sample, labels) = Sample::take(head, options);
    let split = match &labels {
        Some(labels) => labels.delimiter.map_or(Split::AtSpaces, Split::At),
        None => split::choose(&sample, options),
    };
    let legend = choose_legend(&sample, split, options);
    let has_spaces = legend.get(b' ').is_some();
    let split = if split == Split::Never && !has_spaces { Split::Either } else { split };

    let mut dialect = Dialect { split, labels, ..Dialect::plain(legend) };
    if !has_spaces && !dialect.has_row_names() {
        dialect.strided = split::strided(&sample, split);
    }
    if sample.is_numeric && dialect.labels.is_none() {
        dialect.headers = headers::of_numeric(&sample, &dialect);
    }
    dialect.has_blank_rows = dialect.is_trimmed() && !sample.is_numeric && opens_with_size(&sample);
    dialect
}

fn choose_legend(sample: &Sample, split: Split, options: &ReadOptions) -> Legend {
    let mut counts = sample.counts.clone();
    counts.set(b' ', sample.rows.iter().map(|row| blank_cells(sample, row, split, options)).sum());
    if sample.is_numeric {
        let legend = Legend::of_numbers(&counts, options, split == Split::Either);
        if counts.has(' ') && matches!(split, Split::At(_)) { legend.with_blank_floor(&counts) } else { legend }
    } else {
        Legend::drawn(&counts, options)
    }
}

/// The spaces or empty fields of a row that are cells. Beside a visible floor, only spaces within the row can be.
fn blank_cells(sample: &Sample, row: &[u8], split: Split, options: &ReadOptions) -> usize {
    let has_floor = sample.counts.has_visible_floor();
    match split {
        Split::Never | Split::EverySecond(_) => {
            let cells = if has_floor { row.trim_ascii() } else { row };
            cells.iter().filter(|&&byte| byte == b' ').count()
        }
        Split::At(delimiter)
            if !has_floor && (!sample.is_numeric || options.wall.values().any(|value| value == 1.0)) =>
        {
            row.split(|&byte| byte == delimiter).filter(|field| lines::unquoted(field).trim_ascii().is_empty()).count()
        }
        _ => 0,
    }
}

/// Whether a drawn file opens with a header that is more than a count of mazes.
fn opens_with_size(sample: &Sample) -> bool {
    sample.lines.iter().map_while(|line| lines::whole_numbers(line)).flatten().count() >= SIZE_NUMBERS
}
