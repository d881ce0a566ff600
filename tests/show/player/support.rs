//! What the page says in a browser that cannot run it.

use serde_json::json;

use super::open;
use crate::SMALL;
use crate::browser::Browser;

/// All the text that shows, in a browser that `script` has changed.
fn text_after(browser: &mut Browser, script: &str) -> String {
    let added = browser.call("Page.addScriptToEvaluateOnNewDocument", json!({"source": script}));
    open(browser, SMALL, "");
    browser.call("Page.removeScriptToEvaluateOnNewDocument", added);
    browser.eval("document.body.innerText").as_str().unwrap().trim().into()
}

pub fn names_a_feature_that_the_browser_lacks(browser: &mut Browser) {
    assert_eq!(
        text_after(browser, "delete window.DecompressionStream; delete Intl.ListFormat"),
        "This browser lacks DecompressionStream, Intl.ListFormat, which the player needs. \
        Open the page in a current version of Chrome, Edge, Firefox or Safari."
    );
}

pub fn says_why_it_could_not_start(browser: &mut Browser) {
    // The error is handled, or the test would fail on it.
    let script = "addEventListener('error', (event) => event.preventDefault()); delete window.atob";
    let text = text_after(browser, script);
    assert!(text.starts_with("The player could not start (") && text.contains("atob"), "{text}");
}
