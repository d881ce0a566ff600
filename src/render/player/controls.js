// The buttons, the sliders and the keys.

const ZOOM_STEP = 2;

/** Zooms on a tapped cell. With none, the first zoom goes to the front of the search, and later ones stay put. */
function zoomIn(player, viewport, { tapped }) {
  if (tapped >= 0 && viewport.isInSight(tapped)) {
    const spot = viewport.centreOf(tapped);
    viewport.move(spot, spot, ZOOM_STEP);
  } else {
    viewport.zoomBy(ZOOM_STEP, viewport.isZoomed ? undefined : player.front);
  }
}

function connectControls(player, viewport, probe) {
  const tenth = () => Math.ceil(player.lastStep / 10);
  const actions = [
    { button: "play", keys: [" ", "k"], act: () => player.toggle() },
    { button: "back", keys: ["arrowleft"], act: () => player.seek(player.step - 1) },
    { button: "forward", keys: ["arrowright"], act: () => player.seek(player.step + 1) },
    { button: "first", keys: ["home"], act: () => player.seek(0) },
    { button: "last", keys: ["end"], act: () => player.seek(player.lastStep) },
    { keys: ["pageup"], act: () => player.seek(player.step - tenth()) },
    { keys: ["pagedown"], act: () => player.seek(player.step + tenth()) },
    { keys: ["arrowup"], act: () => player.chooseSpeed(player.notch + 1) },
    { keys: ["arrowdown"], act: () => player.chooseSpeed(player.notch - 1) },
    { button: "by-level", keys: ["l"], act: () => player.setMode(false) },
    { button: "by-cell", keys: ["c"], act: () => player.setMode(true) },
    { button: "zoom-in", keys: ["+", "="], act: () => zoomIn(player, viewport, probe) },
    { button: "zoom-out", keys: ["-"], act: () => viewport.zoomBy(1 / ZOOM_STEP) },
    { button: "zoom-fit", keys: ["0"], act: () => viewport.zoomBy(0) },
  ];
  for (const { button, act } of actions) element(button)?.addEventListener("click", act);
  element("step").addEventListener("input", ({ target }) => player.seek(target.valueAsNumber));
  element("speed").addEventListener("input", ({ target }) => player.chooseSpeed(target.valueAsNumber));

  // A control that was reached with Tab keeps its own keys; one that was clicked does not swallow the player's.
  let isTabbing = false;
  const isSpeedArrow = ({ target, key }) => target.id === "speed" && key.startsWith("Arrow");
  addEventListener("pointerdown", () => (isTabbing = false));
  addEventListener("keydown", (event) => {
    isTabbing ||= event.key === "Tab";
    const isOwnKey = event.key === " " ? event.target.matches("button") : isSpeedArrow(event);
    const action = actions.find(({ keys }) => keys.includes(event.key.toLowerCase()));
    if (!action || event.ctrlKey || event.metaKey || event.altKey || (isTabbing && isOwnKey)) return;
    event.preventDefault();
    action.act();
  });
}

