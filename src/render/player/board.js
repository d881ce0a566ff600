// Draws the maze on the canvas.

/** The smallest digit that can be read, in CSS pixels. */
const LEAST_DIGIT = 6.5;
const HEAT_SHADES = 256;

const mix = (from, to, share) => from.map((part, i) => Math.round(part + (to[i] - part) * share));
const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

/** Black or white, whichever has more contrast with this colour by the measure of WCAG. */
function inkOn([red, green, blue]) {
  const linear = (part) => ((part / 255 + 0.055) / 1.055) ** 2.4;
  return 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue) > 0.179 ? "black" : "white";
}

class Board {
  constructor(search, viewport) {
    const { canvas } = viewport;
    Object.assign(this, { search, viewport, canvas, pen: canvas.getContext("2d"), time: 0, queue: [], current: -1 });
    /** The maze at a pixel a cell, which is stretched on to the canvas. */
    this.cellImage = new ImageData(search.cols, search.rows);
    this.cellCanvas = new OffscreenCanvas(search.cols, search.rows);
    /** The smallest cell that has an outline and its distance written in it. */
    this.roomyCell = LEAST_DIGIT * Math.max(search.label(search.cells.length - 1, 1).length, 2.5);
    this.readTheme();
    viewport.addEventListener("change", () => this.draw());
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

  draw() {
    const { canvas, pen, search } = this;
    const { side, size, origin } = this.viewport;
    // Setting the size also clears the canvas.
    [canvas.width, canvas.height] = size.map((pixels) => Math.round(pixels * devicePixelRatio));
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { lineCap: "round", lineJoin: "round", textAlign: "center", textBaseline: "middle" });

    const extent = [...origin, search.cols * side, search.rows * side];
    // Cells of a pixel or two would shimmer if some were wider than others.
    pen.imageSmoothingEnabled = side * devicePixelRatio < 3;
    pen.imageSmoothingQuality = "medium";
    pen.drawImage(this.cellCanvas, ...extent);
    Object.assign(pen, { strokeStyle: this.theme.wall, lineWidth: 2 });
    if (search.walls.length === 0) pen.strokeRect(...extent);
    else if (side >= 2) this.drawWalls();

    if (side >= this.roomyCell) this.drawDistances();
    else if (side < 3) this.drawQueue();
    if (this.time === search.length) this.drawPath();
    search.targets.forEach((cell) => this.drawEnd(cell, "T", this.theme.target, 0.3));
    this.drawEnd(search.source, "S", this.theme.source, 1);
    if (this.current >= 0) this.drawRing(search.cells[this.current]);
  }

  /** The walls between cells that are in sight. Each is numbered as in a grid where walls and posts are cells too. */
  drawWalls() {
    const { pen, search, viewport } = this;
    const { side } = viewport;
    const pitch = 2 * search.cols + 1;
    pen.beginPath();
    for (const wall of search.walls) {
      const place = [wall % pitch, Math.floor(wall / pitch)];
      const from = place.map((n, axis) => viewport.origin[axis] + (n >> 1) * side);
      if (from.some((n, axis) => n < -side || n > viewport.size[axis])) continue;
      pen.moveTo(...from);
      pen.lineTo(...from.map((n, axis) => n + (place[axis] % 2) * side));
    }
    pen.lineWidth = clamp(side / 6, 0.6, 8);
    pen.stroke();
  }

  /** The outline and the distance of each cell in sight. */
  drawDistances() {
    const { pen, search, viewport } = this;
    const { side } = viewport;
    const [left, top] = viewport.placeAt([0, 0]).map(Math.floor);
    const [right, bottom] = viewport.placeAt(viewport.size).map(Math.floor);
    Object.assign(pen, { strokeStyle: `${this.theme.wall}30`, lineWidth: 1 });
    for (let row = Math.max(top, 0); row <= Math.min(bottom, search.rows - 1); row++) {
      for (let col = Math.max(left, 0); col <= Math.min(right, search.cols - 1); col++) {
        const cell = row * search.cols + col;
        pen.strokeRect(...viewport.centreOf(cell).map((n) => n - side / 2), side, side);
        if (!search.isMeasured(search.visitAt[cell], this.time)) continue;
        this.drawDistance(cell, inkOn(this.cellImage.data.subarray(4 * cell, 4 * cell + 3)));
      }
    }
  }

  drawDistance(cell, colour) {
    const text = this.search.label(this.search.visitAt[cell], 1);
    this.write(text, cell, Math.min(this.viewport.side * Math.min(1.15 / text.length, 0.46), 30), colour);
  }

  /** Tiny cells would hide the queue, so each gets a dot. */
  drawQueue() {
    this.pen.fillStyle = this.theme.queue;
    for (const visit of this.queue) {
      this.pen.fillRect(...this.viewport.centreOf(this.search.cells[visit]).map((n) => n - 1.5), 3, 3);
    }
  }

  drawPath() {
    const { pen, search, viewport } = this;
    const { side } = viewport;
    const line = new Path2D();
    search.path.forEach((cell) => line.lineTo(...viewport.centreOf(cell)));
    const width = Math.max(side * (side >= this.roomyCell ? 0.2 : 0.42), 3);
    // The far end of the heat map is as dark as the path, so a white edge sets them apart.
    const casing = side < this.roomyCell ? [["white", width + clamp(side * 0.2, 2, 4)]] : [];
    for (const [strokeStyle, lineWidth] of [...casing, [this.theme.path, width]]) {
      Object.assign(pen, { strokeStyle, lineWidth });
      pen.stroke(line);
    }
    if (side < this.roomyCell) return;
    for (const cell of search.path.filter((cell) => viewport.isInSight(cell))) {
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
    this.trace(cell, Math.max(this.viewport.side / 2 - 2, 6), 0.2);
    for (const [strokeStyle, lineWidth] of [["white", 5], ["black", 2.5]]) {
      Object.assign(this.pen, { strokeStyle, lineWidth });
      this.pen.stroke();
    }
  }

  markerRadius() {
    return Math.max(Math.min(this.viewport.side * 0.46, 11 + this.viewport.side * 0.2), 9);
  }

  /** Outlines a square on `cell`, whose corners are rounded by a share of `radius`. */
  trace(cell, radius, roundness) {
    const corner = this.viewport.centreOf(cell).map((n) => n - radius);
    this.pen.beginPath();
    this.pen.roundRect(...corner, 2 * radius, 2 * radius, radius * roundness);
  }

  write(text, cell, size, fillStyle) {
    const [x, y] = this.viewport.centreOf(cell);
    Object.assign(this.pen, { fillStyle, font: `600 ${size}px system-ui, sans-serif` });
    this.pen.fillText(text, x, y + size * 0.06);
  }
}

