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
        r#"{"grid":[["1","1","0"],["0","1","1"]],"source":["0","0"],"target":["1", "2"],"distance":null}"#,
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
fn an_item_that_is_no_maze_has_a_row_of_its_own() {
    let json = r#"[{"grid":["ST"]}, null, "a],[b", 7, {"grid":["S.T"],"goal":d}, {"grid":["S..T"]},]"#;
    let run = solve(json, "--columns id,distance").fails(3, "in:1:19: expected a grid or an object");
    assert_eq!(run.out, "id,distance\n0,1\n1,\n2,\n3,\n4,\n5,3\n");
}

#[test]
fn records_that_cannot_be_told_apart_fail_the_run_at_any_job_size() {
    for (text, problem) in [
        (r#"[{"grid":["S.T"],"goal":d,],]"#, "in:1:27: this bracket does not match"),
        (r#"[{"grid":["ST"],{"grid":["ST"]}]"#, "in:1:17: an object starts where a key should"),
        (r#"[{"grid":["ST]},{"grid":["ST]}]"#, "in:1:18: text follows the quote"),
        (r#"[["ST"]["ST"]]"#, "in:1:8: expected `,` or `]`"),
        (r#"[["ST"],,["ST"]]"#, "in:1:9: expected a value"),
        (r#"[["ST"]],["ST"]]"#, "in:1:9: text follows the `]`"),
        ("[[\"ST\"]]\n[[\"ST\"]]\n", "in:2:1: text follows the `]`"),
        (r#"[["ST"],["ST"],"#, "in:1:9: the array is not closed"),
        ("[[\"ST\"],[\"ST],\n[\"ST\"]]", "in:1:15: a string is still open"),
        ("{\n\"grid\":[\"ST\"]\n}\n\"grid\":[\"ST\"]\n}", "in:4:1: expected `{` or `[`"),
        ("{\n\"grid\":[\"ST\"]\n}\n{\n\"grid\":[\"ST\"]", "in:4:1: the record that starts here is never closed"),
        ("grid,name\nST,\"a\nST,b\n", "in:2:4: the quote that opens this field is not closed"),
        ("grid,name\nST,\"a\nST,\"b\"\n", "in:2:4: the quote that opens this field is not closed"),
    ] {
        solve(text, "").fails(1, problem);
        for job_bytes in 1..text.len() {
            let options = with!(ReadOptions::default(), job_bytes = Some(job_bytes));
            let failure = property::outcomes(text.as_bytes(), &options).unwrap_err();
            assert!(failure.starts_with(problem), "{text} in jobs of {job_bytes}: {failure}");
        }
    }
}

#[test]
fn objects_that_were_joined_are_read_however_each_is_laid_out() {
    let (line, spread) = (r#"{"grid":["ST"]}"#, "{\n  \"grid\": [\n    \"S.T\"\n  ]\n}");
    assert_rows(format!("{line}\n{spread}\n{line}\n"), "", "1;2;1");
    assert_rows(format!("{line}\n{line}{line}{spread}"), "", "1;1;1;2");
}

#[test]
fn a_broken_line_of_json_lines_spoils_no_other() {
    for broken in [r#"{"grid":["ST"]"#, r#"{"grid":["ST]}"#, r#"{"grid":["ST"]]}"#, r#"{"grid":["ST"]}}"#] {
        let run = solve(format!("{broken}\n{{\"grid\":[\"ST\"]}}\n").repeat(2), "--columns id,distance");
        assert_eq!(run.fails(3, "in:1:").out, "id,distance\n0,\n1,1\n2,\n3,1\n");
    }
}

#[test]
fn a_column_counts_from_the_start_of_its_line_and_not_of_its_job() {
    let options = with!(ReadOptions::default(), job_bytes = Some(1));
    let outcomes = property::outcomes(br#"[["ST"],["ST"],["S?"]]"#, &options).unwrap();
    assert!(outcomes[2].as_ref().is_err_and(|problem| problem.starts_with("in:1:17: ")), "{outcomes:?}");
}

#[test]
fn json_under_a_comment_is_not_taken_for_a_text_grid() {
    for above in ["// exported today", "```json"] {
        assert_rows(format!("{above}\n[\n[\"ST\"]\n]\n"), "", "1");
        solve(format!("{above}\n{{\"grid\": \"ST\"}}\n"), "").fails(1, "a comment or a code fence");
    }
}

#[test]
fn a_stated_distance_that_is_no_number_is_not_passed_over() {
    assert_rows("grid;distance\nS.T;2,0\nST;NaN\nST;\n", "--check --columns id,expected", "0,2.0;1,;2,");
    solve("grid,distance\nS.T,about 2\n", "").fails(3, "in:2:5: the distance is \"about 2\"");
    solve(r#"{"grid":["ST"],"distance":"one"}"#, "").fails(3, "in:1:27: the distance is \"one\"");
}

#[test]
fn tables_in_csv() {
    let own = "grid,source,target,distance,name\n..#/#..,\"[0,0]\",\"[1,2]\",3,\"a,\nb\"\nS.T,\"[-1,-1]\",,2,c";
    assert_rows(own, "--check", "3;2");
    assert_rows("Export\nName;Maze\r\n'=x;S.T\r\n;\r\n", "--columns name,distance", "'=x,2");
    assert_rows("source,question,answer,rating\nx,S ## #  G,So##o# oG,1\n", "--check", "4");
    assert_rows("grid,name\nST,5\" wide\nS.T,b\nS..T,6\" wide\n", "", "1;2;3");
    assert_rows("grid,name\nS.T\n", "", "2");
    solve("grid,goal\nS.T\n", "").fails(3, "in:2:1: this row has 1 fields");
}

#[test]
fn lines_of_tokens() {
    let line = "<ADJLIST_START> (0,0) <--> (0,1) ; (1,1) <--> (0,1) ; <ADJLIST_END> <ORIGIN_START> (0,0) <ORIGIN_END> \
                <TARGET_START> (1,1) <TARGET_END> <PATH_START> (0,0) (0,1) (1,1) <PATH_END>";
    assert_rows(line, "--check --columns rows,directions", "5,RRDD");
    let linked_last = line.replace("(0,0) <--> (0,1) ;", "( 0 , 0 ) (0,1) <--> ; <XX> (0,0) (1,0) ;");
    assert_rows(linked_last + "\n" + &line.replace("(1,1) <-->", "(1,1) <XX>"), "", "4;-1");
    solve(line.replace("(1,1) <--> (0,1)", "(1,1) <--> (0,0)"), "").fails(3, "side by side");
    solve(&line[..50], "").fails(3, "cut off");
}

#[test]
fn nothing_in_a_record_is_guessed() {
    let marked = r#"{"maze":[["S",0,"E"],[1,1,1]]}"#;
    solve(marked, "").fails(3, "--open 0 or --open 1");
    assert_rows(marked, "--open 0", "2");
    assert_rows(marked, "--open 1", "4");
    solve(r#"{"grid":[[1,1,1]],"start":[0,0],"target":[0,2],"end":[0,1]}"#, "").fails(3, "a second key for the target");
    assert_rows(r#"{"Grid":[[1,1,1]],"Start":{"X":0,"Y":0},"End":{"Row":0,"Col":2}}"#, "", "2");
}
