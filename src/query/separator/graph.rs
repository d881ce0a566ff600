//! Cells by number, each with its neighbours' numbers.

use std::hint::select_unpredictable;

use crate::grid::{Corners, Direction, Grid, Moves, Point, Query};
use crate::memory::{make_room, ready_vec};
use crate::simd::prefetch;

/// A cell's neighbours in the order `UDLRQEZC`. Cells count from 1, and [`NOWHERE`] stands in for an illegal step.
pub(super) type Links<const K: usize> = [u32; K];

pub(super) const NOWHERE: u32 = 0;
pub(super) const UNSEEN: u32 = u32::MAX;

/// The numbers of a map's open cells, which count in reading order.
pub(super) struct Numbers {
    /// With a margin of walls all round.
    numbers: Vec<u32>,
    size: Point,
}

impl Numbers {
    /// Also returns the links and the point of each number.
    pub fn new<const K: usize>(grid: &Grid, moves: Moves) -> (Self, Vec<Links<K>>, Vec<Point>) {
        let (width, mut points) = (grid.cols() as usize + 1, ready_vec(grid.open_cells() + 1));
        let place = |at: Point| (at.row as usize + 1) * width + at.col as usize + 1;
        let mut numbers = vec![NOWHERE; (grid.rows() as usize + 2) * width + 1];
        points.push(Point::default());
        grid.for_each_open(|at| {
            numbers[place(at)] = points.len() as u32;
            points.push(at);
        });
        let links_of = |&at: &Point| {
            let number = |down: i32, right: i32| {
                numbers[place(at).wrapping_add_signed(down as isize * width as isize + right as isize)]
            };
            let mut links = [NOWHERE; K];
            for (i, link) in links.iter_mut().enumerate() {
                let (down, right) = Direction::ALL[i].offset();
                let passes = |corners: Corners| corners.allow(number(down, 0) != NOWHERE, number(0, right) != NOWHERE);
                *link =
                    select_unpredictable(i < 4 || moves.corners().is_some_and(passes), number(down, right), NOWHERE);
            }
            links
        };
        let mut links = ready_vec(points.len());
        links.extend(std::iter::once([NOWHERE; K]).chain(points[1..].iter().map(links_of)));
        (Self { numbers, size: Point::new(grid.rows(), grid.cols()) }, links, points)
    }

    pub fn bytes(&self) -> u64 {
        size_of_val(&self.numbers[..]) as u64
    }

    /// The number of a cell, or [`NOWHERE`] if it is a wall or outside the grid.
    #[inline(always)]
    pub fn get(&self, at: Point) -> u32 {
        let (row, col) = (at.row.min(self.size.row) as usize, at.col.min(self.size.col) as usize);
        self.numbers[(row + 1) * (self.size.col as usize + 1) + col + 1]
    }

    #[inline(always)]
    pub fn ends(&self, query: Query) -> [u32; 2] {
        [self.get(query.source), self.get(query.target)]
    }
}

/// Numbers cells anew, in the order of a BFS.
#[derive(Default)]
pub(super) struct Renumbering {
    /// Each old number's new one, or [`UNSEEN`]. Cells that are set to [`NOWHERE`] are never entered.
    pub new: Vec<u32>,
    /// Each new number's old one, in the latest search.
    pub old: Vec<u32>,
}

impl Renumbering {
    pub fn start(&mut self, cells: usize) {
        make_room(&mut self.new, cells);
        self.new.resize(cells, UNSEEN);
        self.new[NOWHERE as usize] = NOWHERE;
        self.old.resize(self.old.len().max(cells + 1), NOWHERE);
    }

    /// Numbers from 1 the cells that `seeds` lead to, and appends their links after those of [`NOWHERE`]. Tells
    /// `level_end` the number after each level's last.
    pub fn search<const K: usize>(
        &mut self,
        links: &[Links<K>],
        seeds: &[u32],
        out: &mut Vec<Links<K>>,
        mut level_end: impl FnMut(u32),
    ) {
        const AHEAD: usize = 12;
        let (new, old) = (&mut self.new[..], &mut self.old[..]);
        for (number, &seed) in (1..).zip(seeds) {
            (new[seed as usize], old[number as usize]) = (number, seed);
        }
        out.push([NOWHERE; K]);
        let (mut head, mut tail) = (1, 1 + seeds.len() as u32);
        while head < tail {
            let level = head as usize..tail as usize;
            head = tail;
            level_end(tail);
            for number in level {
                // The links lie in another order, and waiting for them was two fifths of the time.
                prefetch(links, old.get(number + AHEAD).map_or(0, |&cell| cell as usize));
                let mut neighbours = links[old[number] as usize];
                for neighbour in &mut neighbours {
                    let known = &mut new[*neighbour as usize];
                    let is_new = *known == UNSEEN;
                    old[tail as usize] = *neighbour;
                    *known = select_unpredictable(is_new, tail, *known);
                    (*neighbour, tail) = (*known, tail + u32::from(is_new));
                }
                out.push(neighbours);
            }
        }
    }
}
