//! What `generate` and `convert` say about the dataset that they wrote.

use std::time::Duration;

use indicatif::HumanCount;

use super::report;
use crate::Moves;
use crate::dataset::Splits;
use crate::pipeline::{Histogram, Report};

/// The lengths, the files, and a line of totals. `origin` follows the count there.
pub(super) fn print(dataset: &Report, splits: &Splits, moves: Moves, origin: &str, time: Duration) {
    histogram(&dataset.lengths);
    varieties(dataset);
    let mut counts: Vec<_> = splits.names().zip(dataset.counts.clone()).filter(|_| splits.are_named()).collect();
    counts.extend((dataset.unsolvable > 0).then_some(("with no path", dataset.unsolvable)));
    let counts: Vec<_> = counts.iter().map(|(name, count)| format!("{} {name}", HumanCount(*count))).collect();
    let counts = if counts.is_empty() { String::new() } else { format!(": {}", counts.join(", ")) };
    dataset.outputs.iter().for_each(|path| report::say(format_args!("wrote {}", path.display())));
    let (mazes, pace) = (report::counted(dataset.mazes(), report::MAZES), report::pace(dataset.mazes(), time));
    report::say(format_args!("{mazes} with {moves}{origin}{counts}; {pace}"));
}

/// The counts by kind and by size, where those vary. Many sizes are taken together, in order of area.
fn varieties(Report { kinds, sizes, .. }: &Report) {
    const MOST_GROUPS: usize = 16;
    if kinds.len() > 1 {
        let counts = Vec::from_iter(kinds.iter().map(|(kind, count)| format!("{} {kind}", HumanCount(*count))));
        report::say(format_args!("kinds: {}", counts.join(", ")));
    }
    if sizes.len() > 1 {
        let mut sizes = Vec::from_iter(sizes);
        sizes.sort_by_key(|&(&[rows, cols], _)| u64::from(rows) * u64::from(cols));
        let name = |([rows, cols], _): (&[u32; 2], _)| format!("{rows}x{cols}");
        let counts = Vec::from_iter(sizes.chunks(sizes.len().div_ceil(MOST_GROUPS)).map(|group| {
            let last = if let [_, .., last] = group { format!(" to {}", name(*last)) } else { String::new() };
            format!("{} of {}{last}", HumanCount(group.iter().map(|(_, count)| *count).sum()), name(group[0]))
        }));
        report::say(format_args!("sizes: {}", counts.join(", ")));
    }
}

fn histogram(lengths: &Histogram) {
    const BINS: u64 = 12;
    const BAR_WIDTH: u64 = 40;
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let Some([least, most]) = lengths.range() else { return };
    if least == most {
        return report::say(format_args!("length {least}"));
    }
    report::say(format_args!("lengths {least} to {most}, mean {:.1}", lengths.mean()));
    let (digits, tallest) = (most.to_string().len(), lengths.bins(BINS).map(|(_, count)| count).max().unwrap_or(1));
    for ([first, last], count) in lengths.bins(BINS) {
        let label = if first == last { first.to_string() } else { format!("{first}-{last}") };
        let eighths = (count * 8 * BAR_WIDTH).div_ceil(tallest) as usize;
        let bar = "█".repeat(eighths / 8) + EIGHTHS[eighths % 8];
        report::say(format_args!("{label:>0$} {bar} {1}", 2 * digits + 3, HumanCount(count)));
    }
}
