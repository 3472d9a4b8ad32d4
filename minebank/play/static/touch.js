// Fingers and pens: a tap, a long press, a drag that pans and a pinch that zooms.

/** @import { Act } from "./input.js" */
import { cellUnder, isNumber, isPlain, pointAt, sink } from "./board.js";
import { frame, zoom, zoomedForFinger } from "./frame.js";
import { distance, ignoreRepeat } from "./guard.js";

const LONG_PRESS = 350; // milliseconds
// Pixels that a finger may drift. Between the two it may still flag, but never reveals.
const TAP_DRIFT = 10;
const PRESS_DRIFT = 18;

/** @param {Act} act */
export function listenToTouch(act) {
  /** @type {Map<number, PointerEvent>} where each finger was when it last moved the board */
  const fingers = new Map();
  /** @type {{down: PointerEvent, cell: HTMLElement, drift: number, timer: number} | null} */
  let press = null;
  let panning = false;

  const endPress = () => {
    clearTimeout(press?.timer);
    sink(null);
    pointAt(null);
    press = null;
  };
  const hold = () => {
    if (!press) return;
    const { cell, down } = press;
    if (isNumber(cell)) {
      // On other grids this asks what the number counts. The rings stay until the finger lifts.
      if (!isPlain()) press = null;
      return;
    }
    endPress();
    if (zoomedForFinger(down)) return;
    act("flag", cell);
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(15);
  };

  frame.addEventListener("pointerdown", (down) => {
    if (down.pointerType === "mouse" || down.button !== 0) return;
    down.preventDefault(); // or mouse events would follow
    if (down.isPrimary) fingers.clear();
    fingers.set(down.pointerId, down);
    frame.setPointerCapture(down.pointerId);
    endPress();
    const cell = fingers.size === 1 ? cellUnder(down) : null;
    panning = !cell;
    if (!cell) return;
    press = { down, cell, drift: 0, timer: setTimeout(hold, LONG_PRESS) };
    if (isPlain() || !isNumber(cell)) sink(cell);
    pointAt(cell);
  });

  frame.addEventListener("pointermove", (now) => {
    const last = fingers.get(now.pointerId);
    if (!last) return;
    if (press) press.drift = Math.max(press.drift, distance(now, last));
    if (!panning && distance(now, last) <= PRESS_DRIFT) return;
    endPress();
    panning = true;
    fingers.set(now.pointerId, now);
    const other = [...fingers.values()].find((finger) => finger !== now);
    // Zooming about the finger that stood still keeps the board under both.
    if (other) zoom(Math.max(distance(now, other), 1) / Math.max(distance(last, other), 1), other);
    else frame.scrollBy(last.clientX - now.clientX, last.clientY - now.clientY);
  });

  frame.addEventListener("pointerup", (up) => {
    fingers.delete(up.pointerId);
    if (press?.down.pointerId !== up.pointerId) return pointAt(null);
    // On a busy phone the timer can be late.
    if (up.timeStamp - press.down.timeStamp >= LONG_PRESS) hold();
    if (press && press.drift <= TAP_DRIFT) {
      if (zoomedForFinger(up)) ignoreRepeat(up);
      else act("press", press.cell);
    }
    endPress();
  });

  frame.addEventListener("pointercancel", (event) => {
    fingers.delete(event.pointerId);
    endPress();
  });
}
