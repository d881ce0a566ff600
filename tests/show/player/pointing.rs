//! What the player says of the cell under the mouse.

use super::{PATH_COLOUR, open, open_floor, shows};
use crate::browser::Browser;
use crate::corner_maze;

pub fn marks_the_cell_under_the_mouse_through_a_zoom(browser: &mut Browser) {
    open(browser, &open_floor(31), "");
    browser.press("End");
    let spot = browser.middle("board");
    browser.point(spot);
    assert_eq!(browser.text("probe"), "(15,15): distance 30");
    for key in ["+", "0"] {
        let before = browser.text("probe");
        browser.press(key);
        let after = browser.text("probe");
        assert_ne!(after, before);
        // Pointing afresh names the same cell.
        browser.point([1.0, 1.0]);
        browser.point(spot);
        assert_eq!(browser.text("probe"), after);
        let ([x, y], side) = (browser.middle("mark"), browser.bounds("mark")[2]);
        assert!((x - spot[0]).abs().max((y - spot[1]).abs()) < side * 0.6);
    }
    browser.point([1.0, 1.0]);
    assert_eq!(browser.text("probe"), "Point at a cell for its distance.");
    assert_eq!(browser.bounds("mark"), [0.0; 4]);
}

pub fn scales_a_huge_maze(browser: &mut Browser) {
    let distance = open(browser, &corner_maze(1501), "");
    assert!(browser.text("question").contains("a block is 2x2 cells"));
    let [left, top, width, height] = browser.bounds("board");
    let close_in = |browser: &mut Browser| "0++++++++".chars().for_each(|key| browser.press(&key.to_string()));

    // The corridor shares its blocks with the wall beside it, which makes them dark. Only their numbers are white.
    (0..4).for_each(|_| browser.press("PageDown"));
    close_in(browser);
    assert!(shows(browser, "255,255,255"));
    browser.point([left + 40.0, top + height / 2.0]);
    assert_eq!(browser.text("probe"), "(1206,0) to (1207,1): least distance 1206, partly wall");

    browser.press("End");
    assert_eq!(browser.text("distance"), distance);
    close_in(browser);
    assert!(shows(browser, PATH_COLOUR));
    // The edge of the maze cuts the last row of blocks short.
    browser.point([left + width - 160.0, top + height - 40.0]);
    assert_eq!(browser.text("probe"), "(1500,1498) to (1500,1499): least distance 2998");
}
