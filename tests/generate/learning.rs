//! Prompts, pictures and traces, and reading every layout back.

use std::collections::HashMap;
use std::fs;

use mazemill::{Maze, Point};
use serde_json::{Value, json};

use crate::common::command::Folder;

const MAZES: &str = "S.#\n#.T\n\nS#T\n";

fn records(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_prompt_has_its_answer_in_each_form() {
    let folder = Folder::with(&[("m.txt", &MAZES)]);
    for (words, answer, rules) in [
        ("", "right down right", "moves=4 answer=words"),
        ("--answer letters", "RDR", "moves=4 answer=letters"),
        ("--answer cells", "(0,0) (0,1) (1,1) (1,2)", "moves=4 answer=cells"),
        ("--moves 8", "right down-right", "moves=8 corners=cut answer=words"),
        ("--moves octile --corners cut --answer distance", "2.414214", "moves=octile corners=cut answer=distance"),
    ] {
        let rows = records(&folder.run(&format!("convert m.txt --layout prompts {words}")).ok());
        assert_eq!(["answer", "rules", "maze"].map(|name| &rows[0][name]), [answer, rules, "S.#\n#.T"]);
        assert_eq!([&rows[1]["answer"], &rows[1]["distance"]], [&json!("infeasible"), &json!(-1)]);
        assert!(rows[0]["prompt"][0]["content"].as_str().unwrap().contains("\n\nS.#\n#.T\n\n"));
    }
}

#[test]
fn a_template_and_a_legend_shape_the_prompt_and_are_in_the_manifest() {
    let template = "It's {rows}x{cols}\t\"{source}\" \\boxed{} {{target}}\n{maze}\n";
    let folder = Folder::with(&[("m.txt", &MAZES), ("t.txt", &template)]);
    for (legend, maze) in [("AB_█", "A_█\n█_B"), ("GO,END,O,X", "GO O X\nX O END")] {
        let rows =
            records(&folder.run(&format!("convert m.txt --layout prompts --template t.txt --legend {legend}")).ok());
        let content = format!("It's 2x3\t\"(0,0)\" \\boxed{{}} {{(1,2)}}\n{maze}");
        assert_eq!(rows[0]["prompt"], json!([{"role": "user", "content": content}]));
    }
    folder
        .run("generate --size 5 --count 9 --layout verl --template t.txt --legend *#OX --answer cells -o p.jsonl")
        .ok();
    fs::remove_file(folder.path("t.txt")).unwrap();
    folder.run("generate --manifest p.jsonl.manifest.json -o again.jsonl").ok();
    assert_eq!(folder.read("again.jsonl"), folder.read("p.jsonl"));
    folder.run("generate --layout prompts --template m.txt").fails(2, "needs {maze} in its --template");
    folder.run("generate --layout prompts --pixels 2").fails(2, "--pixels is for --layout images");
    folder.run("generate --legend ST.#").fails(2, "--legend is for --layout prompts");
}

#[test]
fn verl_numbers_the_mazes_of_each_split() {
    let folder = Folder::with(&[]);
    folder.run("generate --size 63 --seed 1 --split train=100,val=50 --layout verl -o v.jsonl").ok();
    let rows = records(&folder.read("v-val.jsonl"));
    for (index, row) in rows.iter().enumerate() {
        assert_eq!(
            row["extra_info"],
            json!({"split": "val", "index": index, "maze": row["maze"], "rules": row["rules"]})
        );
        assert_eq!(row["reward_model"], json!({"style": "rule", "ground_truth": row["answer"]}));
    }
    assert_eq!((rows.len(), &rows[0]["data_source"]), (50, &json!("mazemill")));
}

/// Follows a trace, and checks that each event is the one that A* must have next.
fn replay(row: &Value) {
    let maze: Maze = row["maze"].as_str().unwrap().parse().unwrap();
    let (goal, spell) = (maze.targets[0], |word: &str, at: Point| format!("{word} {} {}", at.col, at.row));
    let walls = maze.grid.points().filter(|&at| !maze.grid.is_open(at)).map(|at| spell("wall", at));
    let prompt = Vec::from_iter([spell("start", maze.source), spell("goal", goal)].into_iter().chain(walls));
    assert_eq!(row["prompt"], prompt.join(" "));

    let bound = |at: Point| at.row.abs_diff(goal.row) + at.col.abs_diff(goal.col);
    let tokens = Vec::from_iter(row["trace"].as_str().unwrap().split(' '));
    let mut events = tokens.chunks(5).map(|event| event.join(" "));
    let mut expect =
        |word, at, steps| assert_eq!(events.next(), Some(format!("{} c{steps} c{}", spell(word, at), bound(at))));
    let (mut open, mut paths) = (vec![maze.source], HashMap::from([(maze.source, vec![maze.source])]));
    let mut plan = Vec::new();
    expect("create", maze.source, 0);
    while let Some(&at) =
        open.iter().min_by_key(|&&at| (paths[&at].len() as u32 + bound(at), at.col + 100_000 * at.row))
    {
        let path = paths[&at].clone();
        open.retain(|&other| other != at);
        expect("close", at, path.len() - 1);
        if at == goal {
            plan = path;
            break;
        }
        for (down, right) in [(1, 0), (-1, 0), (0, -1), (0, 1)] {
            let child = Point::new(at.row.wrapping_add_signed(down), at.col.wrapping_add_signed(right));
            if maze.grid.is_open(child) && paths.get(&child).is_none_or(|known| known.len() > path.len() + 1) {
                expect("create", child, path.len());
                paths.insert(child, [&path[..], &[child]].concat());
                open.push(child);
            }
        }
    }
    assert_eq!((events.next(), &row["distance"]), (None, &json!(plan.len() as i64 - 1)));
    assert_eq!(row["plan"], Vec::from_iter(plan.iter().map(|&at| spell("plan", at))).join(" "));
}

#[test]
fn a_trace_is_that_of_a_star() {
    let words =
        "generate --kind noise --walls 0.2-0.4 --size 12 --unsolvable 0.2 --count 60 --seed 1 --layout searchformer";
    let rows = records(&Folder::with(&[]).run(words).ok());
    assert_eq!(rows.iter().map(replay).count(), 60);
}

#[test]
fn a_picture_shows_the_path_only_if_asked() {
    let folder = Folder::with(&[("m.txt", &MAZES)]);
    let pixels = |name: &str| {
        let mut reader =
            png::Decoder::new(std::io::Cursor::new(fs::read(folder.path(name)).unwrap())).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        let colours = [[0, 255, 0], [255, 0, 0], [255; 3], [0; 3], [0, 0, 255]];
        let letter = |pixel| colours.iter().zip("GRWKB".chars()).find(|(known, _)| *known == pixel).unwrap().1;
        String::from_iter(pixels.as_chunks().0.iter().map(letter))
    };
    folder.run("convert m.txt --layout images -o out").ok();
    assert_eq!([pixels("out/000000.png"), pixels("out/000001.png")], ["GWKKWR", "GKR"]);
    let header = "file_name,grid,source_row,source_col,target_row,target_col,distance,directions";
    assert_eq!(
        folder.read("out/metadata.csv"),
        format!("{header}\n000000.png,..#/#..,0,0,1,2,3,RDR\n000001.png,.#.,0,0,0,2,-1,\n")
    );
    folder.run("convert m.txt --layout images --pixels 2 --solution --colours red,#00FF00 -o out").ok();
    assert_eq!(pixels("out/000000.png"), "RRBBKK".repeat(2) + &"KKBBGG".repeat(2));
    folder.run("generate --count 100 -o x.png").fails(2, "--layout images");
}

#[test]
fn a_folder_of_pictures_is_replaced_whole_or_not_at_all() {
    let folder = Folder::with(&[]);
    let count = || fs::read_dir(folder.path("out")).unwrap().count();
    folder.run("generate --size 7 --count 9 --layout images -o out").ok();
    folder.run("generate --size 7 --count 4 --layout images -o out/").ok();
    folder.run("generate --size 3000 --kind noise --walls 1 --layout images -o out").fails(1, "cannot make");
    folder.run("generate --size 7 --split a=2,b=2 --layout images -o out").fails(1, "another run left");
    folder.run("convert out/000000.png --layout images -o out").fails(1, "holds an input");
    assert_eq!((count(), folder.names()), (5, vec!["out".to_owned(), "out.manifest.json".into()]));
    fs::write(folder.path("out/notes.txt"), "mine").unwrap();
    folder.run("generate --size 7 --layout images -o out").fails(1, "notes.txt");
    assert_eq!(count(), 6);
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_no_pictures_behind() {
    use std::os::unix::process::ExitStatusExt;

    let folder = Folder::with(&[]);
    let mut run = folder.command("generate --count 1000000 --seed 1 --layout images -o out").spawn().unwrap();
    while folder.names().is_empty() && run.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    std::process::Command::new("kill").arg(run.id().to_string()).status().unwrap();
    assert_eq!((run.wait().unwrap().signal(), folder.names()), (Some(15), vec![]));
}

#[test]
fn every_layout_is_read_back() {
    let (folder, mazes) = (Folder::with(&[]), "--size 9 --seed 1 --split train=8,test=4");
    folder.run(&format!("generate {mazes} -o m.txt")).ok();
    for (layout, output, test) in [
        ("prompts --legend A,B,C,D", "p.jsonl", "p-test.jsonl"),
        ("verl", "v.parquet", "v-test.parquet"),
        ("verl", "v.jsonl", "v-test.jsonl"),
        ("searchformer", "s.jsonl", "s-test.jsonl"),
        ("images --pixels 3 --solution", "i", "i/test"),
        ("hrm", "h", "h/test"),
        ("easy-to-hard", "e", "e/maze_data_test_7"),
    ] {
        folder.run(&format!("generate {mazes} --layout {layout} -o {output}")).ok();
        assert_eq!(folder.run(&format!("convert {test}")).ok(), folder.read("m-test.txt"), "{layout}");
    }
    folder.run(&format!("generate {mazes} --layout neural-astar -o n.npz")).ok();
    let both = folder.read("m-train.txt") + &folder.read("m-test.txt");
    assert_eq!(folder.run("convert n.npz").ok(), both.replace('S', "."));
    let distances = |words: &str| folder.run(&format!("solve n.npz --source 1,1 --columns distance {words}")).ok();
    let shards = [1, 2, 3, 4].map(|part| distances(&format!("--shard {part}/4")).replace("distance\n", ""));
    assert_eq!(format!("distance\n{}", shards.concat()), distances(""));
}
