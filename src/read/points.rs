//! Lists of points on one map.

use std::path::Path;

use super::fault::Fault;
use super::options::ReadOptions;
use super::source::{Job, JobSize, Portion};
use super::table::{Key, Keys, RecordKind, Request, Row, TableContent, TableOpener};
use crate::error::{Cause, Error, Place};
use crate::grid::{MapFrame, Point, Position};

const POINTS: RecordKind = RecordKind {
    keys: Keys::of(&[Key::Point, Key::Row, Key::Col, Key::Name]),
    is_enough: |keys| keys.has_point(Key::Point),
    in_order: &[Key::Row, Key::Col],
    unnamed: Key::Point,
    advice: "name the columns row,col or x,y",
};

const POSITIONS: RecordKind =
    RecordKind { in_order: &[Key::Col, Key::Row], advice: "in a map's units, name the columns x,y", ..POINTS };

/// The one position under `key`, or under its axes. Of two numbers that have no names, x is the first.
pub(super) fn position(row: Row, key: Key) -> Result<Position, Fault> {
    let (value, mut pair, mut count) = (row.get(key)?, [0.0; 2], 0);
    let read = row.each_point(key, |found| {
        (pair, count) = (found, count + 1);
        Ok(())
    });
    let has_axes = key.axes().is_some_and(|[axis, _]| row.get(axis).is_ok_and(|value| !value.is_missing()));
    match (read, count, pair) {
        (Ok(()), 1, [y, x]) if has_axes || value.text().contains(&b'{') => Ok(Position { x, y }),
        (Ok(()), 1, [x, y]) => Ok(Position { x, y }),
        _ => Err(row.fault(key, Cause::other(format!("the {} must be two numbers, x and y", key.name())))),
    }
}

/// The points of a table that has `row,col` or `x,y` columns and maybe a `name`, or of an `(N,2)` array.
///
/// ```
/// use mazemill::Point;
/// use mazemill::read::{Points, ReadOptions};
///
/// let folder = tempfile::tempdir()?;
/// std::fs::write(folder.path().join("picks.csv"), "name,x,y\ngate,4,0\n")?;
/// let picks = Points::read(&folder.path().join("picks.csv"), &ReadOptions::default())?;
/// assert_eq!((picks.points()[0], &*picks.names()[0]), (Point::new(0, 4), "gate"));
/// assert!(picks.place(0).to_string().ends_with("picks.csv:2:1"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Points {
    points: Vec<Point>,
    names: Vec<String>,
    /// Each point's job, and its offset there.
    places: Vec<(usize, usize)>,
    jobs: Vec<Job<TableContent<()>>>,
}

impl Points {
    /// Reads a file or a folder of parts. A row that is not a point is an error, since it would shift all after it.
    pub fn read(path: &Path, options: &ReadOptions) -> Result<Self, Error> {
        Self::read_in(path, options, None)
    }

    /// As [`Self::read`]. With a frame, the file has positions in it, and each becomes the cell that holds it.
    pub fn read_in(path: &Path, options: &ReadOptions, frame: Option<&MapFrame>) -> Result<Self, Error> {
        let point = |row: Row| match frame {
            Some(frame) => {
                frame.cell(position(row, Key::Point)?).map_err(|off| Cause::other(off.to_string()).at(row.offset()))
            }
            None => row.point(Key::Point),
        };
        let kind = if frame.is_some() { &POSITIONS } else { &POINTS };
        let opener = TableOpener::new(Request { kind, options }, |_, _| Ok(()));
        let (mut jobs, mut all) = (opener.jobs(&[path], Portion::ALL)?, Self::default());
        while let Some(job) = jobs.next(JobSize::Bytes)? {
            let mut rows = job.rows();
            while let Some(row) = rows.read() {
                let mut name = String::new();
                let point = row.and_then(|row| row.push_name(&mut name).and(point(row)));
                all.points.push(point.map_err(|fault| job.failure(fault))?);
                all.names.push(name);
                all.places.push((all.jobs.len(), rows.offset()));
            }
            job.check_intact()?;
            all.jobs.push(job);
        }
        if all.names.iter().all(String::is_empty) {
            all.names.clear();
        }
        Ok(all)
    }

    /// The points, in order.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// A name for each point, or none at all.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Where the point at `index` is written.
    pub fn place(&self, index: usize) -> Place {
        let (job, offset) = self.places[index];
        self.jobs[job].place(offset)
    }
}
