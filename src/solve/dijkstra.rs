//! Octile fields, by Dijkstra's algorithm.

use std::collections::VecDeque;

use crate::grid::{Corners, Direction, Distance, Field, Grid, Moves, Point};

/// Cells reached by steps of one cost come in order of distance, so a plain queue for each cost replaces the heap.
#[derive(Clone, Default)]
pub(super) struct Dijkstra {
    queues: [VecDeque<(Distance, Point)>; 2],
}

impl Dijkstra {
    pub fn field(&mut self, grid: &Grid, corners: Corners, targets: &[Point], field: &mut Field) {
        field.reshape(grid, 0);
        field.steps[..grid.area()].fill(Field::NONE);
        field.diagonals.resize(grid.area(), 0);
        for &target in targets.iter().filter(|&&target| grid.is_open(target)) {
            self.offer(field, 0, Distance::default(), target);
        }
        while let Some((distance, cell)) = self.pop_nearest() {
            if field.get(cell) != Some(distance) {
                continue;
            }
            for direction in Direction::ALL {
                if Moves::Octile(corners).allow(grid, cell, direction) {
                    let diagonal = u32::from(direction.is_diagonal());
                    let further = distance + Distance { unit: 1 - diagonal, diagonal };
                    self.offer(field, diagonal as usize, further, cell.step(direction));
                }
            }
        }
    }

    #[inline]
    fn offer(&mut self, field: &mut Field, queue: usize, distance: Distance, cell: Point) {
        if field.get(cell).is_none_or(|known| distance < known) {
            let index = field.index(cell);
            (field.steps[index], field.diagonals[index]) = (distance.steps(), distance.diagonal);
            self.queues[queue].push_back((distance, cell));
        }
    }

    #[inline]
    fn pop_nearest(&mut self) -> Option<(Distance, Point)> {
        self.queues.iter_mut().filter(|queue| !queue.is_empty()).min_by_key(|queue| queue[0].0)?.pop_front()
    }
}
