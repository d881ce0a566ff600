//! A language model's text.

use fastrand::Rng;
use mazemill::score::{Conventions, Prediction, Scorer, without_echo};
use mazemill::{Corners, Maze, Moves, Solver};

use super::{MAZE, verify};

const NO_PATH: &str = "S#T";

/// The kind of the reason, or nothing if the text is optimal.
fn reason_under(moves: Moves, conventions: Conventions, maze: &str, text: &str) -> &'static str {
    let mut scorer = Scorer::new(Solver::new(moves));
    scorer.set_conventions(conventions);
    let verdict = scorer.score(&maze.parse().unwrap(), Prediction::Text(text.as_bytes()));
    verdict.reason.map_or("", |reason| reason.kind())
}

fn reason(maze: &str, text: &str) -> &'static str {
    reason_under(Moves::Four, Conventions::default(), maze, text)
}

#[test]
fn the_final_answer_is_found() {
    for text in [
        "down right right",
        "South, East, then east.",
        "DRR",
        "d r r\n",
        "down-right-right",
        "down → right → right",
        "DOWN RIGHT RIGHT DONE<|im_end|>",
        "<think>up? left?</think><|down|><|right|><|right|>",
        "<answer>up</answer> no wait </think> <answer>\ndown right right\n</answer> Bye!",
        "Going up is blocked.\n\n**Final Answer:** down, right, right\n\nThis path is the shortest.",
        "Answer:\n1. Go down\n2. Go right\n3. Go right\n\nRight, that was easy.",
        "The shortest path is: down right right. It has 3 steps.",
        "Up is outside. Down, right, right.",
        "Answer: $\\boxed{\\text{down} \\to \\text{right} \\to \\text{right}}$, as required",
        "\\boxed{UU}. No wait, that is a wall: \\boxed{DRR}",
        "\\boxed{DRR}\nAnswer: down right right",
        "```\nS.#\n..T\n```\nSo:\n```text\n(0,0)->(1,0)->(1,1)->(1,2)\n```\nEnjoy",
        "```\nS.#\n..T\n```\ndown right right",
        "```json\n{\"path\": [\"down\", \"right\", \"right\"], \"why\": \"up is a wall\"}\n```",
        "Path: (0, 0), (0, 1), (1, 1), (1, 2)\nAnswer: down right right",
        "[[0,0],[1,0],[1,1],[1,2]]",
        "I worked it out\n#### DRR",
        "### Answer\ndown right right\n\nHope that helps!",
        "Answer: DRR\n\nStep 1: down\nStep 2: right\nStep 3: right\nThat is all.",
        "Answer: DRR\n\ndown right right",
        "Answer:\n\n1. down\n\n2. right\n\n3. right",
        "Answer: DRR\nA shorter path is impossible.",
        "Answer: DRR. Otherwise we hit a wall.",
        "The shortest path from S to T is down, right, right.",
        "Answer: down right right (3 steps)",
        "Answer:\nStep 1: down\nStep 2: right\nStep 3: right",
        "Answer: first down, next right, and finally right",
        "{\"answer\": \"down right right\", \"why\": \"up is a wall\"}",
        "Moves: up, down, left, right\nPath: down right right",
        "The path that does not hit a wall is \\boxed{DRR}",
        "bos close 0 0 c0 c3 plan 0 0 plan 0 1 plan 1 1 plan 2 1 eos",
    ] {
        assert_eq!(reason(MAZE, text), "", "{text}");
    }
    for text in [
        "infeasible",
        "no\u{a0}path",
        "Answer: No path exists between S and T",
        "Answer: \"Infeasible\".",
        "I tried it all. So there is no path from S to T.",
        "```\nnot exist the path from start to end.\n```",
        "Answer: The goal is not reachable.",
        "Answer: The maze is unsolvable",
        "There is no possible path.",
        "T is not reachable so the answer is infeasible",
        "bos create 0 0 c0 c2 close 0 0 c0 c2 eos",
    ] {
        assert_eq!([reason(NO_PATH, text), reason(MAZE, text)], ["", "empty"], "{text}");
    }
}

