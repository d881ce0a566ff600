// The maze on a canvas, with zoom and pan.

// In CSS pixels: the largest cell, and the smallest digit that can be read in one.
const MAX_CELL = 120;
const LEAST_DIGIT = 6.5;
/** The space around the maze, which its markers may reach into. */
const MARGIN = 10;
const HEAT_SHADES = 256;
const INK = "#1c2230";

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const mix = (from, to, share) => from.map((part, i) => Math.round(part + (to[i] - part) * share));
const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

class Board {
  constructor(canvas, search) {
    Object.assign(this, { canvas, search, pen: canvas.getContext("2d"), zoom: 1, time: 0, current: -1 });
    /** The place in the maze, in cells right and down, that is at the middle of the canvas. */
    this.focus = [search.cols / 2, search.rows / 2];
    /** The maze at a pixel a cell, which is stretched on to the canvas. */
    this.cellImage = new ImageData(search.cols, search.rows);
    this.cellCanvas = new OffscreenCanvas(search.cols, search.rows);
    /** The smallest cell that has an outline and its distance written in it. */
    this.roomyCell = LEAST_DIGIT * Math.max(search.label(search.cells.length - 1, 1).length, 2.5);
    this.readTheme();
  }

  /** Takes the colours from the style sheet, and paints the maze as it is before and after the search. */
  readTheme() {
    const { search } = this;
    const style = getComputedStyle(this.canvas);
    const names = ["wall", "floor", "queue", "path", "source", "target"];
    this.theme = Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
    const [wall, floor, queue] = [this.theme.wall, this.theme.floor, this.theme.queue].map(channels);
    const heat = Array.from({ length: HEAT_SHADES }, (_, shade) => {
      const place = (shade / HEAT_SHADES) * (search.heat.length - 1);
      return mix(search.heat[Math.floor(place)], search.heat[Math.floor(place) + 1], place % 1);
    });
    const pixel = ([red, green, blue]) => (255 << 24) | (blue << 16) | (green << 8) | red;
    const shaded = (colour, open) => pixel(open === 255 ? colour : open ? mix(wall, colour, open / 255) : wall);
    // The dearer a cell, the more it looks like a wall.
    const weighed = (colour, cell, most) =>
      search.weights[cell] ? mix(colour, wall, (most * search.weights[cell]) / 255) : colour;
    const farthest = search.distanceOf(search.length - 1) || 1;
    const shadeOf = (visit) => Math.floor(Math.min(search.distanceOf(visit) / farthest, 1) * (HEAT_SHADES - 1));
    this.unreachedPixels = search.openness.map((open, cell) => shaded(weighed(floor, cell, 0.55), open));
    this.donePixels = search.cells.map((cell, visit) =>
      shaded(weighed(heat[shadeOf(visit)], cell, 0.3), search.openness[cell]),
    );
    this.queuePixel = pixel(queue);
  }

  /** Shows the search at `time`, with a ring round the visit `current` if there is one. */
  show(time, queue, current) {
    const { cells } = this.search;
    const pixels = new Uint32Array(this.cellImage.data.buffer);
    pixels.set(this.unreachedPixels);
    for (let visit = 0; visit < time; visit++) pixels[cells[visit]] = this.donePixels[visit];
    for (const visit of queue) pixels[cells[visit]] = this.queuePixel;
    this.cellCanvas.getContext("2d").putImageData(this.cellImage, 0, 0);
    Object.assign(this, { time, queue, current });
    this.draw();
  }

  /** Zooms, and keeps the same cell under `spot`. By default it closes in on the front of the search. */
  zoomBy(factor, spot) {
    const before = this.cell;
    this.zoom = clamp(this.zoom * factor, 1, MAX_CELL / (before / this.zoom));
    if (spot) {
      const place = this.placeAt(spot);
      this.layOut();
      this.focus = place.map((n, axis) => n - (spot[axis] - this.size[axis] / 2) / this.cell);
    } else if (factor > 1) {
      const front = this.search.cells[Math.max(this.time - 1, 0)] ?? this.search.source;
      this.focus = this.search.rowAndCol(front).reverse().map((n) => n + 0.5);
    }
    this.draw();
  }

