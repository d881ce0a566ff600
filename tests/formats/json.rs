//! JSON, and the tables that are text.

use mazemill::read::ReadOptions;

use super::{CORNERS, assert_rows, property, solve};

#[test]
fn every_shape_of_grid_and_endpoint() {
    for json in [
        r#"["S.#","..T"]"#,
        r#"[["S.#","..T"]]"#,
        r##"[["S",".","#"],[".",".","T"]]"##,
        r#"{"Maze":"S.#\n..T","notes":{"grid":[["]"]]}}"#,
        r#"{"start":{"x":0,"y":0},"matrix":[[1,1,0],[1.0,true,1]],"END":[1,2]}"#,
        r#"{"grid":["110","011"],"source":[0,0],"goal":[[1,2],[0,2]]}"#,
        r#"{"grid":["S.T","..."],"source":[-1,-1],"target":[1,2]}"#,
    ] {
        assert_rows(json, "", "3");
    }
}

#[test]
fn a_wrong_record_spoils_no_other() {
    for wrong in
        ["[[1,2]]", "[[1,1],[1]]", "[[1,1,]]", "[[1 1]]", "[[[1]]]", "{}", r#"{"grid":[[1]],"source":[0.5,0]}"#]
    {
        let good = r#"{"grid":[[1,1]]}"#;
        for json in [format!("{good}\n{wrong}\n{good}"), format!("[{good},\n{wrong},{good}]")] {
            assert_eq!(
                solve(json, &format!("{CORNERS} --columns distance")).fails(3, "in:2:").out,
                "distance\n1\n\"\"\n1\n"
            );
        }
    }
}

#[test]
fn a_column_counts_from_the_start_of_its_line_and_not_of_its_job() {
    let options = ReadOptions { job_bytes: Some(1), ..ReadOptions::default() };
    let outcomes = property::outcomes(br#"[["ST"],["ST"],["S?"]]"#, &options).unwrap();
    assert!(outcomes[2].as_ref().is_err_and(|problem| problem.starts_with("in:1:17: ")), "{outcomes:?}");
}

#[test]
fn tables_in_csv() {
    let own = "grid,source,target,distance,name\n..#/#..,\"[0,0]\",\"[1,2]\",3,\"a,\nb\"\nS.T,\"[-1,-1]\",,2,c";
    assert_rows(own, "--check", "3;2");
    assert_rows("Export\nName;Maze\r\n'=x;S.T\r\n;\r\n", "--columns name,distance", "'=x,2");
    assert_rows("source,question,answer,rating\nx,S ## #  G,So##o# oG,1\n", "--check", "4");
    solve("grid,name\nS.T\n", "").fails(3, "in:2:1: this row has 1 fields");
}

#[test]
fn lines_of_tokens() {
    let line = "<ADJLIST_START> (0,0) <--> (0,1) ; (1,1) <--> (0,1) ; <ADJLIST_END> <ORIGIN_START> (0,0) <ORIGIN_END> \
                <TARGET_START> (1,1) <TARGET_END> <PATH_START> (0,0) (0,1) (1,1) <PATH_END>";
    assert_rows(line, "--check --columns rows,directions", "5,RRDD");
    solve(&line[..50], "").fails(3, "cut off");
}
