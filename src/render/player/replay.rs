//! The order of a search, recovered from the distances that the solver found.

use std::cmp::Ordering;

use crate::grid::{Cost, Field, Point};
use crate::render::Scene;
use crate::render::overview::{Overview, Scale};

/// A cell's stay in the queue.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    /// Its index among the blocks of the overview.
    pub cell: u32,
    pub distance: Cost,
    /// How many cells had left the queue when it joined.
    pub joined: u32,
}

#[derive(Default)]
pub(super) struct Replay {
    /// Every cell that joins the queue, in the order in which they leave it.
    pub visits: Vec<Visit>,
    /// How many have left when the search ends.
    pub length: usize,
}

impl Replay {
    pub fn new(scene: &Scene, overview: &Overview) -> Self {
        let Some(field) = scene.field else { return Self::default() };
        let mut visits =
            if overview.scale == Scale::EXACT { cell_visits(scene, overview, field) } else { block_visits(overview) };
        let goal = scene.answer.distance().map(|_| overview.index(scene.target()) as u32);
        let length = visits.iter().position(|visit| Some(visit.cell) == goal).map_or(visits.len(), |place| place + 1);
        // The target ends the search, so it adds nothing to the queue.
        let mut place = 0..;
        visits.retain(|visit| place.next() < Some(length) || (visit.joined as usize) < length);
        Self { visits, length }
    }
}

/// Cells leave by distance, and those at one distance in the order in which they joined. With steps of equal cost
/// that is exactly a first-in, first-out queue.
fn cell_visits(scene: &Scene, overview: &Overview, field: &Field) -> Vec<Visit> {
    let mut visits = by_distance(overview);
    let mut arrivals: Vec<Option<(u32, usize)>> = vec![None; overview.blocks.len()];
    let mut left = 0;
    if let Some(source) = visits.first() {
        arrivals[source.cell as usize] = Some((0, 0));
    }
    for peers in visits.chunk_by_mut(|one, other| one.distance == other.distance) {
        peers.sort_by_key(|visit| arrivals[visit.cell as usize]);
        for visit in peers {
            visit.joined = arrivals[visit.cell as usize].map_or(0, |(joined, _)| joined);
            left += 1;
            let from = Point::new(visit.cell / overview.cols, visit.cell % overview.cols);
            for (turn, step) in scene.preference.order().into_iter().enumerate() {
                if field.cost(from.step(step)).is_some() && scene.moves.allow(scene.grid(), from, step) {
                    arrivals[overview.index(from.step(step))].get_or_insert((left, turn));
                }
            }
        }
    }
    visits
}

/// Blocks have no steps between them, so each level joins as the one before it leaves.
fn block_visits(overview: &Overview) -> Vec<Visit> {
    let (mut visits, mut left) = (by_distance(overview), 0);
    let level_of = |visit: &Visit| (visit.distance.to_f64() / level_width(overview)).floor();
    for level in visits.chunk_by_mut(|one, other| level_of(one) == level_of(other)) {
        level.iter_mut().for_each(|visit| visit.joined = left);
        left += level.len() as u32;
    }
    visits
}

/// The range of distances that one level has. With costs, it is a power of ten that gives about as many levels as the
/// maze has cells across.
pub(super) fn level_width(overview: &Overview) -> f64 {
    let (Some([least, _]), Some(farthest)) = (overview.costs, overview.farthest) else { return 1.0 };
    let width = (farthest.to_f64() / f64::from(overview.rows + overview.cols)).max(least.to_f64());
    10_f64.powf(width.log10().floor())
}

fn by_distance(overview: &Overview) -> Vec<Visit> {
    let reached = (0..).zip(&overview.blocks).filter_map(|(cell, block)| Some((cell, block.distance?)));
    let mut visits: Vec<_> = reached.map(|(cell, distance)| Visit { cell, distance, joined: 0 }).collect();
    visits.sort_by(|one, other| one.distance.partial_cmp(&other.distance).unwrap_or(Ordering::Equal));
    visits
}
