//! What the player shows and says at each step.

use std::collections::VecDeque;

use fastrand::Rng;
use mazemill::{Direction, Maze, Moves};
use serde_json::json;

use super::{PATH_COLOUR, QUEUE_COLOUR, open, shows};
use crate::browser::Browser;
use crate::common::mazes::{self, Kind};
use crate::common::oracle;
use crate::{SHUT, SMALL};

const QUEUE_SHOWN: usize = 5;

fn queue(browser: &mut Browser) -> serde_json::Value {
    browser.eval("[...document.querySelectorAll('#queue li:not(.note)')].map((item) => item.textContent.slice(1, -1))")
}

pub fn steps_seeks_and_plays(browser: &mut Browser) {
    let distance = open(browser, SMALL, "");
    assert_eq!((browser.text("step-label"), queue(browser)), ("0 / 8".into(), json!(["0,0"])));

    browser.press("ArrowRight");
    browser.click("forward");
    assert_eq!(
        browser.text("story"),
        "Take the 2 cells at distance 1 from the queue. 2 new cells join it, at distance 2."
    );
    assert_eq!((browser.text("reached"), queue(browser)), ("5".into(), json!(["2,0", "0,2"])));
    assert!(shows(browser, QUEUE_COLOUR) && !shows(browser, PATH_COLOUR));
    browser.click("back");
    assert_eq!(queue(browser), json!(["1,0", "0,1"]));

    browser.press("c");
    browser.press("ArrowRight");
    let story = "Take (1,0), at distance 1, from the queue. Its new neighbour (2,0) joins the back, at distance 2.";
    assert_eq!(browser.text("story"), story);
    browser.click("by-level");

    browser.click("step");
    assert_eq!((browser.text("step-label"), browser.text("distance")), ("4 / 8".into(), "?".into()));
    browser.click("board");
    assert!(["(1,2): distance 3", "(2,2): distance 4, in the queue"].contains(&&*browser.text("probe")));
    for (key, step) in [("PageDown", "5 / 8"), ("ArrowLeft", "4 / 8"), ("End", "8 / 8"), ("Home", "0 / 8")] {
        browser.press(key);
        assert_eq!(browser.text("step-label"), step);
    }

    browser.press("ArrowDown");
    assert_eq!(browser.text("speed-label"), "1/s");
    browser.click("play");
    assert_eq!(browser.text("play"), "Pause");
    browser.press(" ");
    assert_eq!((browser.text("play"), browser.text("distance")), ("Play".into(), "?".into()));
    play_to_the_end(browser);
    assert_eq!((browser.text("distance"), distance), ("7".into(), "7".into()));
    assert!(shows(browser, PATH_COLOUR));
}

fn play_to_the_end(browser: &mut Browser) {
    browser.click("speed");
    browser.press(" ");
    browser.wait_for("document.getElementById('distance').textContent !== '?'");
    assert_eq!(browser.text("play"), "Play");
}

pub fn ends_on_the_distance_that_solve_gives(browser: &mut Browser) {
    let maze = mazes::text_of(&[mazes::marked(Kind::Noise(20), 512, 512, &mut Rng::with_seed(1))]);
    for moves in ["4", "8", "octile"] {
        let distance = open(browser, &maze, &format!("--moves {moves}"));
        assert_ne!(distance, "-1");
        browser.press("End");
        (0..2).for_each(|_| browser.press("PageUp"));
        play_to_the_end(browser);
        assert_eq!(browser.text("distance"), distance);
        assert!(shows(browser, PATH_COLOUR));
    }
}

pub fn has_the_queue_of_a_plain_search(browser: &mut Browser) {
    let text = "..#...\n.S..#.\n#.#...\n...#.T\n";
    let maze: Maze = text.parse().unwrap();
    for (moves, options) in [(Moves::Four, ""), (Moves::Eight(mazemill::Corners::Cut), "--moves 8")] {
        open(browser, text, options);
        browser.click("by-cell");
        let (mut waiting, mut seen) = (VecDeque::from([maze.source]), vec![maze.source]);
        while let Some(cell) = waiting.pop_front().filter(|&cell| cell != maze.targets[0]) {
            for step in Direction::ALL {
                if oracle::is_legal(&maze.grid, moves, cell, step) && !seen.contains(&cell.step(step)) {
                    seen.push(cell.step(step));
                    waiting.push_back(cell.step(step));
                }
            }
            browser.press("ArrowRight");
            assert_eq!(
                queue(browser),
                json!(waiting.iter().take(QUEUE_SHOWN).map(ToString::to_string).collect::<Vec<_>>())
            );
        }
        assert_eq!(browser.text("distance"), "?");
        browser.press("ArrowRight");
        assert_ne!(browser.text("distance"), "?");
    }
}

pub fn says_what_the_last_level_did(browser: &mut Browser) {
    open(browser, ".T\nS.\n..\n..\n", "--prefer DULRQEZC");
    browser.press("End");
    assert_eq!(
        browser.text("story"),
        "Take 2 cells at distance 2 from the queue. 1 new cell joins it, at distance 3. \
        Then the target leaves, at distance 2, and the search ends. A shortest path has 2 steps."
    );
    browser.press("c");
    assert_eq!(
        browser.text("story"),
        "The target leaves the queue, at distance 2, and the search ends. A shortest path has 2 steps."
    );
}

pub fn says_why_there_is_no_path(browser: &mut Browser) {
    let endings = [
        (
            "",
            "Take the cell at distance 2 from the queue. No new cell joins. \
            The queue is empty, after 4 cells. The distance is -1: no path reaches the target.",
        ),
        ("--source 0,2", "The search cannot start. The distance is -1: the source is a wall."),
    ];
    for (options, story) in endings {
        let distance = open(browser, SHUT, options);
        browser.click("last");
        assert_eq!((browser.text("story"), browser.text("distance")), (story.into(), distance));
        assert!(!shows(browser, PATH_COLOUR));
    }
}

pub fn keeps_names_as_text(browser: &mut Browser) {
    let name = "</script><!-- <b>a & \"b\"</b> {search} /* script */";
    open(browser, &json!({"name": name, "grid": [[1, 1]], "source": [0, 0], "target": [0, 1]}).to_string(), "");
    assert_eq!(browser.text("title"), name);
    assert_eq!(browser.eval("document.querySelector('b')"), json!(null));
}
