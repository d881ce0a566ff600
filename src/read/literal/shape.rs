//! What a value in a [tree](super::tree) is: a grid, a row, a point or a number.
//!
//! The innermost brackets are rows, and so are strings. Nothing is worked out: code among the rows is a fault.

use super::tree::{Group, Node, Span};
use crate::error::Cause;
use crate::grid::Point;
use crate::read::fault::{Fault, offset_in};
use crate::read::legend::symbols;
use crate::read::table::{Key, whole};
use crate::read::values::{parse_cost, parse_number, parse_prefixed};

pub(super) const ELIDED: &str =
    "`...` stands for cells that were left out in printing; print them all, or save the array to a file";
pub(super) const UNCLOSED: &str = "this bracket is never closed; is the literal cut off?";
const CODE: &str = "this is code, and not a row of cells; write out each row, or print the grid and give that";

pub(super) enum Row {
    Cells { start: usize, cells: Vec<Span> },
    Characters(Span),
}

impl Row {
    /// Whether it is written as in MATLAB, with no brackets of its own, or as in R. Both count cells from 1.
    pub fn counts_from_one(&self, text: &[u8]) -> bool {
        let Self::Cells { start, .. } = *self else { return false };
        let called = text[..start].rsplit(|byte| !byte.is_ascii_alphanumeric()).next();
        !b"[{(".contains(&text[start]) || text[start] == b'(' && called == Some(b"c")
    }
}

/// The rows of a grid, or what is wrong with them.
pub(super) type Rows = Result<Vec<Row>, Fault>;

/// The text that nodes were parsed from.
#[derive(Clone, Copy)]
pub(super) struct Source<'a>(pub &'a [u8]);

pub(super) fn is_number(word: &[u8]) -> bool {
    parse_cost(word).is_some() || parse_prefixed(word).is_some()
}

