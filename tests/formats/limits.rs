//! Whatever claims too much is refused before memory is taken for it.

use zip::CompressionMethod;

use super::arrays::{npy, npz};
use super::faults::{assert_untouched, run_limited, with_old_output};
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
        let folder = with_old_output(&input);
        run_limited(&folder, "-v 250000", &format!("solve in --threads 1 {CORNERS} -o out")).fails(status, cause);
        // A run with an invalid record is complete, and so replaces the output.
        if status == 1 {
            assert_untouched(&folder);
        }
    }
}

#[test]
fn a_record_that_never_ends_is_refused_in_little_memory() {
    const ROWS: &str = "this record is too large: a grid has at most 2^20 rows";
    const CELLS: &str = "this record is too large: a row has at most 2^20 cells";
    for (endless, place, cause) in [
        ("yes ....", "1:1", ROWS),
        (r"printf 'S.T\n\nS.T\n\n'; yes ...", "5:1", ROWS),
        (r"yes S.T | head -n 20; yes .... | tr -d '\n'", "1:1", CELLS),
        (r#"printf '{"grid":"'; yes .... | tr -d '\n'"#, "1:1", CELLS),
        (r#"printf '[["ST"],[['; yes 1,"#, "1:9", CELLS),
        ("printf '['; yes '[1],'", "1:1", ROWS),
        (r#"printf 'grid,name\nST,a\n"'; yes ...."#, "3:1", CELLS),
        ("yes $(printf %05000d 0 | tr 0 .)", "1:1", "this record is too large for the memory"),
    ] {
        let folder = with_old_output("");
        let script = format!("({endless}) | (ulimit -v 250000; exec \"$0\" solve - --threads 1 -o out)");
        folder.run_script(&script).fails(1, &format!("<stdin>:{place}: {cause}"));
        assert_untouched(&folder);
    }
}

#[test]
fn the_tallest_and_the_widest_maze_pass_through_a_pipe() {
    const SIDE: usize = 1 << 20;
    let (tall, wide) = (vec!["..."; SIDE], vec![".".repeat(SIDE); 3]);
    for text in [tall.join("\n"), wide.join("\n"), format!("{tall:?}"), format!("{{\"grid\":{wide:?}}}")] {
        let folder = with_old_output(format!("{text}\n\n{text}\n"));
        let options = "--source top-left --target 1,1";
        assert_eq!(folder.run(&format!("solve in {options}")).ok(), "id,distance,status\n0,2,found\n1,2,found\n");
        let piped = folder.run_script(&format!("cat in | \"$0\" solve - {options}"));
        assert_eq!(piped.ok(), "id,distance,status\n0,2,found\n1,2,found\n");
    }
}