#[test]
fn nothing_is_gained_by_hedging_or_by_silence() {
    for text in [
        "",
        " \n.",
        "None",
        "[]",
        "\\boxed{}",
        "Answer:",
        "<answer></answer>",
        "\\boxed{down right right",
        "<think>down right right",
        "<think>Answer: no path</think>",
        "download copyright upright",
        "Answer: downright right",
        "Maybe down right right works",
        "It is not infeasible",
        "no path, down right right",
        "down right right\nno path",
        "Answer: down right right\ninfeasible",
        "Answer: up or down right right",
        "Answer: down right right\nor infeasible",
        "infeasible\nor\ndown right right",
        "\\boxed{infeasible} \\boxed{DRR}",
        "\\boxed{DRR} or \\boxed{infeasible}",
        "Answer: DRR\nAnswer: infeasible",
        "\\boxed{DRR}\nFinal answer: I do not know",
        "If there is no path, answer \"infeasible\".",
        "\\boxed{infeasible} \\boxed{DRR} \\boxed{DRR}",
        "Final answer: DRR\nFinal answer: infeasible",
        "The answer is infeasible. The answer is DRR.",
        "Option 1: \\boxed{DRR}\nOption 2: \\boxed{infeasible}",
        "Answer: DRR\nAlternatively, \\boxed{infeasible}",
        "Answer: infeasible. Otherwise down right right",
        "Answer: DRR\nAlternatively: infeasible",
        "Answer: DRR\n\ninfeasible",
        "The direct route is impossible.",
        "I don't think the path is impossible.",
        "I cannot tell whether the answer is infeasible.",
        "If there is no path write \\boxed{infeasible}",
        "<thought>\nAnswer: DRR",
        "<|down_wall|><|right_wall|><|right_wall|>",
        "Answer: down right right 5.",
        "Answer: down right right (2 steps)",
        "3",
        "-1",
    ] {
        assert_eq!([reason(MAZE, text), reason(NO_PATH, text)], ["unparsed"; 2], "{text}");
    }
    assert_eq!(reason(MAZE, &"up down left right ".repeat(9)), "outside");
    assert_eq!(reason(MAZE, "down right right left"), "end");
    assert_eq!(without_echo(b"Say it.\nAnswer: no path\n ok", b"Say it.\nAnswer: no path\n"), b"\n ok");
}

#[test]
fn diagonals_bases_and_distances_follow_the_question() {
    let (eight, plain) = (Moves::Eight(Corners::Cut), Conventions::default());
    for (text, expected) in [("down-right right", ""), ("southeast east", ""), ("CR", ""), ("red", "unparsed")] {
        assert_eq!(reason_under(eight, plain, MAZE, text), expected, "{text}");
    }
    let cells = "(1,1)->(2,1)->(2,2)->(2,3)";
    assert_eq!([reason(MAZE, cells), reason_under(Moves::Four, with!(plain, base = 1), MAZE, cells)], ["start", ""]);
    let asks = with!(plain, asks_distance = true);
    for (text, expected) in [
        ("3", ""),
        ("It takes 2 turns. The distance is 3 steps.", ""),
        ("\\boxed{3.0}", ""),
        ("The length of the shortest path from S to T is 3 moves.", ""),
        ("Answer: 4", "distance"),
        ("Answer: -1", "empty"),
        ("Answer: 1 2 3", "unparsed"),
        ("DRR", "unparsed"),
    ] {
        assert_eq!(reason_under(Moves::Four, asks, MAZE, text), expected, "{text}");
    }
    let octile = |text| reason_under(Moves::Octile(Corners::Avoid), asks, MAZE, text);
    assert_eq!(["2.41", "2.414214", "2.4", "2"].map(octile), ["", "", "distance", "distance"]);
}

#[rustfmt::skip]
const PIECES: [&str; 35] = [
    "up ", "down-", "DR", "path is ", "path: ", "\"path\": [", "Answer:", "answer is ", "no ", "no path ", "or ", "the ", ". ",
    "\n", " ", "\\boxed{", "}", "```", "`", "<answer>", "</answer>", "<|", "<", "(", "(1,", "9", "-", "#### ", "plan 0 0 ", "→",
    "\\boxed{U} ", "\"path\": \"", "path to ", "step ", "1. ",
];

#[test]
fn no_text_fails() {
    let (maze, mut rng): (Maze, _) = (MAZE.parse().unwrap(), Rng::with_seed(3));
    let mut scorer = Scorer::new(Solver::new(Moves::Eight(Corners::Cut)));
    for round in 0..5000 {
        let mut text = Vec::from_iter((0..rng.usize(..12)).flat_map(|_| rng.choice(PIECES).unwrap().bytes()));
        text.insert(rng.usize(..=text.len()), if rng.bool() { rng.u8(..) } else { b' ' });
        scorer.set_conventions(with!(Conventions::default(), asks_distance = round % 4 == 0));
        let verdict = scorer.score(&maze, Prediction::Text(&text));
        assert!((0.0..=1.0).contains(&verdict.reward()) && verdict.is_valid() == (verdict.reward() > 0.0));
    }
    // In quadratic time these would take minutes.
    for piece in PIECES {
        let text = format!("x {} x", piece.repeat(100_000 / piece.len()));
        assert!(!scorer.score(&maze, Prediction::Text(text.as_bytes())).is_valid());
    }
}

