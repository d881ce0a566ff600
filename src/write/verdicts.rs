//! The results of `verify` as CSV.

use std::io::Write;
use std::path::PathBuf;

use super::number::{push_distance, push_number};
use super::text_field::Quoter;
use crate::score::{Overlap, Verdict};

pub(crate) const HEADER: &[u8] = b"id,valid,optimal,exact,length,distance,reason\n";

/// Appends a row for each verdict. An error stands for a maze that could not be read.
pub(crate) fn push_rows<E>(first_id: u64, verdicts: &[Result<Verdict, E>], octile: bool, csv: &mut Vec<u8>) {
    let (mut quoter, mut text) = (Quoter::default(), Vec::new());
    for (id, verdict) in (first_id..).zip(verdicts) {
        push_number(csv, id);
        let Ok(verdict) = verdict else {
            csv.extend_from_slice(b",0,0,0,,,invalid: the maze cannot be read\n");
            continue;
        };
        for passed in [verdict.is_valid(), verdict.is_optimal(), verdict.is_exact()] {
            csv.extend_from_slice(if passed { b",1" } else { b",0" });
        }
        for length in [verdict.length, verdict.answer.distance()] {
            csv.push(b',');
            push_distance(csv, length, octile);
        }
        csv.push(b',');
        if let Some(reason) = verdict.reason {
            text.clear();
            write!(text, "{reason}").expect("a vector takes any bytes");
            quoter.push(csv, &text);
        }
        csv.push(b'\n');
    }
}

/// A header, and a row for each of two datasets.
pub(crate) fn overlap_table(files: &[PathBuf; 2], overlaps: [Overlap; 2]) -> Vec<u8> {
    let mut csv = b"file,mazes,repeated_mazes,repeated_layouts,shared_mazes,shared_layouts\n".to_vec();
    for (file, overlap) in files.iter().zip(overlaps) {
        let Overlap { mazes, repeated_mazes, repeated_layouts, shared_mazes, shared_layouts } = overlap;
        Quoter::default().push(&mut csv, file.to_string_lossy().as_bytes());
        writeln!(csv, ",{mazes},{repeated_mazes},{repeated_layouts},{shared_mazes},{shared_layouts}")
            .expect("a vector takes any bytes");
    }
    csv
}
