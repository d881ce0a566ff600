//! The cells of a row that someone types, when no file shows how the others are written.

use super::cell::Cell;
use super::characters::is_named;
use super::counts::Counts;
use super::lookup::Legend;
use crate::read::options::ReadOptions;

/// Each cell of a row, or the word that is none. Spaces or commas may divide its `cols` cells.
pub(crate) fn typed_row(text: &str, cols: usize, options: &ReadOptions) -> Vec<Result<Cell, String>> {
    let is_divider = |symbol: char| (symbol.is_whitespace() || symbol == ',') && !is_named(symbol, options);
    let mut words: Vec<&str> = text.split(is_divider).filter(|word| !word.is_empty()).collect();
    let is_split = words.len() == cols;
    if !is_split {
        words = text.matches(|symbol| !is_divider(symbol)).collect();
    }
    let mut counts = Counts::default();
    counts.add(b"S.#T");
    let drawn = Legend::drawn(&counts, options);
    let has_values = options.open.ranges().chain(options.wall.ranges()).next().is_some();
    let numbers = Legend::of_numbers(&counts, options, !is_split);
    let cell = |word: &str| {
        let legend = if has_values && word.parse::<f64>().is_ok() { &numbers } else { &drawn };
        legend.cell(word.as_bytes()).map_err(|_| word.to_owned())
    };
    words.into_iter().map(cell).collect()
}
