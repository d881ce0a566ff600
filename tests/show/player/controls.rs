//! The speed, the keys and the wheel.

use super::{TARGET_COLOUR, open, open_floor, shows};
use crate::browser::Browser;

pub fn keeps_a_chosen_speed(browser: &mut Browser) {
    open(browser, &open_floor(30), "");
    // Until one is chosen, the speed suits the number of steps.
    assert_eq!(browser.text("speed-label"), "4/s");
    browser.press("c");
    assert_eq!(browser.text("speed-label"), "64/s");
    browser.press("ArrowDown");
    for button in ["by-level", "by-level", "by-cell"] {
        browser.click(button);
        assert_eq!(browser.text("speed-label"), "32/s");
    }
}

pub fn takes_keys_while_a_slider_has_the_focus(browser: &mut Browser) {
    for slider in ["step", "speed"] {
        open(browser, &open_floor(30), "");
        browser.press("Tab");
        browser.eval(&format!("document.getElementById('{slider}').focus()"));
        for (key, step) in [("c", "0 / 900"), ("PageDown", "90 / 900"), ("End", "900 / 900"), ("l", "59 / 59")] {
            browser.press(key);
            assert_eq!(browser.text("step-label"), step, "{key} on {slider}");
        }
    }
    // The arrows still belong to the slider.
    browser.press("ArrowLeft");
    assert_eq!((browser.text("step-label"), browser.text("speed-label")), ("59 / 59".into(), "2/s".into()));
}

pub fn leaves_the_wheel_to_the_page_when_it_cannot_zoom(browser: &mut Browser) {
    browser.resize(500, 700);
    open(browser, &open_floor(30), "");
    let spot = browser.middle("board");
    browser.turn_wheel(spot, 40, false);
    browser.wait_for("scrollY === 40");
    browser.turn_wheel(spot, -40, false);
    browser.wait_for("scrollY === 0");
    assert!(shows(browser, TARGET_COLOUR));

    for with_ctrl in [false, true] {
        browser.turn_wheel(spot, -300, with_ctrl);
        assert!(!shows(browser, TARGET_COLOUR));
        browser.turn_wheel(spot, 300, with_ctrl);
        assert!(shows(browser, TARGET_COLOUR));
        assert_eq!(browser.eval("scrollY"), 0);
    }
}
