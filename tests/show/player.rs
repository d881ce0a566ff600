//! The HTML player, used with a keyboard and a mouse in a real browser.

use std::collections::VecDeque;

use fastrand::Rng;
use mazemill::{Direction, Maze, Moves};
use serde_json::json;

use crate::browser::Browser;
use crate::common::command::Folder;
use crate::common::mazes::{self, Kind};
use crate::common::oracle;
use crate::{SHUT, SMALL, corner_maze};

const QUEUE_SHOWN: usize = 5;
const PATH_COLOUR: &str = "216,67,10";
const QUEUE_COLOUR: &str = "255,197,49";

/// One test, since a browser takes longer to start than these take to run.
#[test]
fn the_player_replays_the_search() {
    let Some(mut browser) = Browser::start() else { return };
    steps_seeks_and_plays(&mut browser);
    ends_on_the_distance_that_solve_gives(&mut browser);
    has_the_queue_of_a_plain_search(&mut browser);
    says_why_there_is_no_path(&mut browser);
    scales_a_huge_maze(&mut browser);
    keeps_names_as_text(&mut browser);
    fits_a_phone_in_the_dark(&mut browser);
    let requests = browser.requests();
    assert!(requests.iter().any(|url| url.ends_with("/page.html")));
    assert!(requests.iter().all(|url| url.ends_with("/page.html") || url.starts_with("data:")), "{requests:?}");
}

/// Opens the player for `maze`, and returns the distance that `solve` gives it.
fn open(browser: &mut Browser, maze: &str, options: &str) -> String {
    let folder = Folder::with(&[("maze", &maze)]);
    folder.run(&format!("show maze -o page.html {options}")).ok();
    browser.open(&folder.path("page.html"));
    folder.run(&format!("solve maze --columns distance {options}")).ok().lines().nth(1).unwrap().into()
}

/// Whether any pixel of the board has this red, green and blue.
/// A script that tells whether the board has a pixel of this colour.
fn has_pixel(colour: &str) -> String {
    format!(
        "(() => {{ const board = document.getElementById('board'), wanted = new Uint8Array([{colour}, 255]);
            const pixels = board.getContext('2d').getImageData(0, 0, board.width, board.height).data;
            return new Uint32Array(pixels.buffer).includes(new Uint32Array(wanted.buffer)[0]) }})()"
    )
}

fn shows(browser: &mut Browser, colour: &str) -> bool {
    browser.eval(&has_pixel(colour)) == true
}

fn queue(browser: &mut Browser) -> serde_json::Value {
    browser.eval("[...document.querySelectorAll('#queue li:not(.note)')].map((item) => item.textContent.slice(1, -1))")
}

fn steps_seeks_and_plays(browser: &mut Browser) {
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

fn ends_on_the_distance_that_solve_gives(browser: &mut Browser) {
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

fn has_the_queue_of_a_plain_search(browser: &mut Browser) {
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

fn says_why_there_is_no_path(browser: &mut Browser) {
    let endings = [
        ("", "The queue is empty, after 4 cells. The distance is -1: no path reaches the target."),
        ("--source 0,2", "The search cannot start. The distance is -1: the source is a wall."),
    ];
    for (options, story) in endings {
        let distance = open(browser, SHUT, options);
        browser.click("last");
        assert_eq!((browser.text("story"), browser.text("distance")), (story.into(), distance));
        assert!(!shows(browser, PATH_COLOUR));
    }
}

fn scales_a_huge_maze(browser: &mut Browser) {
    let distance = open(browser, &corner_maze(1500), "");
    assert!(browser.text("question").contains("a block is 2x2 cells"));
    browser.press("End");
    assert_eq!(browser.text("distance"), distance);
    assert!(shows(browser, PATH_COLOUR));
}

fn keeps_names_as_text(browser: &mut Browser) {
    let name = "</script><!-- <b>a & \"b\"</b> {search} /* script */";
    open(browser, &json!({"name": name, "grid": [[1, 1]], "source": [0, 0], "target": [0, 1]}).to_string(), "");
    assert_eq!(browser.text("title"), name);
    assert_eq!(browser.eval("document.querySelector('b')"), json!(null));
}

fn fits_a_phone_in_the_dark(browser: &mut Browser) {
    const DARK_FLOOR: &str = "67,75,92";
    browser.resize(320, 640);
    open(browser, SMALL, "");
    assert_eq!(browser.eval("document.documentElement.scrollWidth <= innerWidth"), true);
    assert!(!shows(browser, DARK_FLOOR));
    browser
        .call("Emulation.setEmulatedMedia", json!({"features": [{"name": "prefers-color-scheme", "value": "dark"}]}));
    // The page may hear of the change some frames later.
    browser.wait_for(&has_pixel(DARK_FLOOR));
}