  panBy(shift) {
    this.focus = this.focus.map((n, axis) => n - shift[axis] / this.cell);
    this.draw();
  }

  /** The cell under `spot`, or -1. */
  cellAt(spot) {
    const [col, row] = this.placeAt(spot).map(Math.floor);
    const { rows, cols } = this.search;
    return row >= 0 && row < rows && col >= 0 && col < cols ? row * cols + col : -1;
  }

  placeAt(spot) {
    return spot.map((n, axis) => (n - this.origin[axis]) / this.cell);
  }

  centreOf(cell) {
    const [row, col] = this.search.rowAndCol(cell);
    return [this.origin[0] + (col + 0.5) * this.cell, this.origin[1] + (row + 0.5) * this.cell];
  }

  /** Sets the size of a cell and the corner of the maze, which never leaves the canvas. */
  layOut() {
    const cells = [this.search.cols, this.search.rows];
    this.size = [this.canvas.clientWidth, this.canvas.clientHeight];
    const room = this.size.map((pixels) => Math.max(pixels - 2 * MARGIN, 1));
    this.cell = Math.min(Math.min(room[0] / cells[0], room[1] / cells[1]) * this.zoom, MAX_CELL);
    this.focus = this.focus.map((n, axis) => {
      const half = Math.min(room[axis] / this.cell, cells[axis]) / 2;
      return clamp(n, half, cells[axis] - half);
    });
    this.origin = this.focus.map((n, axis) => this.size[axis] / 2 - n * this.cell);
  }

  draw() {
    const { canvas, pen, search } = this;
    this.layOut();
    // Setting the size also clears the canvas.
    [canvas.width, canvas.height] = this.size.map((pixels) => Math.round(pixels * devicePixelRatio));
    canvas.classList.toggle("zoomed", this.zoom > 1);
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { lineCap: "round", lineJoin: "round", textAlign: "center", textBaseline: "middle" });

    const extent = [...this.origin, search.cols * this.cell, search.rows * this.cell];
    // Cells of a pixel or two would shimmer if some were wider than others.
    pen.imageSmoothingEnabled = this.cell * devicePixelRatio < 3;
    pen.imageSmoothingQuality = "medium";
    pen.drawImage(this.cellCanvas, ...extent);
    Object.assign(pen, { strokeStyle: this.theme.wall, lineWidth: 2 });
    if (search.walls.length === 0) pen.strokeRect(...extent);
    else if (this.cell >= 2) this.drawWalls();

