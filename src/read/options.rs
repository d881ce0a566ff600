use super::blocks::CellSize;
use super::endpoint::Endpoint;
use super::side_bits::SideBits;
use super::symbols::Symbols;
use super::syntax::{Delimiter, InputFormat};
use crate::error::{Cause, Error, message};
use crate::grid::CostRule;
use crate::keyword::keywords;
use crate::simd::InstructionSet;

/// What the user says about the inputs, beyond what they say themselves.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The format, if it is not to be told from the content.
    pub format: Option<InputFormat>,
    /// What divides cells or fields, if it is not to be told from the content.
    pub delimiter: Option<Delimiter>,
    /// Whether a header comes before the rows, if that is not to be told from the content. Above a grid of text, a
    /// header is its size or the names of its columns.
    pub header: Option<bool>,
    /// Overrides each maze's source.
    pub source: Option<Endpoint>,
    /// Overrides each maze's targets.
    pub target: Option<Endpoint>,
    /// More characters, values or colours that are floor.
    pub open: Symbols,
    /// More characters, values or colours that are wall.
    pub wall: Symbols,
    /// Takes the values of the cells for their costs, under this rule.
    pub costs: Option<CostRule>,
    /// Takes the value of each cell for the walls on its sides.
    pub side_bits: Option<SideBits>,
    /// How many pixels or characters make a cell. Without it, one does, and a maze that shows otherwise is refused.
    pub cell: Option<CellSize>,
    /// What ends and lengths are counted in.
    pub units: Units,
    /// Makes a wall of every cell that is within this distance of one, in a straight line.
    pub clearance: Option<f64>,
    /// Moves an end that is on a wall to the nearest open cell within this distance, in a straight line.
    pub snap: Option<f64>,
    /// The columns of a table to copy to the results.
    pub keep: Vec<String>,
    /// Lets endpoints be missing: the source is then [`NO_SOURCE`](super::NO_SOURCE), and there are no targets.
    pub grids_only: bool,
    /// The size at which to cut jobs. The default suits the input; results never depend on it.
    pub job_bytes: Option<usize>,
    /// The instruction set for packing.
    pub instruction_set: InstructionSet,
}

impl ReadOptions {
    /// Divides a user's options into those for the mazes and those for a table beside them, such as queries.
    ///
    /// If there is a table, the format, delimiter, header and kept columns of `self` describe it, and those of `map` the mazes.
    pub fn divide(self, map: &Self, has_table: bool) -> Result<[Self; 2], Error> {
        let (&Self { format, delimiter, header, .. }, instruction_set) = (map, self.instruction_set);
        let plain = Self { instruction_set, job_bytes: self.job_bytes, units: self.units, ..Self::default() };
        if has_table {
            let table =
                Self { format: self.format, delimiter: self.delimiter, header: self.header, keep: self.keep, ..plain };
            Ok([Self { format, delimiter, header, keep: Vec::new(), ..self }, table])
        } else if format.is_some() || delimiter.is_some() || header.is_some() {
            Err(Error::Usage(message! {
                [MapFormat] ", " [MapDelimiter] " and " [MapHeader] " need a table beside the mazes; give "
                [InputFormat] ", " [Delimiter] " or " [Header]
            }))
        } else {
            Ok([self, plain])
        }
    }

    /// Fails if an end needs a map's units that were not asked for, or if the values of the cells get two meanings.
    pub fn check(&self) -> Result<(), Error> {
        for end in [self.source, self.target] {
            if let (Some(Endpoint::Position(position)), Units::Cells) = (end, self.units) {
                return Err(Error::Usage(Cause::NotACell(position).into()));
            }
        }
        let is_named = [&self.open, &self.wall].iter().any(|&named| *named != Symbols::default());
        let Some(bits) = self.side_bits.filter(|_| is_named || self.costs.is_some()) else { return Ok(()) };
        Err(Error::Usage(
            message! { (bits.setting()) " says what every value means; leave out " [Open] ", " [Wall] " and " [Costs] },
        ))
    }

    /// The options by which cells are read. Side bits are first read as costs are, since any number may be one.
    pub(super) fn for_cells(&self) -> Result<Self, Error> {
        self.check().map(|()| Self { costs: self.costs.or(self.side_bits.map(|_| CostRule::Enter)), ..self.clone() })
    }

    /// Whether the user has said what 0 or 1 is, which settles the other too.
    pub(super) fn names_zero_or_one(&self) -> bool {
        self.open.ranges().chain(self.wall.ranges()).any(|range| range.contains(0.0) || range.contains(1.0))
    }

    /// The characters that the user gave for the source and for the target.
    pub(super) fn marks(&self) -> [Option<char>; 2] {
        [self.source, self.target].map(|given| if let Some(Endpoint::Mark(mark)) = given { Some(mark) } else { None })
    }
}

keywords! {
    /// What ends and lengths are counted in.
    #[derive(Default)]
    pub enum Units {
        /// Endpoints are row,col, and a step has length 1
        Cells = "cells" as default,
        /// Endpoints are x,y on a robot map or an Esri grid, and distances are in its units, such as metres
        Map = "map",
    }
}
