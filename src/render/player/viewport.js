// Which part of the maze is in sight.
//
// A *spot* is a point on the canvas, in CSS pixels. A *place* is a point in the maze, in cells. Both are [x, y].

/** The side of the largest cell, in CSS pixels. */
const MAX_SIDE = 120;
/** The space around the maze, which its markers may reach into. */
const MARGIN = 10;

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** Sends `change` after each zoom, pan and resize. */
class Viewport extends EventTarget {
  constructor(canvas, search) {
    super();
    Object.assign(this, { canvas, search, zoom: 1 });
    /** The place to have in the middle of the canvas, as nearly as the edges of the maze allow. */
    this.aim = [0, 0];
    this.layOut();
    new ResizeObserver(() => this.update()).observe(canvas);
  }

  get isZoomed() {
    return this.zoom > 1;
  }

  canZoomBy(factor) {
    return this.zoomAfter(factor) !== this.zoom;
  }

  /** Zooms on the middle of the canvas, or on `cell`, which it brings there. */
  zoomBy(factor, cell) {
    if (cell !== undefined) this.aim = this.placeOf(cell);
    this.zoom = this.zoomAfter(factor);
    this.update();
  }

  /** Zooms, and moves what is under the spot `from` to the spot `to`. */
  move(from, to, factor) {
    const place = this.placeAt(from);
    this.zoom = this.zoomAfter(factor);
    this.aim = place.map((n, axis) => n - (to[axis] - this.size[axis] / 2) / this.side);
    this.update();
  }

  /** The side of a cell, in CSS pixels. */
  get side() {
    return this.fittedSide * this.zoom;
  }

  /** The cell under `spot`, or -1. */
  cellAt(spot) {
    const [col, row] = this.placeAt(spot).map(Math.floor);
    const { rows, cols } = this.search;
    return row >= 0 && row < rows && col >= 0 && col < cols ? row * cols + col : -1;
  }

  placeAt(spot) {
    return spot.map((n, axis) => (n - this.origin[axis]) / this.side);
  }

  placeOf(cell) {
    const [row, col] = this.search.rowAndCol(cell);
    return [col + 0.5, row + 0.5];
  }

  centreOf(cell) {
    return this.placeOf(cell).map((n, axis) => this.origin[axis] + n * this.side);
  }

  isInSight(cell) {
    return this.centreOf(cell).every((n, axis) => n > -this.side / 2 && n < this.size[axis] + this.side / 2);
  }

  zoomAfter(factor) {
    const zoom = Math.min(this.zoom * factor, MAX_SIDE / this.fittedSide);
    // Zooming in and out again may leave a rounding error, which must not count as zoomed.
    return zoom < 1 + 1e-9 ? 1 : zoom;
  }

  /** Sets the size of a cell and the corner of the maze, which never leaves the canvas. */
  layOut() {
    const cells = [this.search.cols, this.search.rows];
    this.size = [this.canvas.clientWidth, this.canvas.clientHeight];
    const room = this.size.map((pixels) => Math.max(pixels - 2 * MARGIN, 1));
    this.fittedSide = Math.min(room[0] / cells[0], room[1] / cells[1], MAX_SIDE);
    this.zoom = this.zoomAfter(1);
    this.origin = this.aim.map((n, axis) => {
      const half = Math.min(room[axis] / this.side, cells[axis]) / 2;
      return this.size[axis] / 2 - clamp(n, half, cells[axis] - half) * this.side;
    });
  }

  update() {
    this.layOut();
    this.canvas.classList.toggle("zoomed", this.isZoomed);
    this.dispatchEvent(new Event("change"));
  }
}

