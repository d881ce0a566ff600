//! Robot maps and Esri grids.

use fastrand::Rng;
use mazemill::read::ReadOptions;

use super::common::command::{Folder, Run};
use super::{assert_rows, property, solve};

const ACROSS: &str = "--source 0,0 --target 0,2";
const YAML: &str =
    "image: map.pgm\nresolution: 0.05\norigin: [-1.0, 2.0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n";
const HEADER: &str = "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 30\nNODATA_value -9999\n";

/// Crosses a row of three pixels, of which the outer two are `free`. The run is from another folder than the map's.
fn cross(yaml: &str, free: u8, middle: u8, options: &str) -> Run {
    let folder = Folder::with(&[]);
    std::fs::create_dir(folder.path("maps")).unwrap();
    std::fs::write(folder.path("maps/map.yaml"), yaml).unwrap();
    std::fs::write(folder.path("maps/map.pgm"), format!("P2 3 1 255\n{free} {middle} {free}\n")).unwrap();
    folder.run(&format!("solve maps/map.yaml {ACROSS} --columns distance {options}"))
}

#[test]
fn a_robot_map_follows_its_mode_and_thresholds() {
    let (loose, negated) = (YAML.replace("0.196", "0.25"), YAML.replace("negate: 0", "negate: true"));
    let (scale, raw) = (format!("{YAML}mode: Scale"), format!("{YAML}mode: raw"));
    for (yaml, free, middle, options, distance) in [
        (YAML, 254, 205, "", "-1"),
        (YAML, 254, 206, "", "2"),
        (YAML, 254, 205, "--open 205", "2"),
        (&loose, 254, 192, "", "2"),
        (&loose, 254, 191, "", "-1"),
        (&negated, 0, 49, "", "2"),
        (&negated, 0, 50, "", "-1"),
        (&scale, 254, 90, "", "2"),
        (&scale, 254, 89, "", "-1"),
        (&scale, 254, 147, "--costs enter", "52"),
        (&raw, 0, 99, "--costs enter", "101"),
        (&raw, 0, 100, "", "-1"),
        (&raw, 0, 255, "", "-1"),
    ] {
        let run = cross(yaml, free, middle, options);
        assert_eq!(run.out, format!("distance\n{distance}\n"), "{middle} in {yaml}: {}", run.err);
    }
}

#[test]
fn yaml_may_be_written_in_any_style() {
    for yaml in [
        "---\n# saved\nfree_thresh: 0.196\nimage: \"./map.pgm\" # here\nnegate: no\noccupied_thresh: .65\n\
         origin:\n- 0\n- 0\n- 0\nresolution: 5e-2\nextra: {image: other.pgm}\n",
        r#"{"image": "map.pgm", "resolution": 1, "origin": [0, 0, 0], "negate": 0, "occupied_thresh": 1, "free_thresh": 0.2}"#,
        &format!("\u{feff}{}", YAML.replace('\n', "\r\n")),
    ] {
        assert_eq!(cross(yaml, 254, 254, "").out, "distance\n2\n", "{yaml}");
    }
}

#[test]
fn a_faulty_robot_map_names_its_fault() {
    for (from, to, words) in [
        ("map.pgm", "gone.pgm", "its image maps/gone.pgm"),
        ("map.pgm", "map.yaml", "not a PNG, PGM, BMP or JPEG"),
        ("map.pgm", ".", "not a file"),
        ("negate: 0\n", "", "needs the key negate"),
        (", 0]", "]", "origin of a robot map must be [x, y, yaw]"),
        ("0.05", "-1", "above 0"),
        ("negate", "mode: fuzzy\nnegate", "trinary, scale or raw"),
        ("0]", "0", "not valid YAML"),
    ] {
        cross(&YAML.replace(from, to), 254, 254, "").fails(1, words);
    }
}

