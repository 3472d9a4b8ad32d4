// Turns the mouse, touches and keys into moves on squares.

import { cellAt, cursorCell, grid, moveCursor, squareOf, stepFrom } from "./board.js";

const LONG_PRESS = 350; // milliseconds
const SLIP = 10; // pixels that a finger may move and still be pressing
const FAR = 255;
const STEPS = {
  ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1],
  Home: [-FAR, 0], End: [FAR, 0], PageUp: [0, -FAR], PageDown: [0, FAR],
};

const cellOf = (event) => event.target.closest('[role="gridcell"]');
const isNumber = (cell) => /\d/.test(cell.dataset.mark);

/** `play(move, square)` sends a move. `buttons` maps a key to the button that it presses. */
export function listen(play, buttons) {
  const act = (move, cell) => {
    if (!cell) return;
    moveCursor(cell);
    play(move === "reveal" && isNumber(cell) ? "chord" : move, squareOf(cell));
  };
  listenToPointer(act);
  addEventListener("keydown", (event) => {
    const typing = event.target.closest("dialog, input");
    if (typing || event.ctrlKey || event.metaKey || event.altKey || !cursorCell()) return;
    if (onKey(event, act, buttons)) event.preventDefault();
  });
}

function onKey(event, act, buttons) {
  const cell = cellOf(event), key = event.key.toLowerCase();
  if (event.key in STEPS) {
    moveCursor(cell ? stepFrom(cell, ...STEPS[event.key]) : cursorCell(), true);
    return true;
  }
  const move = cell && { " ": "reveal", enter: "reveal", f: "flag" }[key];
  if (move && !event.repeat) act(move, cell);
  else if (!event.repeat) buttons[key]?.click();
  return Boolean(move || buttons[key]);
}

function listenToPointer(act) {
  let press = null; // the last touch or button to go down
  const release = () => {
    clearTimeout(press?.timer);
    grid.querySelectorAll(".pressed").forEach((cell) => cell.classList.remove("pressed"));
  };
  const flagByHolding = () => {
    if (press.spent) return;
    press.spent = true;
    release();
    act("flag", press.cell);
    navigator.vibrate?.(15);
  };
  grid.addEventListener("pointerdown", (event) => {
    release();
    const cell = cellOf(event), touch = event.pointerType !== "mouse" && event.button === 0;
    press = { cell, touch, x: event.clientX, y: event.clientY };
    if (!cell) return;
    if (touch && !isNumber(cell)) press.timer = setTimeout(flagByHolding, LONG_PRESS);
    if (event.button < 2) sink(cell);
  });
  grid.addEventListener("pointermove", (event) => {
    if (press?.touch && Math.hypot(event.clientX - press.x, event.clientY - press.y) > SLIP) release();
  });
  addEventListener("pointerup", release);
  addEventListener("pointercancel", release);
  grid.addEventListener("click", (event) => {
    if (!press?.spent) act("reveal", cellOf(event));
    press = null;
  });
  grid.addEventListener("mousedown", (event) => event.button === 1 && event.preventDefault());
  grid.addEventListener("auxclick", (event) => event.button === 1 && act("chord", cellOf(event)));
  grid.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    // Some phones send this for a long press, before or after the timer above.
    if (press?.touch) flagByHolding();
    else act("flag", cellOf(event));
    // Ctrl-click on a Mac may send a click as well.
    if (press && event.ctrlKey) press.spent = true;
  });
}

/** Show what a click would open: the square, or a number's neighbours. */
function sink(cell) {
  const [x, y] = squareOf(cell), reach = isNumber(cell) ? [-1, 0, 1] : [0];
  for (const dy of reach) for (const dx of reach) cellAt([x + dx, y + dy])?.classList.add("pressed");
}
