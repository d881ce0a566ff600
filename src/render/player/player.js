// The controls, and the clock that plays the steps.

/** The first speed is the one that plays the whole search in about this many seconds. */
const PLAY_SECONDS = 12;
const QUEUE_SHOWN = 5;
const ZOOM_STEP = 2;

const element = (id) => document.getElementById(id);
const setText = (id, text) => (element(id).textContent = text);

class Player {
  constructor(search, board) {
    Object.assign(this, { search, board, step: 0, byCell: false, frame: null, probed: -1 });
    this.setMode(false);
  }

  get lastStep() {
    return this.byCell ? this.search.length : this.search.levelTimes.length - 1;
  }

  timeOf(step) {
    return this.byCell ? step : this.search.levelTimes[step];
  }

  /** Steps by cell or by level, from as near the same moment as that allows. */
  setMode(byCell) {
    const time = this.timeOf(this.step);
    this.byCell = byCell && this.search.scale === 1;
    element("by-cell").ariaPressed = this.byCell;
    element("by-level").ariaPressed = !this.byCell;
    element("step").max = this.lastStep;
    document.body.style.setProperty("--label-width", `${Math.max(2 * number(this.lastStep).length + 1, 8)}ch`);
    this.setSpeed(Math.round(Math.log2(Math.max(this.lastStep / PLAY_SECONDS, 2))));
    this.show(this.byCell ? time : this.search.levelTimes.findLastIndex((start) => start <= time));
  }

  /** Each notch doubles the steps a second. */
  setSpeed(notch) {
    element("speed").value = this.notch = clamp(notch, 0, Number(element("speed").max));
    element("speed").ariaValueText = `${counted(2 ** this.notch, "step")} a second`;
    setText("speed-label", `${number(2 ** this.notch)}/s`);
  }

  seek(step) {
    this.pause();
    this.show(step);
  }

  toggle() {
    if (this.frame === null) this.play();
    else this.pause();
  }

  play() {
    if (this.step === this.lastStep) this.show(0);
    let [owed, last] = [0, null];
    const tick = (now) => {
      // A hidden tab gets no frames, and should not leap ahead when it returns.
      owed += (Math.min(now - (last ?? now), 250) / 1000) * 2 ** this.notch;
      if (owed >= 1) this.show(this.step + Math.floor(owed));
      [owed, last] = [owed % 1, now];
      if (this.step === this.lastStep) this.pause();
      else this.frame = requestAnimationFrame(tick);
    };
    this.frame = requestAnimationFrame(tick);
    setText("play", "Pause");
    element("story").ariaLive = "off";
  }

  pause() {
    cancelAnimationFrame(this.frame);
    this.frame = null;
    setText("play", "Play");
    element("story").ariaLive = "polite";
  }

  show(step) {
    const { search } = this;
    element("step").value = this.step = clamp(step, 0, this.lastStep);
    const [before, time] = [this.timeOf(Math.max(this.step - 1, 0)), this.timeOf(this.step)];
    const [queue, isOver] = [search.queueAt(time), time === search.length];
    this.board.show(time, queue, this.byCell && !isOver ? time - 1 : -1);
    setText("step-label", `${number(this.step)} / ${number(this.lastStep)}`);
    setText("story", describeStep(search, before, time, queue, this.byCell));
    setText("reached", number(time + queue.length));
    setText("queued", number(queue.length));
    setText("distance", isOver ? search.distance : "?");
    this.listQueue(queue);
    this.probe(this.probed);
  }

  listQueue(queue) {
    const item = (textContent, className) => Object.assign(document.createElement("li"), { textContent, className });
    const items = queue.slice(0, QUEUE_SHOWN).map((visit) => item(this.search.nameOf(this.search.cells[visit]), ""));
    if (queue.length > QUEUE_SHOWN) items.push(item(`+${number(queue.length - QUEUE_SHOWN)}`, "note"));
    element("queue").replaceChildren(...(items.length ? items : [item("empty", "note")]));
  }

