// The cell that the user asks about: its mark on the board, and what is known of it.

/** In CSS pixels, so that the mark shows round a cell too small to see. */
const LEAST_MARK = 16;
/** The mark keeps inside its cell, clear of any walls between cells. */
const MARK_SHARE = 0.9;

class Probe {
  constructor(search, viewport) {
    Object.assign(this, { search, viewport, time: 0 });
    /** The spot under the mouse, or null. Its cell changes as the maze moves. */
    this.spot = null;
    /** The cell that was tapped, or -1. It stays the same as the maze moves. */
    this.tapped = -1;
    viewport.addEventListener("change", () => this.show(this.time));
  }

  hover(spot) {
    Object.assign(this, { spot, tapped: -1 });
    this.show(this.time);
  }

  tap(spot) {
    Object.assign(this, { spot: null, tapped: this.viewport.cellAt(spot) });
    this.show(this.time);
  }

  show(time) {
    const { search, viewport } = this;
    const cell = this.spot ? viewport.cellAt(this.spot) : this.tapped;
    this.time = time;
    const hint = `${matchMedia("(pointer: coarse)").matches ? "Tap" : "Point at"} a ${unitOf(search)} for its distance.`;
    setText("probe", cell < 0 ? hint : describePlace(search, cell, time));
    element("mark").hidden = cell < 0;
    if (cell < 0) return;
    const side = Math.max(viewport.side * MARK_SHARE, LEAST_MARK);
    const [left, top] = viewport.centreOf(cell).map((n) => `${n - side / 2}px`);
    Object.assign(element("mark").style, { left, top, width: `${side}px`, height: `${side}px` });
  }
}

