//! The player on a small touch screen.

use serde_json::json;

use super::{TARGET_COLOUR, has_pixel, open, open_floor, shows};
use crate::SMALL;
use crate::browser::Browser;

pub fn zooms_with_a_pinch(browser: &mut Browser) {
    browser.hold_as_phone(390, 664);
    open(browser, &open_floor(11), "");
    let [x, y] = browser.middle("board");
    // Up and down, which one finger would take for a scroll.
    let pinch = |browser: &mut Browser, from: f64, to: f64| {
        browser.slide(&[-1.0, 1.0].map(|side| [[x, y + side * from], [x, y + side * to]]));
    };
    browser.tap([x, y]);
    pinch(browser, 30.0, 90.0);
    assert!(!shows(browser, TARGET_COLOUR));
    assert_eq!(browser.text("probe"), "(5,5): not reached");
    assert_eq!(browser.eval("[scrollY, visualViewport.scale]"), json!([0, 1]));
    let zoomed_side = browser.bounds("mark")[2];
    pinch(browser, 100.0, 25.0);
    assert!((zoomed_side / browser.bounds("mark")[2] - 3.0).abs() < 0.05);

    browser.slide(&[[[x, y + 50.0], [x, y - 50.0]]]);
    browser.wait_for("scrollY > 0");
}

pub fn zooms_in_where_the_user_has_panned(browser: &mut Browser) {
    browser.hold_as_phone(390, 664);
    open(browser, &open_floor(31), "");
    browser.press("End");
    browser.press("+");
    assert!(shows(browser, TARGET_COLOUR));
    let [x, y] = browser.middle("board");
    browser.slide(&[[[x, y], [x + 80.0, y + 80.0]]]);
    assert!(!shows(browser, TARGET_COLOUR));
    browser.press("+");
    assert!(!shows(browser, TARGET_COLOUR));

    // A tapped cell stays where it is.
    browser.tap([x - 100.0, y - 60.0]);
    let before = browser.middle("mark");
    browser.press("+");
    assert_eq!(browser.middle("mark").map(f64::round), before.map(f64::round));
}

pub fn has_the_sentence_and_the_queue_on_the_screen(browser: &mut Browser) {
    open(browser, &open_floor(31), "");
    browser.press("End");
    for (width, height) in [(390, 664), (320, 568), (667, 375), (844, 390)] {
        browser.hold_as_phone(width, height);
        browser.next_frame();
        for id in ["board", "play", "story", "queue"] {
            let [left, top, across, down] = browser.bounds(id);
            assert!(left + across <= width.into() && top + down <= height.into(), "{id} on {width}x{height}");
        }
        assert_eq!(browser.eval("document.documentElement.scrollWidth"), width);
    }
}

pub fn follows_dark_mode(browser: &mut Browser) {
    const DARK_FLOOR: &str = "67,75,92";
    browser.hold_as_phone(320, 568);
    open(browser, SMALL, "");
    assert!(!shows(browser, DARK_FLOOR));
    browser
        .call("Emulation.setEmulatedMedia", json!({"features": [{"name": "prefers-color-scheme", "value": "dark"}]}));
    // The page may hear of the change some frames later.
    browser.wait_for(&has_pixel(DARK_FLOOR));
}
