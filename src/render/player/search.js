// The search that the solver made. The page only looks things up in it.
//
// A *visit* is a cell's stay in the queue; visits are numbered in the order in which they leave it. A *time* is how
// many have left. So at any time, a visit is done, or is in the queue, or has not joined yet.

/** Undoes `pack`: Base64, then deflate, then differences. */
async function unpack(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length).map((_, i) => letters.charCodeAt(i));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const numbers = new Uint32Array(await new Response(stream).arrayBuffer());
  for (let i = 1; i < numbers.length; i++) numbers[i] += numbers[i - 1];
  return numbers;
}

class Search {
  static async load(json) {
    const { packed, ...facts } = JSON.parse(json);
    const columns = Object.entries(packed).map(async ([name, text]) => [name, await unpack(text)]);
    return new Search({ ...facts, ...Object.fromEntries(await Promise.all(columns)) });
  }

  constructor(facts) {
    Object.assign(this, facts);
    /** Each cell's visit, or -1. */
    this.visitAt = new Int32Array(this.rows * this.cols).fill(-1);
    this.cells.forEach((cell, visit) => (this.visitAt[cell] = visit));
    /** The time at which each level begins, then the end. */
    this.levelTimes = [0];
    for (let visit = 1; visit <= this.length; visit++) {
      if (visit === this.length || this.level(visit) > this.level(visit - 1)) this.levelTimes.push(visit);
    }
  }

  distanceOf(visit) {
    return this.units[visit] + this.diagonals[visit] * Math.SQRT2;
  }

  level(visit) {
    return Math.floor(this.distanceOf(visit));
  }

  /** A visit's distance as text; `decimals` applies only to octile moves. */
  label(visit, decimals) {
    return this.distanceOf(visit).toFixed(this.octile ? decimals : 0);
  }

  /** Whether a visit's distance is final. With octile moves a shorter way may turn up while it is in the queue. */
  isMeasured(visit, time) {
    return visit >= 0 && (this.octile ? visit < time : this.joined[visit] <= time);
  }

  /** The visits in the queue, front first. */
  queueAt(time) {
    const queue = [];
    // A step costs less than 2, so nothing in the queue is that far behind its front.
    for (let visit = time; visit < this.cells.length && this.level(visit) <= this.level(time) + 2; visit++) {
      if (this.joined[visit] <= time) queue.push(visit);
    }
    return queue;
  }

  rowAndCol(cell) {
    return [Math.floor(cell / this.cols), cell % this.cols];
  }

  /** `(row,col)`, in brackets so that it is not taken for thousands. In a scaled maze, that of the block's first cell. */
  nameOf(cell) {
    return `(${this.rowAndCol(cell).map((n) => n * this.scale)})`;
  }
}

