//! Lists of points on one map.

use std::path::Path;

use super::options::ReadOptions;
use super::source::{Job, JobSize, Portion};
use super::table::{Key, Keys, RecordKind, Request, TableContent, TableOpener};
use crate::error::{Error, Place};
use crate::grid::Point;

const POINTS: RecordKind = RecordKind {
    keys: Keys::of(&[Key::Point, Key::Row, Key::Col, Key::Name]),
    is_enough: |keys| keys.has_point(Key::Point),
    in_order: &[Key::Row, Key::Col],
    unnamed: Key::Point,
    advice: "name the columns row,col or x,y",
};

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
        let opener = TableOpener::new(Request { kind: &POINTS, options }, |_, _| Ok(()));
        let (mut jobs, mut all) = (opener.jobs(&[path], Portion::ALL)?, Self::default());
        while let Some(job) = jobs.next(JobSize::Bytes)? {
            let mut rows = job.rows();
            while let Some(row) = rows.read() {
                let mut name = String::new();
                let point = row.and_then(|row| row.push_name(&mut name).and(row.point(Key::Point)));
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
