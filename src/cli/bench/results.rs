use std::path::Path;
use std::sync::Arc;

use arrow_array::StringArray;
use serde::{Deserialize, Serialize};

use super::machine::Machine;
use crate::error::Error;
use crate::table::{NamedArray, table_of};
use crate::write::{Encoded, OutputFormat, TableFormat};

/// Everything that one benchmark run found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    /// Where it ran.
    pub machine: Machine,
    /// One for each case.
    pub measurements: Vec<Measurement>,
}

/// The size of one case, and its times.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    /// The name of the case.
    pub case: String,
    /// The move rule.
    pub moves: String,
    /// What a row answers: `mazes` or `queries`.
    pub unit: String,
    /// The rows of the result.
    pub rows: u64,
    /// The cells of all the mazes. Queries have none of their own.
    pub cells: Option<u64>,
    /// The bytes of input.
    pub bytes: u64,
    /// The time of the plain search, on the most threads.
    pub plain_seconds: f64,
    /// The rows that the plain search confirmed.
    pub checked: u64,
    /// From one thread up to the most.
    pub timings: Vec<Timing>,
}

/// Repeated runs on one number of threads.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    /// The threads.
    pub threads: usize,
    /// The runs.
    pub runs: usize,
    /// Their median time.
    pub seconds: f64,
    /// The range of their middle half, as a share of the median.
    pub spread: f64,
}

/// How a case compares with an earlier measurement of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change {
    /// The new rate over the old.
    pub ratio: f64,
    /// Whether the two differ by more than their spreads together, and by more than 5%.
    pub is_beyond_noise: bool,
}

impl Timing {
    pub(super) fn of(threads: usize, mut seconds: Vec<f64>) -> Self {
        seconds.sort_by(f64::total_cmp);
        let [low, median, high] = [1, 2, 3].map(|quarters| seconds[seconds.len() * quarters / 4]);
        Self { threads, runs: seconds.len(), seconds: median, spread: (high - low) / median }
    }
}

impl Measurement {
    /// The timing on the most threads.
    pub fn widest(&self) -> Timing {
        *self.timings.last().expect("a case is timed on one thread at least")
    }

    /// Compares with the same case in `old`, on the most threads that both tried.
    pub fn change_from(&self, old: &Results) -> Option<Change> {
        /// Runs that are minutes apart differ by this much on a quiet machine, however steady each is.
        const DRIFT: f64 = 0.05;
        let old = old.measurements.iter().find(|old| (&old.case, &old.moves) == (&self.case, &self.moves))?;
        let paired = |now: &Timing| Some((*now, *old.timings.iter().find(|then| then.threads == now.threads)?));
        let (now, then) = self.timings.iter().rev().find_map(paired)?;
        let ratio = (self.rows as f64 / now.seconds) / (old.rows as f64 / then.seconds);
        Some(Change { ratio, is_beyond_noise: ratio.max(1.0 / ratio) - 1.0 > DRIFT.max(now.spread + then.spread) })
    }
}

impl Results {
    /// Reads what [`Self::to_json`] wrote.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let bytes = std::fs::read(path).map_err(Error::io(path.display()))?;
        let unusable =
            |cause| Error::unusable(path.display(), format!("{cause}; give a file from mazemill bench -o FILE.json"));
        serde_json::from_slice(&bytes).map_err(unusable)
    }

    /// The results as JSON.
    pub fn to_json(&self) -> Vec<u8> {
        [serde_json::to_vec_pretty(self).expect("the results are plain data"), b"\n".into()].concat()
    }

    /// The results as CSV, with a row for each case and number of threads.
    pub fn to_csv(&self) -> Vec<u8> {
        const TEXTS: [&str; 7] = ["case", "moves", "unit", "cpu", "system", "instruction_set", "version"];
        const NUMBERS: &str =
            "cores,threads,runs,seconds,spread,rows_per_second,cells_per_second,bytes_per_second,scaling,times_plain";
        let timings = self.measurements.iter().flat_map(|case| case.timings.iter().map(move |timing| (case, timing)));
        let rows = Vec::from_iter(timings.map(|(case, timing)| self.fields(case, timing)));
        let columns = TEXTS.into_iter().chain(NUMBERS.split(',')).enumerate().map(|(index, name)| {
            NamedArray::new(name, Arc::new(StringArray::from_iter_values(rows.iter().map(|row| &row[index]))))
        });
        let (csv, mut encoded) = (OutputFormat::from(TableFormat::Csv), Encoded::default());
        csv.encode(&table_of(columns), &mut encoded).expect("any text can be CSV");
        csv.text_of(&encoded)
    }

    fn fields(&self, case: &Measurement, &Timing { threads, runs, seconds, spread }: &Timing) -> Vec<String> {
        let Machine { cpu, cores, system, instruction_set, version } = &self.machine;
        let rate = |count: u64| format!("{:.0}", count as f64 / seconds);
        let times_plain = (threads == case.widest().threads).then(|| format!("{:.1}", case.plain_seconds / seconds));
        [
            &[&case.case, &case.moves, &case.unit, cpu, system, instruction_set, version].map(String::clone)[..],
            &[
                cores.to_string(),
                threads.to_string(),
                runs.to_string(),
                format!("{seconds:.6}"),
                format!("{spread:.3}"),
            ],
            &[rate(case.rows), case.cells.map(rate).unwrap_or_default(), rate(case.bytes)],
            &[format!("{:.2}", case.timings[0].seconds / seconds), times_plain.unwrap_or_default()],
        ]
        .concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn results(seconds: &[f64]) -> Results {
        let (text, timings) = (String::new, vec![Timing::of(1, seconds.to_vec())]);
        let measurement = Measurement {
            case: text(),
            moves: text(),
            unit: text(),
            rows: 9,
            cells: None,
            bytes: 9,
            plain_seconds: 1.0,
            checked: 9,
            timings,
        };
        Results { machine: Machine::this(Default::default()), measurements: vec![measurement] }
    }

    #[test]
    fn a_change_counts_only_beyond_the_noise() {
        let change = |now: &[f64], then: &[f64]| results(now).measurements[0].change_from(&results(then)).unwrap();
        assert_eq!(change(&[1.0; 5], &[1.25, 1.25, 1.25, 1.25, 9.0]), Change { ratio: 1.25, is_beyond_noise: true });
        assert_eq!(change(&[1.0; 5], &[1.0, 1.0, 1.25, 1.5, 1.5]), Change { ratio: 1.25, is_beyond_noise: false });
        assert!(!change(&[1.03; 5], &[1.0; 5]).is_beyond_noise);
    }
}
