//! Packing, each engine on each instruction set, and a file to CSV.

#[path = "../tests/common/mazes.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod mazes;
#[macro_use]
#[path = "../tests/common/with.rs"]
mod with;

use std::hint::black_box;
use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use fastrand::Rng;
use mazemill::pipeline::{Questions, SolveOptions};
use mazemill::read::{Input, ReadOptions};
use mazemill::write::TableWriter;
use mazemill::{Answer, BatchSolver, Corners, Cost, CostRule, Engine, Grid, InstructionSet, Maze, Moves, Solver};
use mazes::Kind;
use tempfile::NamedTempFile;

const NULL_DEVICE: &str = if cfg!(windows) { "NUL" } else { "/dev/null" };

/// Enough different mazes that the branch predictor cannot learn them.
fn workload(kind: Kind, side: u32) -> Vec<Maze> {
    let (count, rng) = ((8 << 20) / (side * side), &mut Rng::with_seed(1));
    (0..count).map(|_| mazes::marked(kind, side, side, rng)).collect()
}

fn file_of(mazes: &[Maze]) -> (NamedTempFile, Throughput) {
    let (file, text) = (NamedTempFile::new().unwrap(), mazes::text_of(mazes));
    std::fs::write(&file, &text).unwrap();
    (file, Throughput::Bytes(text.len() as u64))
}

fn packing(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("pack");
    for side in [9, 32, 64, 1024] {
        let (file, bytes) = file_of(&workload(Kind::Noise(25), side));
        for instruction_set in InstructionSet::available() {
            let options = with!(ReadOptions::default(), instruction_set);
            group.throughput(bytes.clone()).bench_function(
                BenchmarkId::new(instruction_set.to_string(), side),
                |bench| {
                    bench.iter(|| {
                        let mut input = Input::open(file.path(), &options).unwrap();
                        while let Some(job) = input.next_job().unwrap() {
                            let mut records = job.records();
                            while let Some(record) = records.read() {
                                black_box(record.unwrap());
                            }
                        }
                    });
                },
            );
        }
    }
}

fn engines(criterion: &mut Criterion) {
    let cases = [
        (Engine::Flood, Kind::Noise(25), 32),
        (Engine::Flood, Kind::Noise(25), 64),
        (Engine::RoomFlood, Kind::Tree, 31),
        (Engine::Sweep, Kind::Noise(25), 512),
        (Engine::RoomSweep, Kind::Doors(65), 511),
        (Engine::Corridors, Kind::Tree, 255),
        (Engine::Queue, Kind::Noise(25), 256),
    ];
    for (engine, kind, side) in cases {
        let (mut group, mazes) = (criterion.benchmark_group(format!("{engine:?} {side}")), workload(kind, side));
        let longest = |solver: &mut Solver| mazes.iter().filter_map(|maze| solver.solve(maze).steps()).max();
        time_each_way(&mut group, &mazes, |solver| solver.force(engine), longest);
    }
}

fn batches(criterion: &mut Criterion) {
    for side in [9, 32, 64] {
        let (mut group, mazes) = (criterion.benchmark_group(format!("Batch {side}")), workload(Kind::Noise(25), side));
        time_each_way(&mut group, &mazes, |solver| solver, |solver| solver.solve_all(&mazes).len());
    }
}

fn costs(criterion: &mut Criterion) {
    for side in [12, 32, 512] {
        let (mut mazes, rng) = (workload(Kind::Noise(10), side), &mut Rng::with_seed(1));
        for Maze { grid, .. } in &mut mazes {
            let cells = Vec::from_iter(grid.points().map(|cell| u8::from(grid.is_open(cell)) * rng.u8(1..=9)));
            *grid = Grid::with_costs(side, side, CostRule::Enter, cells).unwrap();
        }
        let solve_all = |solver: &mut Solver| {
            let (mut batch, mut answers) = (BatchSolver::new(solver), Vec::<Answer<Cost>>::new());
            mazes.iter().for_each(|maze| batch.push_cheapest(maze, &mut answers, None));
            batch.finish_cheapest(&mut answers, None);
            answers
        };
        time_each_way(&mut criterion.benchmark_group(format!("Costs {side}")), &mazes, |solver| solver, solve_all);
    }
}

/// Times `run` under 4 and 8 moves on each instruction set.
fn time_each_way<T>(
    group: &mut BenchmarkGroup<WallTime>,
    mazes: &[Maze],
    prepare: impl Fn(Solver) -> Solver,
    run: impl Fn(&mut Solver) -> T,
) {
    group.throughput(Throughput::Elements(mazes.len() as u64));
    for moves in [Moves::Four, Moves::Eight(Corners::Cut)] {
        for set in InstructionSet::available() {
            let mut solver = prepare(Solver::new(moves).using(set));
            group.bench_function(BenchmarkId::new(set.to_string(), moves), |bench| bench.iter(|| run(&mut solver)));
        }
    }
}

fn file_to_csv(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("file to CSV");
    for (kind, side) in [(Kind::Noise(25), 32), (Kind::Tree, 31), (Kind::Noise(25), 1024)] {
        let ((file, bytes), options) = (file_of(&workload(kind, side)), SolveOptions::default());
        group.throughput(bytes).bench_function(BenchmarkId::new(format!("{kind:?}"), side), |bench| {
            let questions = || Questions::open(&[file.path().into()], None, &options.read).unwrap();
            bench.iter(|| questions().write(&options, &mut TableWriter::create(NULL_DEVICE).unwrap()).unwrap());
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    targets = packing, engines, batches, costs, file_to_csv
}
criterion_main!(benches);
