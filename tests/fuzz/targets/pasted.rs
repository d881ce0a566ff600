//! Literals, drawings, side bits, wide cells, Esri grids and the YAML of robot maps.
#![no_main]

#[macro_use]
#[path = "../../common/with.rs"]
mod with;

#[path = "../pasted.rs"]
mod pasted;
#[path = "../property.rs"]
mod property;

libfuzzer_sys::fuzz_target!(|input: (u8, u8, [u8; 2], &[u8])| {
    let (choice, sample, [start, length], new) = input;
    let sample = pasted::SAMPLES[usize::from(sample) % pasted::SAMPLES.len()].as_bytes();
    let (before, rest) = sample.split_at(sample.len().min(start.into()));
    property::check(&[before, new, &rest[rest.len().min(length.into())..]].concat(), choice);
});
