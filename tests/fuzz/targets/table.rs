//! Tables in CSV, and lines of tokens.
#![no_main]

#[macro_use]
#[path = "../../common/with.rs"]
mod with;

#[path = "../property.rs"]
mod property;

libfuzzer_sys::fuzz_target!(|input: (u8, u8, &[u8])| {
    let (choice, start, rest) = input;
    let starts: &[&[u8]] = &[b"grid,source,name\n", b"source,question,answer\n", b"<ADJLIST_START> (0,0) <--> "];
    property::check(&[starts[usize::from(start) % starts.len()], rest].concat(), choice);
});
