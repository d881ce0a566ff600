//! The fuzzer's samples of pasted and saved forms, spoilt at random.

use fastrand::Rng;

use super::pasted::SAMPLES;
use super::property;

/// Puts pieces of the samples in the place of other pieces, mostly by whole characters.
fn check_spoilt(seed: u64, count: usize) {
    let rng = &mut Rng::with_seed(seed);
    for sample in SAMPLES.iter().cycle().take(count) {
        let mut symbols = Vec::from_iter(sample.chars());
        for _ in 0..rng.usize(1..5) {
            let donor = if rng.bool() { sample } else { rng.choice(&SAMPLES).unwrap() };
            let piece = donor.chars().cycle().skip(rng.usize(..donor.len())).take(rng.usize(..4).pow(2));
            let at = rng.usize(..symbols.len());
            symbols.splice(at..symbols.len().min(at + rng.usize(..3)), piece);
        }
        let mut bytes = String::from_iter(symbols).into_bytes();
        if rng.u8(..8) == 0 {
            bytes.truncate(rng.usize(..bytes.len()));
        }
        property::check(&bytes, rng.u8(..));
    }
}

#[test]
fn spoilt_samples_are_read_alike_in_jobs_of_any_size() {
    check_spoilt(1, 1600);
}

#[test]
#[ignore = "takes a minute without optimisation"]
fn many_spoilt_samples_are_read_alike_in_jobs_of_any_size() {
    check_spoilt(2, 80_000);
}
