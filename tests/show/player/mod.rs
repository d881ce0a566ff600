//! The HTML player, used with a keyboard, a mouse and fingers in a real browser.

mod controls;
mod phone;
mod pointing;
mod replay;
mod support;

use crate::browser::Browser;
use crate::common::command::Folder;

const PATH_COLOUR: &str = "216,67,10";
const QUEUE_COLOUR: &str = "255,197,49";
const TARGET_COLOUR: &str = "143,20,56";

/// One test, since a browser takes longer to start than these take to run.
#[test]
fn the_player_replays_the_search() {
    let Some(mut browser) = Browser::start() else { return };
    let checks = [
        replay::steps_seeks_and_plays,
        replay::ends_on_the_distance_that_solve_gives,
        replay::has_the_queue_of_a_plain_search,
        replay::says_what_the_last_level_did,
        replay::says_why_there_is_no_path,
        replay::keeps_names_as_text,
        controls::keeps_a_chosen_speed,
        controls::takes_keys_while_a_slider_has_the_focus,
        controls::leaves_the_wheel_to_the_page_when_it_cannot_zoom,
        pointing::marks_the_cell_under_the_mouse_through_a_zoom,
        pointing::scales_a_huge_maze,
        phone::zooms_with_a_pinch,
        phone::zooms_in_where_the_user_has_panned,
        phone::has_the_sentence_and_the_queue_on_the_screen,
        phone::follows_dark_mode,
        support::names_a_feature_that_the_browser_lacks,
        support::says_why_it_could_not_start,
    ];
    for check in checks {
        browser.resize(1200, 800);
        check(&mut browser);
    }
    let requests = browser.requests();
    assert!(requests.iter().any(|url| url.ends_with("/page.html")));
    assert!(requests.iter().all(|url| url.ends_with("/page.html") || url.starts_with("data:")), "{requests:?}");
}

/// A square with no walls, from the top left to the bottom right.
fn open_floor(side: usize) -> String {
    let rest = ".".repeat(side - 1);
    format!("S{rest}\n{}{rest}T\n", format!(".{rest}\n").repeat(side - 2))
}

/// Opens the player for `maze`, and returns the distance that `solve` gives it.
fn open(browser: &mut Browser, maze: &str, options: &str) -> String {
    let folder = Folder::with(&[("maze", &maze)]);
    folder.run(&format!("show maze -o page.html {options}")).ok();
    browser.open(&folder.path("page.html"));
    folder.run(&format!("solve maze --columns distance {options}")).ok().lines().nth(1).unwrap().into()
}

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