#[test]
fn an_esri_grid_has_walls_where_it_has_no_data() {
    let (costs, plain) = (format!("{ACROSS} --costs enter"), format!("{HEADER}1 -9999 1\n1 1 1\n"));
    assert_rows(&plain, ACROSS, "4");
    assert_rows(&plain, &format!("{ACROSS} --open=-9999"), "2");
    assert_rows(format!("{HEADER}0 -9999 0\n0 0 0\n"), &format!("{ACROSS} --open 0"), "4");
    assert_rows(format!("{HEADER}1 -9999 3\n1 300 1\n"), &costs, "305");
    for (header, cells) in [
        (HEADER.to_uppercase().replace("CORNER", "CENTER").replace('\n', "\r\n"), " 1.0 -9999 3 1\r\n2 1\r\n"),
        (HEADER.replace("cellsize 30", "dx 30\ndy 20").replace("-9999", "nan"), "1.0 nan 3\n1 2 1"),
        (HEADER.replace("-9999", "-3.4028234663852886e+38"), "1 -3.402823e+38 3\n1 2 1"),
        (HEADER.replace("NODATA_value -9999\n", ""), "1,0 -9999 3\n1 2 1"),
        (HEADER.replace("-9999", "255"), "1.0 255 3\n1 2 1"),
    ] {
        assert_rows(header + cells, &costs, "7.000000");
    }
}

#[test]
fn a_faulty_esri_grid_names_its_place() {
    for (cells, options, words) in [
        ("1 1 1\n1 1", "", "in:8:4: the header says 2 rows of 3 cells, but there are fewer"),
        ("1 1 1\n1 1 1 1", "", "in:8:7: the header says 2 rows of 3 cells, but there are more"),
        ("1 1 1\n1 x 1", "", "in:8:3: \"x\" is not a number"),
        ("1 1 1\n1 7 1", "", "in:8:3: unknown cell value 7"),
        ("1 1 1\n1 -7 1", "--costs mean", "in:8:3: the cell 1,1 has the negative cost -7"),
    ] {
        solve(format!("{HEADER}{cells}"), &format!("{ACROSS} {options}")).fails(3, words);
    }
    solve("ncols 99999999999 nrows 99999999999 1", ACROSS).fails(1, "too large");
    solve("ncols 40000 nrows 40000 1", ACROSS).fails(3, "fewer");
}

#[test]
fn no_damage_to_a_header_causes_a_panic() {
    let rng = &mut Rng::with_seed(1);
    for file in [YAML.into(), format!("{HEADER}1 -9999 3\n1 2.5 1\n")].iter().cycle().take(1000) {
        let mut file = file.clone().into_bytes();
        for _ in 0..rng.usize(1..5) {
            let at = rng.usize(..file.len());
            file.splice(at..at + rng.usize(0..2), rng.choice(b"-.e09 \n[]{}:,&*!|>\"'\xff").copied());
        }
        let options = with!(ReadOptions::default(), costs = "mean".parse().ok(), units = "map".parse().unwrap());
        assert!(property::outcomes(&file, &options).into_iter().flatten().count() <= 1);
    }
}

/// A map of 3 by 4 cells of 5 cm, whose lower left corner is at -1,2, and some files beside it.
fn floor_plan(files: &[(&str, &dyn AsRef<[u8]>)]) -> Folder {
    let map: [(&str, &dyn AsRef<[u8]>); 2] =
        [("map.yaml", &YAML), ("map.pgm", &"P2 4 3 1\n1 1 1 1\n1 0 1 1\n1 0 1 1\n")];
    Folder::with(&[&map, files].concat())
}

#[test]
fn ends_and_lengths_may_be_in_the_maps_units() {
    let folder = floor_plan(&[("turned.yaml", &YAML.replace(", 0]", ", 1.5707963267948966]"))]);
    let solve = |options: &str| folder.run(&format!("solve map.yaml --units map {options}"));
    let path = "[[-0.975,2.075],[-0.975,2.125],[-0.925,2.125]]";
    let run = solve("--source -0.99,2.05 --target -0.95,2.149 --columns distance,path,source_row");
    assert_eq!(run.ok(), format!("distance,path,source_row\n0.100000,\"{path}\",1\n"));
    let on_wall = "--source -0.93,2.01 --target top-right";
    assert!(solve(&format!("{on_wall} --snap 0.049")).ok().ends_with("blocked\n"));
    assert!(solve(&format!("{on_wall} --snap 0.05")).ok().ends_with("0,-0.975,2.025,-0.825,2.125,0.250000,found\n"));
    assert!(solve("--source top-left --target top-right --clearance 0.05").ok().ends_with("unreachable\n"));
    assert!(solve("--source top-left --target top-right --clearance 0.049").ok().ends_with("0.150000,found\n"));
    solve("--source 0,0 --target top-left")
        .fails(3, "0,0 is outside the map, whose corners are at x,y -1,2 and -0.8,2.15");
    let turned =
        "solve turned.yaml --units map --source -1.01,2.16 --target bottom-right --columns distance,target_x,target_y";
    assert!(folder.run(turned).ok().ends_with("0.000000,-1.025,2.175\n"));

    folder.run("solve map.pgm --units map").fails(1, "--units map needs a frame");
    folder.run("solve map.yaml --source 0.5,1 --target 0,0").fails(2, "give --units map");
    folder.run("solve map.yaml --columns source_x").fails(2, "needs --units map");
}

