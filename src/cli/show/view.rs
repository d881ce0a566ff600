//! The views that `-o` chooses among.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};

use crate::render::{self, Scene, Sheet, Subject, TextStyle, Window};
use crate::write::Sink;
use crate::{Error, Record, Solver};

#[derive(Clone, Copy)]
pub(super) enum View {
    Text(TextStyle),
    Png,
    Sheet,
    Gif,
    Page,
}

impl View {
    /// The view that `output` names, for one maze or for several. With no file it is text for standard output.
    pub fn new(output: Option<&Path>, several: bool) -> Result<Self, Error> {
        let Some(path) = output else { return Ok(Self::Text(stdout_style())) };
        let refuse = |cause: &str| Err(Error::usage(format!("{}: {cause}", path.display())));
        match path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase().as_str() {
            "txt" => Ok(Self::Text(TextStyle::default())),
            "png" => Ok(if several { Self::Sheet } else { Self::Png }),
            "gif" | "html" | "htm" if several => refuse("this plays one maze; give --id one id, or write a .png"),
            "gif" => Ok(Self::Gif),
            "html" | "htm" => Ok(Self::Page),
            _ => refuse("the extension picks the view; use .png, .gif, .html or .txt"),
        }
    }

    /// Solves and draws each of `records`, which have their ids, and tells `drawn` of each.
    pub fn write(
        self,
        records: &[(u64, Record)],
        solver: &mut Solver,
        field: bool,
        sink: &mut Sink,
        mut drawn: impl FnMut(&Scene),
    ) -> io::Result<()> {
        let mut out = BufWriter::new(sink);
        let mut sheet = None;
        // The player draws walls between cells as lines.
        let subject = if matches!(self, Self::Page) { Subject::new } else { Subject::drawn };
        let subjects = Vec::from_iter(records.iter().map(|(id, record)| subject(*id, record)));
        for (place, subject) in subjects.iter().enumerate() {
            let scene = solve_to_draw(subject, solver, field || matches!(self, Self::Gif | Self::Page));
            match self {
                Self::Text(style) => {
                    write!(out, "{}{}", if place > 0 { "\n" } else { "" }, render::text(&scene, style))?
                }
                Self::Png => render::write_png(&scene, &mut out)?,
                Self::Gif => render::write_gif(&scene, &mut out)?,
                Self::Page => out.write_all(render::page(&scene).as_bytes())?,
                Self::Sheet => {
                    let grids = subjects.iter().map(|subject| &subject.record.maze.grid);
                    sheet.get_or_insert_with(|| Sheet::new(grids)).add(&scene);
                }
            }
            drawn(&scene);
        }
        sheet.map_or(Ok(()), |sheet| sheet.write_png(&mut out))?;
        out.flush()
    }
}

/// The scene has the distances from the source if `with_field` asks, or if there is no path.
fn solve_to_draw<'a>(subject: &'a Subject, solver: &'a mut Solver, with_field: bool) -> Scene<'a> {
    let (maze, moves, preference, mut path) = (&subject.record.maze, solver.moves(), solver.preference(), Vec::new());
    let answer = solver.cheapest(&maze.grid, maze.source, &maze.targets, Some(&mut path));
    let field = (with_field || answer.distance().is_none()).then(|| solver.field_from(&maze.grid, maze.source));
    Scene { subject, moves, preference, answer, path, field }
}

fn stdout_style() -> TextStyle {
    let terminal = console::Term::stdout();
    let (rows, cols) = terminal.size();
    TextStyle {
        window: if terminal.is_term() {
            Window { rows: rows.into(), cols: cols.into() }
        } else {
            TextStyle::default().window
        },
        colour: AutoStream::choice(&io::stdout()) != ColorChoice::Never,
    }
}