  /** Says what is known of `cell`, or how to ask if that is -1. */
  probe(cell) {
    this.probed = cell;
    const hint = "Point at a cell for its distance.";
    setText("probe", cell < 0 ? hint : describePlace(this.search, cell, this.timeOf(this.step)));
  }
}

function connectControls(player, board) {
  const tenth = () => Math.ceil(player.lastStep / 10);
  const actions = [
    { button: "play", keys: [" ", "k"], act: () => player.toggle() },
    { button: "back", keys: ["arrowleft"], act: () => player.seek(player.step - 1) },
    { button: "forward", keys: ["arrowright"], act: () => player.seek(player.step + 1) },
    { button: "first", keys: ["home"], act: () => player.seek(0) },
    { button: "last", keys: ["end"], act: () => player.seek(player.lastStep) },
    { keys: ["pageup"], act: () => player.seek(player.step - tenth()) },
    { keys: ["pagedown"], act: () => player.seek(player.step + tenth()) },
    { keys: ["arrowup"], act: () => player.setSpeed(player.notch + 1) },
    { keys: ["arrowdown"], act: () => player.setSpeed(player.notch - 1) },
    { button: "by-level", keys: ["l"], act: () => player.setMode(false) },
    { button: "by-cell", keys: ["c"], act: () => player.setMode(true) },
    { button: "zoom-in", keys: ["+", "="], act: () => board.zoomBy(ZOOM_STEP) },
    { button: "zoom-out", keys: ["-"], act: () => board.zoomBy(1 / ZOOM_STEP) },
    { button: "zoom-fit", keys: ["0"], act: () => board.zoomBy(0) },
  ];
  for (const { button, act } of actions) element(button)?.addEventListener("click", act);
  element("step").addEventListener("input", ({ target }) => player.seek(target.valueAsNumber));
  element("speed").addEventListener("input", ({ target }) => player.setSpeed(target.valueAsNumber));

  // A control that was reached with Tab keeps its own keys; one that was clicked does not swallow the player's.
  let isTabbing = false;
  addEventListener("pointerdown", () => (isTabbing = false));
  addEventListener("keydown", (event) => {
    isTabbing ||= event.key === "Tab";
    const isOwnKey = event.key === " " ? event.target.matches("button") : event.target.id === "speed";
    const action = actions.find(({ keys }) => keys.includes(event.key.toLowerCase()));
    if (!action || event.ctrlKey || event.metaKey || event.altKey || (isTabbing && isOwnKey)) return;
    event.preventDefault();
    action.act();
  });
}

function connectPointer(player, board) {
  const { canvas } = board;
  const spotOf = (event) => [event.offsetX, event.offsetY];
  let held = null;
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    held = spotOf(event);
    player.probe(board.cellAt(held));
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!event.isPrimary) return;
    if (held) board.panBy(spotOf(event).map((n, axis) => n - held[axis]));
    held &&= spotOf(event);
    player.probe(board.cellAt(spotOf(event)));
  });
  canvas.addEventListener("lostpointercapture", () => (held = null));
  const zoom = (event) => {
    event.preventDefault();
    board.zoomBy(2 ** (-event.deltaY / 300), spotOf(event));
  };
  canvas.addEventListener("wheel", zoom, { passive: false });
}

function introduce(search) {
  const title = search.name || `Maze ${search.id}`;
  const scaled = search.scale > 1 ? ` · scaled: a block is ${search.scale}x${search.scale} cells` : "";
  document.title = `${title} · mazemill`;
  setText("title", title);
  setText("question", `${search.name ? `id ${search.id} · ` : ""}${search.question}${scaled}`);
  element("by-cell").disabled = search.scale > 1;
  if (!search.hasCosts) element("costs").remove();
  element("heat").style.background = `linear-gradient(to right, ${search.heat.map((colour) => `rgb(${colour})`)})`;
  document.body.style.setProperty("--shape", search.cols / search.rows);
}

const search = await Search.load(element("search").textContent);
introduce(search);
const board = new Board(element("board"), search);
const player = new Player(search, board);
connectControls(player, board);
connectPointer(player, board);
new ResizeObserver(() => board.draw()).observe(board.canvas);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  board.readTheme();
  player.show(player.step);
});
