//! Delimited text, read as mazes, queries, predictions and points.
#![no_main]

#[macro_use]
#[path = "../../common/with.rs"]
mod with;

#[path = "../property.rs"]
mod property;
#[path = "../table_property.rs"]
mod table_property;

libfuzzer_sys::fuzz_target!(|input: (u8, u8, &[u8])| {
    let (choice, start, rest) = input;
    let start = table_property::TABLES.get(usize::from(start % 8)).map_or(&[][..], |start| start.as_bytes());
    table_property::check(&[start, rest].concat(), choice);
});