impl Source<'_> {
    /// The rows of `group`, if it is a grid.
    pub fn grid(self, group: &Group) -> Option<Rows> {
        let has_break = |sign: u8| group.nodes.iter().any(|node| matches!(node, Node::Break(found) if *found == sign));
        let rows = match self.matrix(group) {
            matrix if has_break(b';') => Ok(matrix?),
            Some(rows) if rows.len() > 1 && !has_break(b',') => Ok(rows),
            _ => self.nested_rows(group)?,
        };
        Some(if group.is_closed { rows } else { Err(Cause::other(UNCLOSED).at(group.start)) })
    }

    /// Whether a value is one pair of brackets around several rows of equally many cells.
    pub fn is_even_matrix(self, nodes: &[Node]) -> bool {
        let [Node::Group(group)] = nodes else { return false };
        let width = |row: &Row| if let Row::Cells { cells, .. } = row { cells.len() } else { 0 };
        let is_even = |rows: Vec<Row>| rows.len() > 1 && rows.iter().all(|row| width(row) == width(&rows[0]));
        self.grid(group).is_some_and(|rows| rows.is_ok_and(is_even))
    }

    /// The rows of `[1 0; 1 1]`, as MATLAB writes them, or of the same on lines of their own. Anywhere else a semicolon
    /// ends a statement, or gives a length.
    fn matrix(self, group: &Group) -> Option<Vec<Row>> {
        let row = |nodes: &[Node]| Some(Row::Cells { start: nodes[0].start(), cells: self.cells(nodes)? });
        let is_comment = |node: &Node| matches!(node, Node::Word(word) if word.of(self.0).starts_with(b"%"));
        let lines = group.nodes.split(|node| matches!(node, Node::Break(b'\n')));
        let lines = lines.filter_map(|line| line.split(is_comment).next());
        // After a semicolon, `...` only says that the statement goes on.
        let lines = lines.map(|line| match line {
            [rows @ .., Node::Break(b';'), dots] if self.is_ellipsis(dots) => rows,
            _ => line,
        });
        let lines =
            lines.flat_map(|line| line.split(|node| matches!(node, Node::Break(b';')))).filter(|row| !row.is_empty());
        let rows = lines.map(row).collect::<Option<Vec<_>>>()?;
        let is_wide = matches!(rows.first()?, Row::Cells { cells, .. } if cells.len() > 1);
        (group.opener == b'[' && is_wide && self.is_plain(&rows[0])).then_some(rows)
    }

    /// The rows of a group in which some value is plainly a row, and none is a grid. In round brackets, which may be
    /// those of any call, there must be several values, and all must be rows.
    fn nested_rows(self, group: &Group) -> Option<Rows> {
        let values = group.values().flat_map(|nodes| {
            // Rows need nothing between them.
            let are_rows = nodes.iter().all(|node| matches!(node, Node::Group(_) | Node::String(_)));
            nodes.chunks(if are_rows { 1 } else { nodes.len() })
        });
        let found = Vec::from_iter(values.map(|nodes| (nodes, self.row(nodes))));
        let is_row =
            |row: &Option<Result<Row, _>>| row.as_ref().is_some_and(|row| row.iter().all(|row| self.is_plain(row)));
        let is_grid = |nodes| {
            let inner = self.core(nodes).and_then(Node::group);
            inner.is_some_and(|inner| inner.values().any(|nodes| is_row(&self.row(nodes))))
        };
        let least = if group.opener == b'(' { found.len().max(2) } else { 1 };
        if found.iter().filter(|(_, row)| is_row(row)).count() < least
            || found.iter().any(|(nodes, row)| row.is_none() && is_grid(nodes))
        {
            return None;
        }
        let no_row = |first: &Node| Cause::other(if self.is_ellipsis(first) { ELIDED } else { CODE }).at(first.start());
        Some(found.into_iter().map(|(nodes, row)| row.unwrap_or_else(|| Err(no_row(&nodes[0])))).collect())
    }

    /// The row that a value is, or what is wrong with it. Nothing if it is something else.
    fn row(self, nodes: &[Node]) -> Option<Result<Row, Fault>> {
        let group = match self.core(nodes)? {
            Node::Group(group) => group,
            string => return string.span().filter(|&span| self.is_characters(span)).map(Row::Characters).map(Ok),
        };
        // A call may wrap any row, and brackets may wrap a string.
        if let [only] = Vec::from_iter(group.values().take(2))[..]
            && let Some(row) = self.row(only)
            && (group.opener == b'(' || matches!(row, Ok(Row::Characters(_))))
        {
            return Some(row);
        }
        let (cells, is_list) = (self.cells(&group.nodes)?, group.opener != b'(');
        Some(match group.nodes.iter().find(|node| self.is_ellipsis(node)) {
            Some(dots) if is_list && cells.len() > 1 => Err(Cause::other(ELIDED).at(dots.start())),
            _ if is_list && !group.is_closed => Err(Cause::other(UNCLOSED).at(group.start)),
            _ => Ok(Row::Cells { start: group.start, cells }),
        })
    }

    /// The row that a value is meant as, if no brackets stand around it.
    pub fn lone_row(self, nodes: &[Node]) -> Option<Result<Row, Fault>> {
        let Some(group) = nodes.iter().filter_map(Node::group).next_back() else {
            return self.row(nodes).filter(|_| matches!(nodes, [Node::String(string)] if self.is_listed(*string)));
        };
        let (is_first, is_list) = (group.start == nodes[0].start(), group.opener != b'(');
        match self.row(nodes) {
            // Calls and pairs of coordinates are far more common than rows in round brackets.
            Some(Ok(Row::Cells { cells, .. })) if !is_list && (cells.len() < 3 || !is_first) => None,
            Some(Ok(row)) if !is_list || !is_first => {
                (matches!(row, Row::Cells { .. }) && self.is_plain(&row)).then_some(Ok(row))
            }
            None if is_list && is_first && self.cells(&group.nodes).is_some() => {
                Some(Err(Cause::other(CODE).at(group.start)))
            }
            row => row,
        }
    }

    /// Whether a string has a line to itself and a comma beside it, as no field of a table has.
    fn is_listed(self, string: Span) -> bool {
        let (before, after) = (&self.0[..string.start() - 1], &self.0[string.end() + 1..]);
        let ends_line =
            |rest: &[u8]| rest.iter().find(|byte| !b" \t".contains(byte)).is_none_or(|next| b"\r\n#/".contains(next));
        let opens_line = before.iter().rfind(|byte| !b" \t".contains(byte)).is_none_or(|&last| last == b'\n');
        opens_line
            && after
                .strip_prefix(b",")
                .map_or_else(|| before.trim_ascii_end().ends_with(b",") && ends_line(after), ends_line)
    }

    /// The one group or string of a value, if all else in it is names, as in `new int[] {1, 0}` or `"S.#".chars()`.
    fn core(self, nodes: &[Node]) -> Option<&Node> {
        let is_name = |word: &[u8]| {
            matches!(word, b"&" | b"-")
                || word.iter().find(|byte| !b".&".contains(byte)).is_some_and(u8::is_ascii_alphabetic)
        };
        let mut others = nodes.iter().filter(|node| !matches!(node, Node::Word(word) if is_name(word.of(self.0))));
        others.next().filter(|node| !matches!(node, Node::Word(_)) && others.next().is_none())
    }

    /// The cells of some nodes that have no brackets, names, semicolons or rows of characters among them.
    pub fn cells(self, nodes: &[Node]) -> Option<Vec<Span>> {
        let cell = |node: &Node| match *node {
            Node::String(string) if self.is_characters(string) => None,
            Node::Word(word) => Some(self.bare_number(word)),
            _ => node.span(),
        };
        let cells = nodes.iter().filter(|node| !matches!(node, Node::Break(b',' | b'\n'))).map(cell);
        cells.collect::<Option<Vec<_>>>().filter(|cells| !cells.is_empty())
    }

    fn is_characters(self, string: Span) -> bool {
        symbols(string.of(self.0)).nth(1).is_some()
    }

    /// Whether a row has only numbers and single characters.
    fn is_plain(self, row: &Row) -> bool {
        let is_cell = |&cell: &Span| !self.is_characters(cell) || is_number(cell.of(self.0));
        !matches!(row, Row::Cells { cells, .. } if !cells.iter().all(is_cell))
    }

    /// Whether a browser has printed a grid with its rows folded, as `[Array(3), Array(3)]` or `[ (3) […], (3) […] ]`.
    pub fn is_folded(self, nodes: &[Node]) -> bool {
        let Some(list) = nodes.last().and_then(Node::group).filter(|list| list.opener == b'[') else { return false };
        let is_dots = |row: &Group| matches!(&row.nodes[..], [only] if self.is_ellipsis(only));
        list.values().next().is_some_and(|first| match first {
            [Node::Word(word), Node::Group(length)] => {
                word.of(self.0) == b"Array" && self.number(&length.nodes).is_some()
            }
            [Node::Group(row)] => is_dots(row),
            _ => false,
        })
    }

    pub fn is_ellipsis(self, node: &Node) -> bool {
        matches!(node, Node::Word(word) if ["...", "…", "⋮"].iter().any(|dots| word.of(self.0) == dots.as_bytes()))
    }

    /// The number in a word such as `1u8`, `1.0f` or `math.inf`, or else the whole word.
    fn bare_number(self, word: Span) -> Span {
        let text = word.of(self.0);
        let module = text.iter().rposition(|&byte| byte == b'.').filter(|_| text[0].is_ascii_alphabetic());
        let suffix = text.iter().position(|byte| b"iufdlUFDL".contains(byte)).filter(|_| text[0].is_ascii_digit());
        let end = suffix.map_or(text.len(), |end| end - usize::from(text[end - 1] == b'_'));
        let part = Span::new(word.start() + module.map_or(0, |dot| dot + 1), word.start() + end);
        if parse_number(part.of(self.0)).is_some() { part } else { word }
    }

    /// The lines of a string, without the blank ones around them or the indent that they share.
    pub fn lines(self, string: Span) -> Vec<Row> {
        let is_blank = |line: &[u8]| matches!(line.trim_ascii(), [] | [b'\\']);
        let mut lines =
            Vec::from_iter(string.of(self.0).split(|&byte| byte == b'\n').skip_while(|line| is_blank(line)));
        while lines.pop_if(|line| is_blank(line)).is_some() {}
        let indent = lines.iter().map(|line| line.len() - line.trim_ascii_start().len()).min().unwrap_or(0);
        let row = |line: &[u8]| {
            let start = offset_in(self.0, line);
            let end = start + line.strip_suffix(b"\r").unwrap_or(line).len();
            Row::Characters(Span::new(end.min(start + indent), end))
        };
        lines.into_iter().map(row).collect()
    }

    pub fn number(self, nodes: &[Node]) -> Option<u32> {
        let [Node::Word(word)] = nodes else { return None };
        let word = self.bare_number(*word).of(self.0);
        parse_number(word).filter(|_| word[0].is_ascii_digit()).and_then(whole)
    }

    /// The points of `(0, 1)` or `Point { x: 1, y: 0 }`, or of a list of those.
    pub fn points(self, nodes: &[Node]) -> Option<Vec<Point>> {
        let group = self.core(nodes)?.group().filter(|group| group.is_closed)?;
        let axis = |key| self.number(group.entries().find(|entry| entry.key() == Some(key))?.nodes);
        let parts = Vec::from_iter(group.values().flat_map(|nodes| nodes.chunks(1)).map(|node| self.number(node)));
        match (axis(Key::Row), axis(Key::Col), &parts[..]) {
            (Some(row), Some(col), _) | (None, None, &[Some(row), Some(col)]) => Some(vec![Point::new(row, col)]),
            (_, _, []) => None,
            _ => group.values().map(|nodes| self.points(nodes)).collect::<Option<Vec<_>>>().map(|all| all.concat()),
        }
    }
}
