//! Text grids, literals, drawings, Moving AI maps and tokens.
#![no_main]

#[macro_use]
#[path = "../../common/with.rs"]
mod with;

#[path = "../property.rs"]
mod property;

libfuzzer_sys::fuzz_target!(|input: (u8, u8, &[u8])| {
    let (choice, start, rest) = input;
    let starts: &[&[u8]] = &[
        b"",
        b"S.#\n",
        b"S.#\n..T\n\nS.#\n..T\n\nS.#\n",
        "S █\n  T\n".as_bytes(),
        b"2 3\n1 1 0\n",
        b"S9#\n.2T\n\n1",
        b"start = (0, 0)\nmaze = [[1, 0],\n",
        b"{1, 0},\n{",
        b"ncols 2 nrows 2 cellsize 1 ",
        b"P1 8 8 ",
        b"+--+--+\n",
        b"type octile\nheight 2\nwidth 2\nmap\n",
        b"<ADJLIST_START> (0,0) <--> (0,1) ; ",
    ];
    property::check(&[starts[usize::from(start) % starts.len()], rest].concat(), choice);
});