    if (this.cell >= this.roomyCell) this.drawDistances();
    else if (this.cell < 3) this.drawQueue();
    if (this.time === search.length) this.drawPath();
    search.targets.forEach((cell) => this.drawEnd(cell, "T", this.theme.target, 0.3));
    this.drawEnd(search.source, "S", this.theme.source, 1);
    if (this.current >= 0) this.drawRing(search.cells[this.current]);
  }

  /** The walls between cells that are in sight. Each is numbered as in a grid where walls and posts are cells too. */
  drawWalls() {
    const { pen, search, cell: side } = this;
    const pitch = 2 * search.cols + 1;
    pen.beginPath();
    for (const wall of search.walls) {
      const place = [wall % pitch, Math.floor(wall / pitch)];
      const from = place.map((n, axis) => this.origin[axis] + (n >> 1) * side);
      if (from.some((n, axis) => n < -side || n > this.size[axis])) continue;
      pen.moveTo(...from);
      pen.lineTo(...from.map((n, axis) => n + (place[axis] % 2) * side));
    }
    pen.lineWidth = clamp(side / 6, 0.6, 8);
    pen.stroke();
  }

  /** The outline and the distance of each cell in sight. */
  drawDistances() {
    const { pen, search, cell: side } = this;
    const [[left, top], [right, bottom]] = [[0, 0], this.size].map((spot) => this.placeAt(spot).map(Math.floor));
    Object.assign(pen, { strokeStyle: `${this.theme.wall}30`, lineWidth: 1 });
    for (let row = Math.max(top, 0); row <= Math.min(bottom, search.rows - 1); row++) {
      for (let col = Math.max(left, 0); col <= Math.min(right, search.cols - 1); col++) {
        const cell = row * search.cols + col;
        pen.strokeRect(...this.centreOf(cell).map((n) => n - side / 2), side, side);
        if (search.isMeasured(search.visitAt[cell], this.time)) this.drawDistance(cell, INK);
      }
    }
  }

  drawDistance(cell, colour) {
    const text = this.search.label(this.search.visitAt[cell], 1);
    this.write(text, cell, Math.min(this.cell * Math.min(1.15 / text.length, 0.46), 30), colour);
  }

  /** Tiny cells would hide the queue, so each gets a dot. */
  drawQueue() {
    this.pen.fillStyle = this.theme.queue;
    for (const visit of this.queue) {
      this.pen.fillRect(...this.centreOf(this.search.cells[visit]).map((n) => n - 1.5), 3, 3);
    }
  }

  drawPath() {
    const { pen, search, cell: side } = this;
    const line = new Path2D();
    search.path.forEach((cell) => line.lineTo(...this.centreOf(cell)));
    const width = Math.max(side * (side >= this.roomyCell ? 0.2 : 0.42), 3);
    // The far end of the heat map is as dark as the path, so a white edge sets them apart.
    const casing = side < this.roomyCell ? [["white", width + clamp(side * 0.2, 2, 4)]] : [];
    for (const [strokeStyle, lineWidth] of [...casing, [this.theme.path, width]]) {
      Object.assign(pen, { strokeStyle, lineWidth });
      pen.stroke(line);
    }
    if (side < this.roomyCell) return;
    const isInSight = (cell) => this.centreOf(cell).every((n, axis) => n > -side && n < this.size[axis] + side);
    for (const cell of search.path.filter(isInSight)) {
      this.trace(cell, this.markerRadius(), 1);
      pen.fillStyle = this.theme.path;
      pen.fill();
      this.drawDistance(cell, "white");
    }
  }

  drawEnd(cell, letter, fillStyle, roundness) {
    const [pen, radius] = [this.pen, this.markerRadius()];
    this.trace(cell, radius, roundness);
    Object.assign(pen, { fillStyle, strokeStyle: "white", lineWidth: 2 });
    pen.fill();
    pen.stroke();
    this.write(letter, cell, Math.min(radius * 1.3, 34), "white");
  }

  drawRing(cell) {
    this.trace(cell, Math.max(this.cell / 2 - 2, 6), 0.2);
    for (const [strokeStyle, lineWidth] of [["white", 5], [INK, 2.5]]) {
      Object.assign(this.pen, { strokeStyle, lineWidth });
      this.pen.stroke();
    }
  }

  markerRadius() {
    return Math.max(Math.min(this.cell * 0.46, 11 + this.cell * 0.2), 9);
  }

  /** Outlines a square on `cell`, whose corners are rounded by a share of `radius`. */
  trace(cell, radius, roundness) {
    this.pen.beginPath();
    this.pen.roundRect(...this.centreOf(cell).map((n) => n - radius), 2 * radius, 2 * radius, radius * roundness);
  }

  write(text, cell, size, fillStyle) {
    const [x, y] = this.centreOf(cell);
    Object.assign(this.pen, { fillStyle, font: `600 ${size}px system-ui, sans-serif` });
    this.pen.fillText(text, x, y + size * 0.06);
  }
}

