//! Headless Chromium, driven through the DevTools protocol on a pair of pipes.

use std::io::{self, BufRead, BufReader, Write};
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(60);
const FLAGS: &str = "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync";

/// A point in the window, in CSS pixels: right, then down.
pub type Spot = [f64; 2];

pub struct Browser {
    process: Child,
    pipe: BufReader<UnixStream>,
    last_id: u64,
    session: Value,
    /// Every event so far.
    events: Vec<Value>,
    _profile: TempDir,
}

impl Browser {
    /// Starts the browser on PATH. Without one it says that the test is skipped, or fails it if `CI` is set.
    pub fn start() -> Option<Self> {
        let Some(program) = find_chromium() else {
            assert!(std::env::var_os("CI").is_none(), "chromium is not on PATH, and CI never skips the player");
            // Written directly, since the harness hides what a passing test prints.
            io::stderr().write_all(b"SKIPPED: the test of the player needs chromium on PATH\n").unwrap();
            return None;
        };
        let profile = TempDir::new().unwrap();
        let (ours, theirs) = UnixStream::pair().unwrap();
        ours.set_read_timeout(Some(PATIENCE)).unwrap();
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        // Chromium reads descriptor 3 and writes 4. The shell moves the socket there.
        let process = Command::new("sh")
            .args(["-c", r#"exec "$@" 3<&0 4<&0 </dev/null"#, "sh"])
            .arg(program)
            .args(FLAGS.split_whitespace())
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let pipe = BufReader::new(ours);
        let mut browser = Self { process, pipe, last_id: 0, session: Value::Null, events: vec![], _profile: profile };
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        let mut attached = browser.call("Target.attachToTarget", json!({"targetId": tab, "flatten": true}));
        browser.session = attached["sessionId"].take();
        for domain in ["Runtime", "Network", "Page"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        Some(browser)
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params).unwrap();
        loop {
            let mut bytes = Vec::new();
            self.pipe.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "chromium ended during {method}");
            let mut message: Value = serde_json::from_slice(&bytes).unwrap();
            if message["id"] == self.last_id {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            assert_ne!(message["method"], "Runtime.exceptionThrown", "{message}");
            self.events.push(message);
        }
    }

    /// Opens a player, and waits until it shows its first step or says why it cannot.
    pub fn open(&mut self, page: &Path) {
        self.eval("window.isOldPage = true");
        self.call("Page.navigate", json!({"url": format!("file://{}", page.display())}));
        self.wait_for("!window.isOldPage && document.querySelector('#story:not(:empty), #failure:not(:empty)')");
        self.next_frame();
    }

    /// Becomes a desktop window of this size.
    pub fn resize(&mut self, width: u32, height: u32) {
        self.emulate(width, height, false);
    }

    /// Becomes a phone with a touch screen of this size.
    pub fn hold_as_phone(&mut self, width: u32, height: u32) {
        self.emulate(width, height, true);
    }

    fn emulate(&mut self, width: u32, height: u32, is_phone: bool) {
        let metrics = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": is_phone});
        self.call("Emulation.setDeviceMetricsOverride", metrics);
        self.call("Emulation.setTouchEmulationEnabled", json!({"enabled": is_phone, "maxTouchPoints": 2}));
    }

    /// Waits until a frame has been drawn, by when the page has heard of all input and every change of size.
    pub fn next_frame(&mut self) {
        self.eval("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
    }

    pub fn eval(&mut self, script: &str) -> Value {
        let params = json!({"expression": script, "returnByValue": true, "awaitPromise": true});
        let mut outcome = self.call("Runtime.evaluate", params);
        assert!(outcome["exceptionDetails"].is_null(), "{script}: {outcome}");
        outcome["result"]["value"].take()
    }

    pub fn wait_for(&mut self, condition: &str) {
        let start = Instant::now();
        while self.eval(&format!("Boolean({condition})")) != true {
            assert!(start.elapsed() < PATIENCE, "never true: {condition}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// The text of the element with this id.
    pub fn text(&mut self, id: &str) -> String {
        self.eval(&format!("document.getElementById('{id}').textContent")).as_str().unwrap().into()
    }

    pub fn press(&mut self, key: &str) {
        // The browser's own controls go by a key's number. These have theirs in a row.
        let keys = ["PageUp", "PageDown", "End", "Home", "ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"];
        let code = keys.iter().position(|&name| name == key).map_or(0, |place| 33 + place);
        for kind in ["keyDown", "keyUp"] {
            self.call("Input.dispatchKeyEvent", json!({"type": kind, "key": key, "windowsVirtualKeyCode": code}));
        }
    }

    /// The left, top, width and height of the element with this id.
    pub fn bounds(&mut self, id: &str) -> [f64; 4] {
        let bounds = self.eval(&format!("document.getElementById('{id}').getBoundingClientRect().toJSON()"));
        ["x", "y", "width", "height"].map(|name| bounds[name].as_f64().unwrap())
    }

    pub fn middle(&mut self, id: &str) -> Spot {
        let [x, y, width, height] = self.bounds(id);
        [x + width / 2.0, y + height / 2.0]
    }

    /// Clicks the middle of the element with this id.
    pub fn click(&mut self, id: &str) {
        let [x, y] = self.middle(id);
        for kind in ["mousePressed", "mouseReleased"] {
            self.call(
                "Input.dispatchMouseEvent",
                json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}),
            );
        }
    }

    pub fn point(&mut self, [x, y]: Spot) {
        self.call("Input.dispatchMouseEvent", json!({"type": "mouseMoved", "x": x, "y": y}));
    }

    pub fn turn_wheel(&mut self, [x, y]: Spot, down: i32, with_ctrl: bool) {
        let modifiers = if with_ctrl { 2 } else { 0 };
        self.call(
            "Input.dispatchMouseEvent",
            json!({"type": "mouseWheel", "x": x, "y": y, "deltaX": 0, "deltaY": down, "modifiers": modifiers}),
        );
        self.next_frame();
    }

    /// Puts a finger down for each pair, slides it from the first spot to the second, and lifts it.
    pub fn slide(&mut self, fingers: &[[Spot; 2]]) {
        for (kind, share) in [("touchStart", 0.0), ("touchMove", 0.5), ("touchMove", 1.0)] {
            let points = fingers.iter().enumerate().map(|(id, [from, to])| {
                let [x, y] = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share);
                json!({"id": id, "x": x, "y": y})
            });
            self.call("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": Vec::from_iter(points)}));
        }
        self.call("Input.dispatchTouchEvent", json!({"type": "touchEnd", "touchPoints": []}));
        self.next_frame();
    }

    pub fn tap(&mut self, spot: Spot) {
        self.slide(&[[spot; 2]]);
    }

    /// Every address that a page has asked for.
    pub fn requests(&self) -> Vec<&str> {
        let requests = self.events.iter().filter(|event| event["method"] == "Network.requestWillBeSent");
        requests.map(|event| event["params"]["request"]["url"].as_str().unwrap()).collect()
    }

    fn send(&mut self, method: &str, params: Value) -> io::Result<()> {
        self.last_id += 1;
        let mut message = json!({"id": self.last_id, "method": method, "params": params});
        if !self.session.is_null() {
            message["sessionId"] = self.session.clone();
        }
        self.pipe.get_mut().write_all(format!("{message}\0").as_bytes())
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Asked to close, it takes its own children with it, and then the pipe ends.
        self.session = Value::Null;
        let _ = self.send("Browser.close", json!({})).and_then(|()| io::copy(&mut self.pipe, &mut io::sink()));
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn find_chromium() -> Option<PathBuf> {
    let folders = std::env::var_os("PATH")?;
    let programs = |folder: PathBuf| ["chromium", "chromium-browser", "google-chrome"].map(|name| folder.join(name));
    std::env::split_paths(&folders).flat_map(programs).find(|program| program.is_file())
}
