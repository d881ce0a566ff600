//! Pictures of one maze, and the robot maps that are built on them.

mod decode;
mod ends;
mod occupancy;
mod pixel_grid;
mod robot;
mod shades;

use std::io;
use std::path::Path;

pub(super) use self::decode::is_pnm;
use self::occupancy::Occupancy;
use self::pixel_grid::PixelGrid;
use self::robot::Description;
pub(crate) use self::robot::image_of;
pub(super) use self::robot::is_robot_map;
use self::shades::Shades;
use super::fault::{failure, refusal, unusable};
use super::format::Format;
use super::pack::Draft;
use super::source::{Chunks, binary_format};
use super::syntax::InputFormat;
use super::{Fault, ReadOptions, Units};
use crate::error::message;
use crate::grid::{Point, Record};

/// A picture is decoded as it is opened, so that a damaged one fails the run.
pub(super) struct PictureMaze {
    record: Record,
    sources: Vec<Point>,
}

impl PictureMaze {
    pub fn new(file: &[u8], format: InputFormat, options: &ReadOptions) -> io::Result<Self> {
        Self::decode(file, format, None, options)
    }

    /// The picture that `yaml` names and describes. `path` is where the YAML is.
    pub fn of_robot_map(yaml: &[u8], path: &Path, options: &ReadOptions) -> io::Result<Self> {
        let description = Description::parse(yaml, path)?;
        let image = &description.image;
        let open = || {
            if !image.metadata()?.is_file() {
                return Err(unusable("this is not a file"));
            }
            let file = Chunks::open(&Path::new(".").join(image))?.decoded()?.rest()?;
            let format = binary_format(file.bytes(), None)?.or(is_pnm(file.bytes()).then_some(InputFormat::Pgm));
            Self::decode(file.bytes(), format.unwrap_or(InputFormat::Text), Some(description.occupancy), options)
        };
        let name = image.display().to_string();
        let mut maze = open().map_err(|error| refusal(message! { "its image " (failure(&name, error).message()) }))?;
        let grid = &maze.record.maze.grid;
        maze.record.frame = (options.units == Units::Map).then(|| description.frame([grid.rows(), grid.cols()]));
        Ok(maze)
    }

    fn decode(
        file: &[u8],
        format: InputFormat,
        occupancy: Option<Occupancy>,
        options: &ReadOptions,
    ) -> io::Result<Self> {
        let start = |grid, depth| PixelGrid::new(grid, Shades::new(depth, occupancy, options), options);
        let Draft { record, sources, .. } = decode::decode(file, format, start)?.finish(options).map_err(refusal)?;
        Ok(Self { record, sources })
    }
}

impl Format for PictureMaze {
    fn read(&self, bytes: &[u8], at: &mut usize, draft: &mut Draft) -> Result<(), Fault> {
        *at = bytes.len();
        draft.sources.clone_from(&self.sources);
        draft.record.clone_from(&self.record);
        draft.is_in_cells = true;
        Ok(())
    }
}
