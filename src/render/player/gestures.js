// The mouse, the wheel and fingers on the board.

/** How far a finger may slide, in CSS pixels, and still be a tap. */
const TAP_SLACK = 10;
/** How far the wheel turns to double the zoom. A pinch on a touchpad comes as small turns with Ctrl held. */
const WHEEL_DOUBLING = 300;
const TOUCHPAD_DOUBLING = 100;

const spotOf = (event) => [event.offsetX, event.offsetY];
const gapBetween = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);

/** One pointer drags the maze, and two pinch it. */
function connectPointers(viewport, probe) {
  const { canvas } = viewport;
  /** The spot of each pointer that is down. */
  const held = new Map();
  /** Where a finger came down, for as long as it may be a tap. */
  let tapStart = null;
  const grip = () => {
    const [one, other = one] = held.values();
    return { middle: one.map((n, axis) => (n + other[axis]) / 2), gap: Math.max(gapBetween(one, other), 1) };
  };
  const hover = (event, spot) => event.pointerType !== "touch" && probe.hover(spot);

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, spotOf(event));
    tapStart = event.pointerType === "touch" && held.size === 1 ? spotOf(event) : null;
    hover(event, spotOf(event));
  });
  canvas.addEventListener("pointermove", (event) => {
    if (held.has(event.pointerId)) {
      const before = grip();
      held.set(event.pointerId, spotOf(event));
      const after = grip();
      viewport.move(before.middle, after.middle, after.gap / before.gap);
      if (tapStart && gapBetween(tapStart, spotOf(event)) > TAP_SLACK) tapStart = null;
    }
    hover(event, spotOf(event));
  });
  canvas.addEventListener("pointerup", (event) => tapStart && probe.tap(spotOf(event)));
  canvas.addEventListener("pointerleave", (event) => hover(event, null));
  for (const end of ["pointerup", "pointercancel"]) {
    canvas.addEventListener(end, (event) => held.delete(event.pointerId));
  }
  // One finger may scroll the page, but the browser must not take a pinch for a scroll.
  canvas.addEventListener("touchmove", (event) => held.size > 1 && event.preventDefault(), { passive: false });
}

/** The wheel zooms where it can, and otherwise is left to scroll the page. */
function connectWheel(viewport) {
  const turn = (event) => {
    const factor = 2 ** (-event.deltaY / (event.ctrlKey ? TOUCHPAD_DOUBLING : WHEEL_DOUBLING));
    // A page that was scrolled down must be able to come back. A scroll that is under way cannot be cancelled.
    const isScrolling = !event.cancelable || (scrollY > 0 && !viewport.isZoomed);
    if (!event.ctrlKey && (isScrolling || !viewport.canZoomBy(factor))) return;
    event.preventDefault();
    viewport.move(spotOf(event), spotOf(event), factor);
  };
  viewport.canvas.addEventListener("wheel", turn, { passive: false });
}

