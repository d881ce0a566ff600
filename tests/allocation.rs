//! Once buffers have grown, a maze costs no allocation.

#[macro_use]
mod common;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::num::NonZero;

use common::command::Folder;
use common::mazes;
use fastrand::Rng;
use mazemill::pipeline::{self, Column, SolveOptions};
use mazemill::read::{Input, ReadOptions};
use mazemill::{Moves, Solver};

struct Counting;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    static BYTES: Cell<usize> = const { Cell::new(0) };
}

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        BYTES.set(BYTES.get() + layout.size());
        // SAFETY: the caller's promises carry over.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises carry over.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static COUNTING: Counting = Counting;

fn allocations_of(run: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.get();
    run();
    ALLOCATIONS.get() - before
}

#[test]
fn a_warm_solver_allocates_nothing() {
    let mazes = mazes::mixed(200, 220, &mut Rng::with_seed(1));
    for moves in Moves::all() {
        let (mut solver, mut path) = (Solver::new(moves), Vec::new());
        let mut solve_all = || {
            for maze in &mazes {
                path.clear();
                assert_eq!(solver.solve(maze), solver.path(maze, &mut path));
            }
        };
        assert!(allocations_of(&mut solve_all) > 0);
        assert_eq!(allocations_of(&mut solve_all), 0, "{moves}");
    }
}

#[test]
fn a_file_costs_allocations_by_the_job_and_not_by_the_maze() {
    let mazes = mazes::mixed(100, 80, &mut Rng::with_seed(2));
    let json = r#"{"name":"a","grid":[[1,1],[0,1]],"source":[0,0],"destination":[1,1]}"#.to_owned() + "\n";
    let spaced = "S . # .\n. . . T\n\n".repeat(100);
    let headed = "Maze one\n2 3\nS.#\n..T\n".repeat(100);
    for hundred in [mazes::text_of(&mazes), json.repeat(100), spaced, headed] {
        let folder = Folder::with(&[("few", &hundred), ("many", &hundred.repeat(101))]);
        let options = with!(
            SolveOptions::default(),
            columns = vec![Column::Id, Column::Name, Column::Distance, Column::Path],
            read = with!(ReadOptions::default(), job_bytes = Some(1 << 30)),
            context = mazemill::Context::new().with_threads(NonZero::new(1))
        );
        let [few, many] = ["few", "many"].map(|name| {
            allocations_of(|| {
                assert!(pipeline::solve(&[folder.path(name)], &options, |_, _| Ok(())).unwrap().is_clean())
            })
        });
        // What is left is the doubling of the job's result vectors.
        assert!(many - few < 100, "10,000 more mazes took {} more allocations", many - few);
    }
}

#[test]
fn copies_of_small_mazes_do_not_pay_for_a_large_one_before_them() {
    let (large, small) = (format!("S.\n{}.T\n\n", "..\n".repeat(5000)), "S.\n.T\n\n".repeat(1000));
    let [large_first, large_last] = [[&large[..], &small], [&small, &large]].map(|texts| {
        let (folder, before) = (Folder::with(&[("mazes", &texts.concat())]), BYTES.get());
        let records = Input::open(&folder.path("mazes"), &ReadOptions::default()).unwrap().read_all().unwrap();
        assert_eq!(records.len(), 1001);
        BYTES.get() - before
    });
    assert!(large_first < 2 * large_last, "{large_first} bytes against {large_last}");
}
