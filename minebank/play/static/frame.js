// The window on the board. The board pans and zooms inside it, and nothing else on the page moves.

import { grid, hasGaps, isPlain, shape, withCopies } from "./board.js";
import { button, byId, clamp } from "./dom.js";

// Sides of a square, in pixels.
const FOR_A_FINGER = 36;
const FOR_A_MOUSE = 22;
const TOO_SMALL_TO_TAP = 22;
const TOO_SMALL_TO_READ = 16;
const LARGEST = 72;

const PADDING = 4; // around the board, as in board.css
const ZOOM_STEP = 1.3;

export const frame = byId("frame");

let side = 0;
/** @type {number | null} the side that the player zoomed to */
let chosen = null;

/** Size the squares for the frame. @param {boolean} afresh whether to forget the player's zoom */
export function fit(afresh) {
  if (afresh) chosen = null;
  const usual = matchMedia("(pointer: coarse)").matches ? FOR_A_FINGER : FOR_A_MOUSE;
  // A board that all but fits is better shown whole, and more so one whose outline matters.
  const nearlyFits = wholeSide() > usual * (isPlain() ? 0.88 : 0.7);
  const isPicture = hasGaps() && wholeSide() >= TOO_SMALL_TO_TAP;
  setSide(chosen ?? (nearlyFits || isPicture ? wholeSide() : usual));
}

/** Zoom by a factor, about a point of the window or else the frame's middle.
 * @param {number} factor @param {{clientX: number, clientY: number}} [point] */
export function zoom(factor, point = middleOf(frame.getBoundingClientRect())) {
  const before = grid.getBoundingClientRect();
  setSide(side * factor);
  chosen = side;
  const after = grid.getBoundingClientRect();
  const scale = after.width / before.width;
  frame.scrollBy(
    after.left + (point.clientX - before.left) * scale - point.clientX,
    after.top + (point.clientY - before.top) * scale - point.clientY,
  );
}

/** If a finger could not tell the squares apart, zoom in on its point and return true.
 * @param {{clientX: number, clientY: number}} point */
export function zoomedForFinger(point) {
  if (side >= TOO_SMALL_TO_TAP) return false;
  zoom(FOR_A_FINGER / side, point);
  return true;
}

/** Unless these cells are in sight, pan to their middle. The first one is always shown.
 * @param {HTMLElement[]} cells @param {boolean} [always] whether to pan even if they are */
export function bringIntoSight(cells, always) {
  const sight = frame.getBoundingClientRect();
  const boxes = closestBoxes(cells);
  /** @param {"left" | "top"} near @param {"right" | "bottom"} far */
  const shift = (near, far) => {
    const low = Math.min(...boxes.map((box) => box[near])) - side;
    const high = Math.max(...boxes.map((box) => box[far])) + side;
    if (!always && low >= sight[near] && high <= sight[far]) return 0;
    const fits = high - low <= sight[far] - sight[near] + 2 * side;
    return ((fits ? low + high : boxes[0][near] + boxes[0][far]) - sight[near] - sight[far]) / 2;
  };
  frame.scrollBy(shift("left", "right"), shift("top", "bottom"));
}

/** Zoom out as far as these cells need, until the next call. Cells that lie well to both sides of a
 * wrapped edge are a whole board apart. @param {HTMLElement[]} cells */
export function makeRoomFor(cells) {
  fit(false);
  const needed = Math.floor(side / excessOf(closestBoxes(cells)));
  if (needed < Math.floor(side) && needed >= TOO_SMALL_TO_READ) setSide(needed);
}

/** Return where some cells are. If they do not fit the frame, copies stand in where that helps.
 * @param {HTMLElement[]} cells */
function closestBoxes(cells) {
  const choices = cells.map((cell) => withCopies(cell).map((each) => each.getBoundingClientRect()));
  const near = (/** @type {DOMRect} */ first) =>
    choices.map((boxes) => leastBy(boxes, ({ x, y }) => Math.hypot(x - first.x, y - first.y)));
  return leastBy([choices.map(([own]) => own), ...choices[0].map(near)], excessOf);
}

/** Return how many times too large for the frame some boxes are, or 1. @param {DOMRect[]} boxes */
function excessOf(boxes) {
  const { width, height } = frame.getBoundingClientRect();
  /** @param {"left" | "top"} near @param {"right" | "bottom"} far */
  const span = (near, far) => Math.max(...boxes.map((box) => box[far])) - Math.min(...boxes.map((box) => box[near]));
  return Math.max(1, span("left", "right") / (width - 2 * PADDING), span("top", "bottom") / (height - 2 * PADDING));
}

/** @template T @param {T[]} items @param {(item: T) => number} measure */
const leastBy = (items, measure) => items.reduce((best, item) => (measure(item) < measure(best) ? item : best));

export function listenToZoom() {
  button("zoom-in").addEventListener("click", () => zoom(ZOOM_STEP));
  button("zoom-out").addEventListener("click", () => zoom(1 / ZOOM_STEP));
  frame.addEventListener("scroll", markEdges);
  // A pinch on a touchpad arrives as a wheel with Ctrl held.
  const onWheel = (/** @type {WheelEvent} */ event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(Math.exp(-clamp(event.deltaY, -25, 25) / 100), event);
  };
  frame.addEventListener("wheel", onWheel, { passive: false });
}

/** Return the side at which the whole board fills the frame. */
function wholeSide() {
  const [columns, rows] = shape();
  const { width, height } = frame.getBoundingClientRect();
  return Math.floor(Math.min((width - 2 * PADDING) / columns, (height - 2 * PADDING) / rows));
}

/** @param {number} wanted */
function setSide(wanted) {
  const smallest = clamp(wholeSide(), 4, LARGEST);
  side = clamp(wanted, smallest, LARGEST);
  grid.classList.toggle("small", side < 28);
  grid.style.setProperty("--square", `${Math.round(side)}px`);
  button("zoom-out").disabled = side <= smallest;
  button("zoom-in").disabled = side >= LARGEST;
  markEdges();
}

/** Shade each edge that has more of the board beyond it. */
function markEdges() {
  const beyond = {
    left: frame.scrollLeft,
    top: frame.scrollTop,
    right: frame.scrollWidth - frame.clientWidth - frame.scrollLeft,
    bottom: frame.scrollHeight - frame.clientHeight - frame.scrollTop,
  };
  for (const [edge, pixels] of Object.entries(beyond)) {
    byId("stage").classList.toggle(`more-${edge}`, pixels > PADDING);
  }
}

/** @param {DOMRect} box */
function middleOf(box) {
  return { clientX: box.left + box.width / 2, clientY: box.top + box.height / 2 };
}
