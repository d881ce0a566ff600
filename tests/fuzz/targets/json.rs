//! JSON in each of its layouts.
#![no_main]

#[macro_use]
#[path = "../../common/with.rs"]
mod with;

#[path = "../property.rs"]
mod property;

libfuzzer_sys::fuzz_target!(|input: (u8, u8, &[u8])| {
    let (choice, start, rest) = input;
    let starts: &[&[u8]] = &[
        b"[[1,",
        b"{\"grid\":[[1,0],",
        b"[{\"grid\":[\"S.T\"],\"goal\":",
        b"{\n",
        b"{\"layers\":[{\"width\":1,\"height\":1,\"data\":",
    ];
    property::check(&[starts[usize::from(start) % starts.len()], rest].concat(), choice);
});