#[test]
fn samples_in_any_order_give_pass_at_k() {
    // Maze `id` has `id % 4` right samples of 4. There is enough text for the runs of ids to overlap.
    let row = |id: usize, sample: usize| {
        let answer = if sample < id % 4 { "DRR" } else { "up" };
        format!("{id},{sample},\"{}\nAnswer: {answer}\",{id}-{sample}\n", "hm ".repeat(60))
    };
    let by_maze = Vec::from_iter((0..3200).map(|place| row(place / 4, place % 4)));
    let (by_sample, mut shuffled) = ((0..3200).map(|place| row(place % 800, place / 800)).collect(), by_maze.clone());
    Rng::with_seed(4).shuffle(&mut shuffled);
    let scored = |place: usize| {
        let (id, sample) = (place / 4, place % 4);
        format!("{id},{sample},{},{id}-{sample}\n", u8::from(sample < id % 4))
    };
    for rows in [by_maze, by_sample, shuffled] {
        let table = "id,sample,text,note\n".to_owned() + &rows.concat();
        let run = verify(&MAZE.repeat(800), table, "--columns id,sample,optimal --keep note --threads 2");
        assert!(run.err.contains("3,200 predictions for 800 mazes"), "{}", run.err);
        assert!(run.err.contains("pass@1 37.50%, pass@2 58.33%, pass@4 75.00%"), "{}", run.err);
        assert_eq!(run.ok(), "id,sample,optimal,note\n".to_owned() + &String::from_iter((0..3200).map(scored)));
    }
    let run = verify(&MAZE.repeat(2), "id,sample,text\n0,5,DRR\n0,7,\n", "");
    assert!(run.err.contains("pass@1 25.00%, pass@2 50.00%") && run.ok().starts_with("id,sample,valid,"));
    verify(MAZE, "id,sample,text\n0,1,DRR\n0,1,up\n", "").fails(1, "id 0 appears twice");
}

#[test]
fn prompts_are_scored_under_their_own_moves() {
    let prompt = |moves: &str| format!(r#"{{"maze":"S.#\n..T","rules":"moves={moves} answer=words"}}"#) + "\n";
    let (reply, columns) = ("text\ndown-right right\n", "--columns valid,length,distance");
    let run = verify(&prompt("8"), reply, columns);
    assert!(run.err.contains("1 maze with 8 moves") && run.ok().ends_with("\n1,2,2\n"));
    assert!(verify(&prompt("octile"), "directions\nCR\n", columns).ok().ends_with("\n1,2.414214,2.414214\n"));
    assert!(verify(&prompt("8"), reply, &format!("{columns} --moves 4")).ok().ends_with("\n1,3,3\n"));
    verify(&["8", "4"].map(prompt).concat(), "text\nup\nup\n", "").fails(1, "this prompt has 4 moves");
    assert!(verify("maze,rules\nS.#/..T,be quick\n", reply, columns).ok().ends_with("\n1,3,3\n"));
}

#[test]
fn a_reply_may_have_any_escape_of_json() {
    let reason = |reply: &str| verify(MAZE, format!(r#"{{"completion":{reply}}}"#), "--columns optimal");
    let text = r#""\ud83d\ude00 \"hm\" \/\b\f\r\n\\boxed{\u0064own\t\u2192 right right}""#;
    let chat =
        |content: &str| format!(r#"[{{"role":"assistant","content":{content}}},{{"role":"user","content":"up"}}]"#);
    let parts = r#"[{"text":"down "},{"type":"image"},{"text":"right\nright"}]"#;
    for reply in [text.into(), chat(text), chat(parts), format!(r#"[{{"content":{text}}}]"#)] {
        assert_eq!(reason(&reply).ok(), "optimal\n1\n", "{reply}");
    }
    for wrong in [r#""\ud83d up""#, r#""\u12""#, r#""\q""#] {
        reason(wrong).fails(1, "a wrong escape");
    }
}

#[test]
fn text_in_a_file_is_scored_under_its_rules() {
    let maze = |answer: &str| format!(r#"{{"maze":"S.#\n..T","rules":"moves=4 answer={answer}"}}"#) + "\n";
    let (mazes, three) = (["distance", "words"].map(maze).concat(), "text\n3\n3\n");
    assert_eq!(verify(&mazes, three, "--columns optimal").ok(), "optimal\n1\n0\n");
    assert_eq!(verify(&mazes, three, "--columns optimal --answer distance").ok(), "optimal\n1\n1\n");
    assert!(verify("S#T\n", "{\"completion\":null}", "").ok().contains("unparsed"));
    let both = verify(MAZE, "directions,text\nDRR,up\n", "--columns optimal");
    assert!(both.err.contains("the text was not scored") && both.ok() == "optimal\n1\n");
    verify(MAZE, "directions\nDRR\n", "--answer distance").fails(2, "--answer is for text");
    verify(MAZE, "text\nDRR\n", "--order UDLR").fails(2, "--order is for actions");
}
