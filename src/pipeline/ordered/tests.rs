use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use super::*;

const THREADS: [usize; 3] = [1, 2, 5];
/// So many finished batches may wait.
const MOST_WAITING: usize = 8;

/// Jobs are numbers, and a batch is its job with the place that `number` gave it.
struct Numbers<F>(F);

impl<F: Fn(usize) -> Result<(), Error> + Sync> Work for Numbers<F> {
    type Job = usize;
    type Batch = [usize; 2];
    type Worker = ();

    fn worker(&self) {}

    fn work(&self, (): &mut (), job: usize, batch: &mut [usize; 2]) -> Result<(), Error> {
        batch[0] = job;
        self.0(job)
    }

    fn bytes(_: &[usize; 2]) -> usize {
        MAX_WAITING_BYTES / MOST_WAITING
    }
}

fn on(threads: usize) -> Context {
    Context::new().with_threads(NonZero::new(threads))
}

/// How many of 100 jobs were emitted, and how the run ended. It checks their order.
fn emitted(context: &Context, work: impl Fn(usize) -> Result<(), Error> + Sync) -> (usize, Result<(), Error>) {
    let (mut jobs, mut places, mut count) = (0..100, 0.., 0);
    let number = |batch: &mut [usize; 2]| batch[1] = places.next().unwrap();
    let emit = |batch: &mut [usize; 2]| {
        assert_eq!(*batch, [count; 2]);
        count += 1;
        Ok(ControlFlow::Continue(()))
    };
    let outcome = run(context, &Numbers(work), || Ok(jobs.next()), number, emit);
    (count, outcome)
}

#[test]
fn results_keep_the_order_of_their_jobs() {
    let uneven = |job: usize| {
        thread::sleep(Duration::from_micros(job as u64 % 7 * 100));
        Ok(())
    };
    for threads in THREADS {
        assert!(matches!(emitted(&on(threads), uneven), (100, Ok(()))));
    }
}

#[test]
fn few_jobs_start_while_the_first_is_slow() {
    let (started, threads) = (AtomicUsize::new(0), 3);
    let (count, _) = emitted(&on(threads), |job| {
        started.fetch_add(1, SeqCst);
        if job == 0 {
            while started.load(SeqCst) <= MOST_WAITING {
                thread::yield_now();
            }
            // Time enough for the others to run on, if nothing holds them back.
            thread::sleep(Duration::from_millis(20));
            assert!(started.load(SeqCst) <= MOST_WAITING + threads);
        }
        Ok(())
    });
    assert_eq!(count, 100);
}

#[test]
fn the_first_failure_in_order_ends_the_run_after_all_before_it() {
    for threads in THREADS {
        let (count, outcome) = emitted(&on(threads), |job| match job {
            0..40 => Ok(()),
            _ => Err(Error::usage(format!("job {job}"))),
        });
        assert_eq!((count, outcome.unwrap_err().to_string()), (40, "job 40".into()));
    }
}

#[test]
fn a_stopped_run_takes_no_more_jobs() {
    for context in THREADS.map(on) {
        let (count, outcome) = emitted(&context, |job| {
            if job == 40 {
                context.stop();
            }
            Ok(())
        });
        assert!((41..100).contains(&count) && matches!(outcome, Err(Error::Stopped)), "{count}");
    }
}

#[test]
fn a_panic_reaches_the_caller_and_leaves_no_thread_waiting() {
    for threads in THREADS {
        let run = || emitted(&on(threads), |job| if job == 3 { panic!("job 3") } else { Ok(()) });
        assert_eq!(catch_unwind(AssertUnwindSafe(run)).unwrap_err().downcast_ref(), Some(&"job 3"));
    }
}
