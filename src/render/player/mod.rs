//! A page in one file that replays a search.

mod replay;

use std::io::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde_json::json;

use self::replay::{Replay, Visit, level_width};
use super::overview::{Overview, Scale};
use super::{Scene, palette};
use crate::grid::{Cost, Grid, Point};

const TEMPLATE: &str = include_str!("page.html");
const STYLE: &str = include_str!("style.css");
const SUPPORT: &str = include_str!("support.js");
const SCRIPT: &str = concat!(
    include_str!("search.js"),
    include_str!("story.js"),
    include_str!("viewport.js"),
    include_str!("board.js"),
    include_str!("probe.js"),
    include_str!("player.js"),
    include_str!("controls.js"),
    include_str!("gestures.js"),
    include_str!("main.js"),
);

/// The page repaints every cell for each frame, so a maze past either of these is scaled.
const MAX_SIDE: u32 = 4096;
const MAX_CELLS: usize = 1 << 21;

/// An HTML page that plays the search of `scene`, and needs no other file.
pub fn page(scene: &Scene) -> String {
    let overview = Overview::new(scene, scale_for(scene.grid()));
    let Replay { visits, length } = Replay::new(scene, &overview);
    let column = |value: fn(&Visit) -> u32| pack(visits.iter().map(value));
    let place = |cell: Point| overview.index(cell);
    let search = json!({
        "id": scene.subject.id.to_string(),
        "name": scene.subject.record.name,
        "question": scene.question(),
        "distance": scene.distance(),
        "obstacle": scene.obstacle(),
        "pathSteps": scene.path.len(),
        "isFifo": !scene.moves.is_octile() && overview.costs.is_none(),
        "hasFractions": scene.has_fractions(),
        "cellSide": scene.frame().map(|frame| frame.in_units(1.0)),
        "hasCosts": overview.costs.is_some(),
        "levelWidth": level_width(&overview),
        "heat": palette::HEAT,
        "scale": overview.scale.rows,
        "size": [scene.grid().rows(), scene.grid().cols()],
        "rows": overview.rows,
        "cols": overview.cols,
        "source": place(scene.maze().source),
        "targets": scene.maze().targets.iter().copied().map(place).collect::<Vec<_>>(),
        "length": length,
        "packed": {
            "openness": pack(overview.blocks.iter().map(|block| openness(block.open))),
            "path": pack(overview.path(scene).map(|block| block.row * overview.cols + block.col)),
            "cells": column(|visit| visit.cell),
            "joined": column(|visit| visit.joined),
            "weights": pack(overview.blocks.iter().map(|block| (block.weight * 255.0).round() as u32)),
            "walls": pack(walls_between(scene.grid()).filter(|_| overview.scale == Scale::EXACT)),
            "units": column(|visit| halves(visit.distance)[0]),
            "diagonals": column(|visit| halves(visit.distance)[1]),
        },
    });
    // With no `<`, a name cannot end the element that holds it. It goes in last, so it is never taken for a slot.
    let search = search.to_string().replace('<', "\\u003c");
    let slots = [("/* style */", STYLE), ("/* support */", SUPPORT), ("/* script */", SCRIPT), ("{search}", &search)];
    slots.iter().fold(TEMPLATE.into(), |page, (slot, text)| page.replacen(slot, text, 1))
}

/// A share of open cells, out of 255. Only a block that is all wall has 0, since the page says so of it.
fn openness(share: f32) -> u32 {
    ((share * 255.0).round() as u32).max(u32::from(share > 0.0))
}

/// The place in the lattice of each wall that lies between cells.
fn walls_between(grid: &Grid) -> impl Iterator<Item = u32> {
    grid.lattice().into_iter().flat_map(|lattice| {
        let walls = lattice.points().filter(|&at| at.row % 2 != at.col % 2 && !lattice.is_open(at));
        walls.map(|at| lattice.index(at) as u32)
    })
}

/// The two kinds of step, or where cells have costs, the low and the high half of a float.
fn halves(cost: Cost) -> [u32; 2] {
    let bits = cost.to_f64().to_bits();
    cost.distance().map_or([bits as u32, (bits >> 32) as u32], |steps| [steps.unit, steps.diagonal])
}

fn scale_for(grid: &Grid) -> Scale {
    let for_area = (grid.area().div_ceil(MAX_CELLS) as f64).sqrt().ceil() as u32;
    let side = Scale::to_fit(grid, MAX_SIDE, MAX_SIDE).rows.max(for_area);
    Scale { rows: side, cols: side }
}

/// The differences between the numbers, as little-endian words, deflated, in Base64. `unpack` in the page undoes it.
fn pack(numbers: impl Iterator<Item = u32>) -> String {
    let mut last = 0;
    let bytes: Vec<u8> = numbers.flat_map(|n| n.wrapping_sub(std::mem::replace(&mut last, n)).to_le_bytes()).collect();
    let mut deflater = ZlibEncoder::new(Vec::new(), Compression::default());
    let deflated = deflater.write_all(&bytes).and_then(|()| deflater.finish()).expect("a vector takes any bytes");
    BASE64_STANDARD.encode(deflated)
}
