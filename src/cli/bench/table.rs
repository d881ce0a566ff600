//! Results as a table for people to read.

use super::results::{Change, Measurement, Results};

/// The machine, then a row for each case. With `old` results, a last column says what has changed.
pub fn table(results: &Results, old: Option<&Results>) -> String {
    let threads: Vec<_> =
        results.measurements[0].timings[1..].iter().map(|timing| format!("{} threads", timing.threads)).collect();
    let names = ["case", "moves", "rows/s", "cells/s", "bytes/s", "spread"].map(String::from);
    let header = names.into_iter().chain(threads).chain(["vs plain".into()]).chain(old.map(|_| "change".into()));
    let rows: Vec<Vec<String>> =
        std::iter::once(header.collect()).chain(results.measurements.iter().map(|case| row(case, old))).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let mut text = format!("{}\n", results.machine);
    if let Some(old) = old.filter(|old| old.machine != results.machine) {
        text += &format!("compared with {}\n", old.machine);
    }
    for row in &rows {
        let pad = |(column, cell): (usize, &String)| match column {
            0 | 1 => format!("{cell:<0$}", width(column)),
            _ => format!("{cell:>0$}", width(column)),
        };
        text += &format!("\n{}", row.iter().enumerate().map(pad).collect::<Vec<_>>().join("  "));
    }
    text + "\n"
}

fn row(case: &Measurement, old: Option<&Results>) -> Vec<String> {
    let widest = case.widest();
    let rate = |count: u64| with_prefix(count as f64 / widest.seconds);
    let mut row = vec![case.case.clone(), case.moves.replace(" moves", "").replace(" corners", "")];
    row.extend([
        rate(case.rows),
        case.cells.map_or("-".into(), rate),
        rate(case.bytes),
        format!("{:.0}%", 100.0 * widest.spread),
    ]);
    row.extend(case.timings[1..].iter().map(|timing| format!("{:.2}x", case.timings[0].seconds / timing.seconds)));
    let over_plain = case.plain_seconds / widest.seconds;
    row.push(format!("{over_plain:.0$}x", if over_plain < 1.0 { 3 } else { 1 }));
    row.extend(old.map(|old| match case.change_from(old) {
        None => "new".into(),
        Some(Change { is_beyond_noise: false, .. }) => "same".into(),
        Some(Change { ratio, .. }) if ratio > 1.0 => format!("{ratio:.2}x faster"),
        Some(Change { ratio, .. }) => format!("{:.2}x slower", 1.0 / ratio),
    }));
    row
}

/// `12.3 M`.
fn with_prefix(rate: f64) -> String {
    let (size, prefix) =
        [(1e9, "G"), (1e6, "M"), (1e3, "k")].into_iter().find(|&(size, _)| rate >= size).unwrap_or((1.0, " "));
    format!("{:.1} {prefix}", rate / size)
}
