//! Nested dissection: the order of hubs that keeps labels short on a grid.

use crate::grid::Grid;

/// Every open cell, with each separator before the parts that it separates. `steps` has [`Grid::steps`] for each cell.
pub fn order(grid: &Grid, steps: &[Vec<(usize, usize)>]) -> Vec<usize> {
    let (mut left, mut order, mut rng) = (grid.open.clone(), Vec::new(), fastrand::Rng::with_seed(1));
    let (mut seen_in, mut search) = (vec![0; left.len()], 0);
    for start in 0..left.len() {
        while left[start] == 1 {
            let mut flood = |from: usize| {
                search += 1;
                seen_in[from] = search;
                let (mut part, mut head) = (vec![(from, 0)], 0);
                while let Some(&(cell, level)) = part.get(head) {
                    for &(next, _) in &steps[cell] {
                        if left[next] == 1 && std::mem::replace(&mut seen_in[next], search) != search {
                            part.push((next, level + 1));
                        }
                    }
                    head += 1;
                }
                part
            };
            // Levels cut best when they start from the edge of the part.
            let far_end = flood(start).last().expect("the start itself").0;
            let mut cut = separator(grid, &flood(far_end));
            rng.shuffle(&mut cut);
            cut.iter().for_each(|&cell| left[cell] = 0);
            order.extend(cut);
        }
    }
    order
}

/// The BFS level, row or column that is smallest for how evenly it splits `part`, which lists cells with their levels.
fn separator(grid: &Grid, part: &[(usize, usize)]) -> Vec<usize> {
    let key = |kind: usize, &(cell, level): &(usize, usize)| [level, cell / grid.stride, cell % grid.stride][kind];
    let mut best = (f64::MAX, 0, 0);
    for kind in 0..3 {
        let mut keys: Vec<usize> = part.iter().map(|entry| key(kind, entry)).collect();
        keys.sort_unstable();
        let (total, mut before) = (part.len() as f64, 0.0);
        for line in keys.chunk_by(usize::eq) {
            let size = line.len() as f64;
            let side = before + size / 2.0;
            let score = size / (side * (total - side));
            if side.min(total - side) >= total / 5.0 && score < best.0 {
                best = (score, kind, line[0]);
            }
            before += size;
        }
    }
    part.iter().filter(|entry| key(best.1, entry) == best.2).map(|entry| entry.0).collect()
}
