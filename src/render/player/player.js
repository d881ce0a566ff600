// The current step, and the clock that plays the steps.

/** Until the user chooses a speed, it is the one that plays the whole search in about this many seconds. */
const PLAY_SECONDS = 12;
const QUEUE_SHOWN = 5;

const element = (id) => document.getElementById(id);
const setText = (id, text) => (element(id).textContent = text);

class Player {
  constructor(search, board, probe) {
    Object.assign(this, { search, board, probe, step: 0, byCell: false, frame: null, isSpeedChosen: false });
    this.setMode(false);
  }

  get lastStep() {
    return this.byCell ? this.search.length : this.search.levelTimes.length - 1;
  }

  /** The cell that left the queue last, or the source. */
  get front() {
    return this.search.cells[this.timeOf(this.step) - 1] ?? this.search.source;
  }

  timeOf(step) {
    return this.byCell ? step : this.search.levelTimes[step];
  }

  /** Steps by cell or by level, from as near the same moment as that allows. */
  setMode(byCell) {
    const time = this.timeOf(this.step);
    this.byCell = byCell && this.search.scale === 1;
    element("by-cell").setAttribute("aria-pressed", this.byCell);
    element("by-level").setAttribute("aria-pressed", !this.byCell);
    element("step").max = this.lastStep;
    document.body.style.setProperty("--label-width", `${Math.max(2 * number(this.lastStep).length + 1, 8)}ch`);
    if (!this.isSpeedChosen) this.setSpeed(Math.round(Math.log2(Math.max(this.lastStep / PLAY_SECONDS, 2))));
    this.show(this.byCell ? time : this.search.levelTimes.findLastIndex((start) => start <= time));
  }

  chooseSpeed(notch) {
    this.isSpeedChosen = true;
    this.setSpeed(notch);
  }

  /** Each notch doubles the steps a second. */
  setSpeed(notch) {
    element("speed").value = this.notch = clamp(notch, 0, Number(element("speed").max));
    element("speed").setAttribute("aria-valuetext", `${counted(2 ** this.notch, "step")} a second`);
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
    element("story").setAttribute("aria-live", "off");
  }

  pause() {
    cancelAnimationFrame(this.frame);
    this.frame = null;
    setText("play", "Play");
    element("story").setAttribute("aria-live", "polite");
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
    this.probe.show(time);
  }

  listQueue(queue) {
    const item = (textContent, className) => Object.assign(document.createElement("li"), { textContent, className });
    const items = queue.slice(0, QUEUE_SHOWN).map((visit) => item(this.search.nameOf(this.search.cells[visit]), ""));
    if (queue.length > QUEUE_SHOWN) items.push(item(`+${number(queue.length - QUEUE_SHOWN)}`, "note"));
    element("queue").replaceChildren(...(items.length ? items : [item("empty", "note")]));
  }
}