#[test]
fn an_esri_grid_has_a_frame_and_its_costs_are_for_each_unit_of_length() {
    let (options, cells) = ("--units map --costs mean --source 100,230 --target 189.9,259", "1 -9999 3\n1 2 1\n");
    assert_rows(format!("{HEADER}{cells}"), options, "180.000000");
    let centred = HEADER.replace("corner 100", "center 115").replace("corner 200", "center 215");
    assert_rows(centred + cells, &format!("{options} --columns target_x,target_y"), "175,245");
    solve(HEADER.replace("cellsize 30", "dx 30\ndy 20") + cells, options).fails(1, "needs square cells");
}

#[test]
fn tables_of_ends_are_in_the_maps_units() {
    for queries in [
        "goal_y,goal_x,start_x,start_y\n2.01,-0.88,-0.99,2.01\n2.01,-0.88,7,2\n",
        "-0.99,2.01,-0.88,2.01\n7,2,-0.88,2.01\n",
        "{\"source\":[-0.99,2.01],\"target\":{\"y\":2.01,\"x\":-0.88}}\n{\"source\":[7,2],\"target\":[-0.88,2.01]}\n",
    ] {
        let run =
            floor_plan(&[("q", &queries)]).run("solve map.yaml --queries q --units map --columns distance,target_x");
        assert_eq!(run.fails(3, "the position 7,2 is outside the map").out, "distance,target_x\n0.300000,-0.875\n,\n");
    }
    let folder = floor_plan(&[("p", &"x,y\n-0.99,2.01\n-0.88,2.01\n"), ("cells", &"row,col\n0,0\n")]);
    let run = |words: &str| folder.run(&format!("{words} map.yaml --units map"));
    assert_eq!(run("matrix --points p").ok(), "id,0,1\n0,0.000000,0.300000\n1,0.300000,0.000000\n");
    assert_eq!(run("matrix --points p --scale 100").ok(), "id,0,1\n0,0,30\n1,30,0\n");
    assert!(run("matrix --points p --format jsonl").ok().contains("\"point\":[-0.975,2.025]"));
    let field = run("field --points p --within 0.1").ok();
    assert!(
        field.starts_with("row,col,x,y,field,nearest\n0,0,-0.975,2.125,0.100000,0\n0,1,-0.925,2.125,-1,-1\n"),
        "{field}"
    );
    assert!(
        run("field --points p --each --within 0.15")
            .ok()
            .contains("0,0,1,-0.925,2.125,0.150000\n0,0,2,-0.875,2.125,-1\n")
    );
    run("field --points p -o map.pgm --format csv").fails(1, "the output is also an input");
    run("matrix --points cells").fails(1, "name the columns x,y");
}

#[test]
fn show_and_verify_count_in_the_maps_units() {
    let paths =
        "id,sample,path\n0,0,\"[[-0.99,2.05],[-0.975,2.125],[-0.925,2.125]]\"\n0,1,\"[[-0.99,2.05],[-0.93,2.05]]\"\n";
    let named = r#"{"path":[{"y":2.05,"x":-0.99},{"x":-0.975,"y":2.125},{"x":-0.925,"y":2.125}]}"#;
    let queries = "-0.99,2.05,-0.95,2.149\n";
    let folder = floor_plan(&[("paths", &paths), ("named", &named), ("text", &"id,text\n0,UR\n"), ("q", &queries)]);
    let run =
        |words: &str| folder.run(&format!("{words} map.yaml --units map --source -0.99,2.05 --target -0.95,2.149"));
    for shown in [run("show").ok(), folder.run("show map.yaml --units map --queries q").ok()] {
        assert!(shown.contains("from -0.975,2.075 to -0.925,2.125") && shown.contains("distance 0.100000"), "{shown}");
    }
    assert_eq!(
        run("verify --predictions paths --columns optimal,length,distance,remaining").ok(),
        "optimal,length,distance,remaining\n1,0.100000,0.100000,0.000000\n0,-1,0.100000,0.100000\n"
    );
    assert_eq!(run("verify --predictions named --columns optimal").ok(), "optimal\n1\n");
    run("verify --predictions text").fails(2, "leave out --units map");
}
