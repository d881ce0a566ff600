//! Result rows as CSV.

use std::io::Write;

use super::Column;
use super::number::{push_distance, push_each, push_number};
use super::text_field::Quoter;
use crate::grid::{Answer, Direction, Moves, Point, Question, Table};

/// Writes tables of answers as CSV.
///
/// The `csv` crates write the header and quote whatever comes from the user. Numbers never need quoting, and writing
/// them directly is several times as fast.
#[derive(Clone, Debug)]
pub struct ResultsCsv {
    columns: Vec<Column>,
    octile: bool,
}

impl ResultsCsv {
    /// A writer of these columns, for answers under this move rule.
    pub fn new(columns: &[Column], moves: Moves) -> Self {
        Self { columns: columns.to_vec(), octile: moves.is_octile() }
    }

    /// The header row.
    pub fn header(&self) -> Vec<u8> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(self.columns.iter().map(|column| column.name())).expect("a vector takes any bytes");
        writer.into_inner().expect("a vector takes any bytes")
    }

    /// Appends a row for each answer. The table must hold what the columns [need](super::Needs).
    pub fn encode(&self, table: &Table, out: &mut Vec<u8>) {
        match (&self.columns[..], self.octile) {
            ([Column::Id, Column::Distance], false) => encode_usual::<false, false>(table, out),
            ([Column::Id, Column::Distance], true) => encode_usual::<true, false>(table, out),
            ([Column::Id, Column::Distance, Column::Status], false) => encode_usual::<false, true>(table, out),
            ([Column::Id, Column::Distance, Column::Status], true) => encode_usual::<true, true>(table, out),
            _ => self.encode_any(table, out),
        }
    }

    fn encode_any(&self, table: &Table, out: &mut Vec<u8>) {
        let mut file = Vec::new();
        let mut quoter = Quoter::default();
        quoter.push(&mut file, table.file.as_bytes());
        for (row, &answer) in table.answers.iter().enumerate() {
            let start = out.len();
            for (i, column) in self.columns.iter().enumerate() {
                if i > 0 {
                    out.push(b',');
                }
                match (column, answer) {
                    (Column::Id, _) => push_number(out, table.first_id + row as u64),
                    (Column::File, _) => out.extend_from_slice(&file),
                    (Column::Name, _) => quoter.push(out, table.names.get(row)),
                    (Column::Status, _) => out.extend_from_slice(answer.map_or("invalid", Answer::status).as_bytes()),
                    (_, None) => {}
                    (Column::Distance, Some(answer)) => push_distance(out, answer.distance(), self.octile),
                    (Column::Directions, _) => out.extend(table.paths.get(row).iter().map(|step| step.letter())),
                    (Column::Path, Some(Answer::Unreachable | Answer::Blocked)) => {}
                    (column, _) => {
                        if let Some(question) = &table.questions[row] {
                            push_detail(out, *column, question, table, row);
                        }
                    }
                }
            }
            // Readers skip an empty line, so a lone empty field is quoted.
            if out.len() == start {
                out.extend_from_slice(b"\"\"");
            }
            out.push(b'\n');
        }
    }
}

/// The id and the distance, then maybe the status, with no loop over the columns.
fn encode_usual<const OCTILE: bool, const STATUS: bool>(table: &Table, out: &mut Vec<u8>) {
    push_each(out, (table.first_id..).zip(&table.answers), |row, (id, &answer)| {
        row.number(id);
        row.push(*b",", 1);
        if let Some(answer) = answer {
            row.distance(answer.distance(), OCTILE);
        }
        match answer {
            _ if !STATUS => row.push(*b"\n", 1),
            Some(Answer::Found(_)) => row.push(*b",found\n", 7),
            Some(Answer::Unreachable) => row.push(*b",unreachable\n", 13),
            Some(Answer::Blocked) => row.push(*b",blocked\n", 9),
            None => row.push(*b",invalid\n", 9),
        }
    });
}

fn push_detail(out: &mut Vec<u8>, column: Column, question: &Question, table: &Table, row: usize) {
    let number = match column {
        Column::Rows => question.rows,
        Column::Cols => question.cols,
        Column::SourceRow => question.source.row,
        Column::SourceCol => question.source.col,
        Column::TargetRow => question.target.row,
        Column::TargetCol => question.target.col,
        Column::Path => {
            out.push(b'"');
            push_path(out, question.source, table.paths.get(row));
            return out.push(b'"');
        }
        _ => {
            return question
                .expected
                .into_iter()
                .for_each(|stated| write!(out, "{stated}").expect("a vector takes any bytes"));
        }
    };
    push_number(out, number.into());
}

/// Every cell of a path, as `[[0,0],[0,1]]`.
pub(crate) fn push_path(out: &mut Vec<u8>, source: Point, path: &[Direction]) {
    out.push(b'[');
    push_each(out, source.follow(path), |text, cell| {
        text.push(*b"[", 1);
        text.number(cell.row.into());
        text.push(*b",", 1);
        text.number(cell.col.into());
        text.push(*b"],", 2);
    });
    out.pop();
    out.push(b']');
}
