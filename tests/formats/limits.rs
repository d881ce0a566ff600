//! Whatever claims too much is refused before memory is taken for it.

use zip::CompressionMethod;

use super::arrays::{npy, npz};
use super::common::command::Folder;
use super::faults::run_limited;
use super::{CORNERS, gzip};

fn png_header(side: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    png::Encoder::new(&mut bytes, side, side).write_header().unwrap().write_chunk(png::chunk::IDAT, &[0; 4]).unwrap();
    bytes
}

#[test]
fn claims_are_refused_in_little_memory() {
    let array = |shape: &str| npy("'<f8'", false, shape, &[0; 64]);
    let deep = |before: &str| format!("{before}{}", "[".repeat(1_000_000)).into_bytes();
    for (input, status, cause) in [
        (b"999999999999999999999 1048576\nST\n".to_vec(), 3, "the header says"),
        (b"type octile\nheight 40000\nwidth 40000\nmap\n..\n".to_vec(), 3, "the header says"),
        (".".repeat((1 << 20) + 1).into_bytes(), 3, "too large"),
        (gzip(&[b'.'; 1 << 20]).repeat(400), 1, "too long"),
        (array("2000000,2"), 1, "too large"),
        (array("4294967296,4294967296,4294967296"), 1, "too large"),
        (array("40000,40000"), 1, "cut off"),
        (gzip(&array("40000,40000")), 1, "cut off"),
        (npz(CompressionMethod::Deflated, &[("grid", array("1000000000,30,30"))]), 1, "cut off"),
        (npy(&"[".repeat(100), false, "1,1", &[]), 1, "too large"),
        (b"\x93NUMPY\x02\x00\xff\xff\xff\xff{".to_vec(), 1, "too large"),
        (png_header(50_000), 1, "too large"),
        (png_header(46_000), 1, "cut off"),
        (b"P5 46000 46000 255\n\0".to_vec(), 1, "cut off"),
        (deep(""), 1, "too deep"),
        (deep("{\"grid\":[[1]]}\n{\"notes\":"), 3, "too deep"),
    ] {
        let folder = Folder::with(&[("in", &input)]);
        run_limited(&folder, "-v 250000", &format!("solve in --threads 1 {CORNERS}")).fails(status, cause);
    }
}
