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
    // Where cells have costs, the two counts of steps are the halves of a float.
    const halves = new Uint32Array(2 * this.cells.length).map((_, i) => (i % 2 ? this.diagonals : this.units)[i >> 1]);
    const lengths = () => Float64Array.from(this.units, (units, visit) => units + this.diagonals[visit] * Math.SQRT2);
    this.distances = this.hasCosts ? new Float64Array(halves.buffer) : lengths();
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
    return this.distances[visit] ?? 0;
  }

  level(visit) {
    return Math.floor(this.distanceOf(visit) / this.levelWidth);
  }

  /** A visit's distance as text; `decimals` applies only where distances have fractions, as in a map's units. */
  label(visit, decimals) {
    if (this.cellSide) {
      const more = Math.max(Math.ceil(-Math.log10(this.cellSide)), 0);
      return (this.distanceOf(visit) * this.cellSide).toFixed(Math.min((decimals ?? 1) + more, 6));
    }
    return this.distanceOf(visit).toFixed(this.hasFractions ? decimals : 0);
  }

  /** Whether a visit's distance is final. Where steps differ in cost, a shorter way may turn up while it waits. */
  isMeasured(visit, time) {
    return visit >= 0 && (this.isFifo ? this.joined[visit] <= time : visit < time);
  }

  /** The visits in the queue, front first. */
  queueAt(time) {
    const queue = [];
    // Without costs a step is less than 2, so nothing in the queue is that far behind its front.
    const lastLevel = this.hasCosts ? Infinity : this.level(time) + 2;
    for (let visit = time; visit < this.cells.length && this.level(visit) <= lastLevel; visit++) {
      if (this.joined[visit] <= time) queue.push(visit);
    }
    return queue;
  }

  rowAndCol(cell) {
    return [Math.floor(cell / this.cols), cell % this.cols];
  }

  /** `(row,col)`, in brackets so that it is not taken for thousands. A block is named by its first cell. */
  nameOf(cell) {
    return `(${this.rowAndCol(cell).map((n) => n * this.scale)})`;
  }

  /** The last cell of a block, in the same form. Blocks at the edges of the maze may be cut short. */
  endOf(block) {
    return `(${this.rowAndCol(block).map((n, axis) => Math.min((n + 1) * this.scale, this.size[axis]) - 1)})`;
  }
}

