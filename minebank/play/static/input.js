// Turns the mouse, touches and keys into moves on squares.

/** @import { Move, Square } from "./types.js" */
import { cellUnder, cursorCell, grid, isNumber, moveCursor, pointAt, sink, squareOf, stepFrom } from "./board.js";
import { button } from "./dom.js";
import { frame } from "./frame.js";
import { listenToTouch } from "./touch.js";

/** A `press` reveals, or flags in flag mode. On a number, it and `reveal` chord.
 * @typedef {(action: "press" | "reveal" | "flag" | "chord", cell: HTMLElement) => void} Act */

const [LEFT, MIDDLE, RIGHT] = [0, 1, 2];
const BOTH_HELD = 3;
const FAR = 255;
/** @type {Record<string, [number, number]>} */
const STEPS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  Home: [-FAR, 0],
  End: [FAR, 0],
  PageUp: [0, -FAR],
  PageDown: [0, FAR],
};
/** @type {Record<string, "reveal" | "flag">} */
const SQUARE_KEYS = { " ": "reveal", enter: "reveal", f: "flag" };
/** @type {Record<string, string>} */
const BUTTON_KEYS = { m: "menu", n: "new", h: "hint", c: "check", u: "undo", r: "rules", "+": "zoom-in", "=": "zoom-in", "-": "zoom-out" };

/** @param {Event} event @returns {HTMLElement | null} */
const cellOf = (event) => /** @type {Element} */ (event.target).closest('[role="gridcell"]');

/** @param {(move: Move, square: Square) => void} play
 * @param {() => boolean} begun whether there is a board to put flags on */
export function listen(play, begun) {
  const flagMode = button("flag-mode");
  flagMode.addEventListener("click", () => {
    flagMode.ariaPressed = String(grid.classList.toggle("flagging"));
  });
  /** @type {Act} */
  const act = (action, cell) => {
    moveCursor(cell, true);
    if (action === "flag" || action === "chord") play(action, squareOf(cell));
    else if (isNumber(cell)) play("chord", squareOf(cell));
    else play(action === "press" && flagMode.ariaPressed === "true" && begun() ? "flag" : "reveal", squareOf(cell));
  };
  listenToMouse(act);
  listenToTouch(act);
  listenToKeys(act);
}

/** @param {Act} act */
function listenToKeys(act) {
  // Browsers disagree on when a square that a script focused should show a ring.
  addEventListener("keydown", () => {
    grid.classList.add("keyed");
    pointAt(null);
  });
  addEventListener("pointerdown", () => grid.classList.remove("keyed"));
  addEventListener("keydown", (event) => {
    const typing = (event.target instanceof HTMLInputElement && !event.target.readOnly) || document.querySelector("dialog[open]");
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    const cell = cellOf(event);
    const key = event.key.toLowerCase();
    if (event.key in STEPS) {
      moveCursor(cell ? stepFrom(cell, ...STEPS[event.key]) : cursorCell(), true);
      cursorCell().scrollIntoView({ block: "nearest", inline: "nearest" });
    } else if (cell && key in SQUARE_KEYS) {
      if (!event.repeat) act(SQUARE_KEYS[key], cell);
    } else if (key in BUTTON_KEYS) {
      if (!event.repeat) button(BUTTON_KEYS[key]).click();
    } else return;
    event.preventDefault();
  });
}

/** @param {Act} act */
function listenToMouse(act) {
  /** @type {{action: "press" | "chord", cell: HTMLElement} | null} what the next release does */
  let armed = null;
  grid.addEventListener("mousedown", (event) => {
    event.preventDefault();
    const cell = cellUnder(event);
    armed = null;
    if (!cell) return;
    if (event.button === MIDDLE || event.buttons === BOTH_HELD) armed = { action: "chord", cell };
    else if (event.button === RIGHT || event.ctrlKey) act("flag", cell); // Ctrl is a Mac's right button
    else if (event.button === LEFT) armed = { action: "press", cell };
    sink(armed && cell);
  });
  grid.addEventListener("pointermove", (event) => event.pointerType === "mouse" && pointAt(cellUnder(event)));
  grid.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && pointAt(null));
  // Sliding off the square before the release takes the click back.
  addEventListener("mousemove", (event) => armed && sink(cellUnder(event) === armed.cell ? armed.cell : null));
  addEventListener("mouseup", (event) => {
    const inSight = event.target instanceof Node && frame.contains(event.target);
    if (armed && inSight && cellUnder(event) === armed.cell) act(armed.action, armed.cell);
    armed = null;
    sink(null);
  });
  grid.addEventListener("click", (event) => {
    const cell = cellOf(event);
    if (cell && event.detail === 0 && !event.pointerType) act("press", cell); // a screen reader's
  });
  frame.addEventListener("contextmenu", (event) => event.preventDefault());
}
