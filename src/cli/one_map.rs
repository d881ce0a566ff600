//! What `matrix` and `field` share: a map, and points on it.

use std::path::{Path, PathBuf};

use super::options::{InputArgs, MemoryArgs, MoveArgs, RunArgs, TableArgs, check_one_stdin};
use super::report;
use crate::pipeline::OpenPoints;
use crate::read::{Input, ReadOptions};
use crate::{Cause, Context, Error, Map, Moves};

pub(super) const POINTS: report::Noun = ["point", "points"];

#[derive(clap::Args)]
pub(super) struct OneMapArgs {
    /// A file with one maze, whose own endpoints are ignored; - is standard input
    #[arg(value_name = "MAP")]
    map: PathBuf,
    /// A table with row,col or x,y and maybe a name, or an (N,2) array
    #[arg(long, value_name = "FILE")]
    pub points: PathBuf,
    #[command(flatten)]
    moves: MoveArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    pub table: TableArgs,
    #[command(flatten)]
    pub run: RunArgs,
    #[command(flatten)]
    memory: MemoryArgs,
}

impl OneMapArgs {
    /// Every input, with `more` points if there are any.
    pub fn inputs(&self, more: Option<&PathBuf>) -> Result<Vec<PathBuf>, Error> {
        let inputs = Vec::from_iter([&self.map, &self.points].into_iter().chain(more).cloned());
        check_one_stdin(&inputs).map(|()| inputs)
    }

    pub fn context(&self) -> Context {
        self.memory.bound(self.run.context())
    }

    pub fn map(&self) -> Result<Map, Error> {
        let (rules, [read, _]) = (self.moves.rules(Moves::Four)?, self.read_options()?);
        if read.source.or(read.target).is_some() {
            return Err(Error::usage("--points gives the ends; leave out --source and --target"));
        }
        let record = Input::read_map(&self.map, &read)?;
        match record.maze.grid.suits(rules.moves) {
            true => Ok(Map::new(record.maze.grid, rules).with_frame(record.frame)),
            false => Err(Error::usage(Cause::DiagonalInDrawing)),
        }
    }

    /// Reads the points of `path`, and says where the first few that were snapped went.
    pub fn points(&self, path: &Path, map: &Map) -> Result<OpenPoints, Error> {
        const MOST_LINES: usize = 10;
        let [read, table] = self.read_options()?;
        let points = OpenPoints::read(path, &table, map, read.snap)?;
        let moved = Vec::from_iter(points.moved().filter(|_| !self.run.quiet));
        for &index in moved.iter().take(MOST_LINES) {
            report::say(format_args!("{}: moved to {}", points.place(index), points.coordinates(index)));
        }
        if moved.len() > MOST_LINES {
            report::say(format_args!("{} moved in all", report::counted(moved.len() as u64, POINTS)));
        }
        Ok(points)
    }

    fn read_options(&self) -> Result<[ReadOptions; 2], Error> {
        self.input.options(&self.moves, Vec::new(), true)
    }
}
