// Makes a tap on a button count once: never twice, and never not at all.

const DOUBLE_CLICK = 500; // milliseconds
const NEAR = 30; // pixels

/** @type {MouseEvent | KeyboardEvent | null} the last click, or press of Enter or Space */
let last = null;
/** @type {MouseEvent | KeyboardEvent | null} the one that changed what lies under the pointer */
let guarded = null;
let swallowing = false; // whether the rest of the press under way must do nothing

/** Let the second half of a double click land on nothing. @param {MouseEvent | KeyboardEvent | null} first */
export function ignoreRepeat(first = last) {
  guarded = first;
}

/** @param {MouseEvent} one @param {MouseEvent} other */
export const distance = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);

/** @param {MouseEvent | KeyboardEvent} event */
function repeatsGuarded(event) {
  if (!guarded || event.timeStamp - guarded.timeStamp > DOUBLE_CLICK) return false;
  if (event instanceof KeyboardEvent) return guarded instanceof KeyboardEvent && event.key === guarded.key;
  return guarded instanceof MouseEvent && distance(event, guarded) < NEAR;
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function guardPresses() {
  /** @type {PointerEvent | null} */
  let down = null;
  /** @param {PointerEvent} event */
  const onPointerDown = (event) => {
    swallowing = repeatsGuarded(event);
    if (swallowing) swallow(event);
    down = swallowing ? null : event;
  };
  /** Just after a flick, Chromium sends no click. So a finger presses a button as it lifts.
   * Sharing is left to a real click, which every browser takes as the player's consent.
   * @param {PointerEvent} up */
  const onPointerUp = (up) => {
    if (up.pointerType === "mouse" || down?.pointerId !== up.pointerId || distance(up, down) >= NEAR) return;
    const pressed = /** @type {Element} */ (down.target).closest("main button:not(#copy)");
    if (!(pressed instanceof HTMLElement)) return;
    [last, swallowing] = [up, true];
    pressed.click();
  };
  /** @param {MouseEvent} event */
  const onMouseDown = (event) => {
    // The system counts clicks by the player's own double-click time, which may be longer.
    swallowing ||= down?.pointerType === "mouse" && event.detail > 1 && guarded !== null && guarded === last;
    if (swallowing) swallow(event);
  };
  /** @param {MouseEvent} event */
  const onClick = (event) => {
    if (event.detail === 0) return;
    if (swallowing) swallow(event);
    else last = event;
  };
  /** @param {KeyboardEvent} event */
  const onKeyDown = (event) => {
    if (!["Enter", " "].includes(event.key)) last = null;
    else if (repeatsGuarded(event)) swallow(event);
    else last = event;
  };
  addEventListener("pointerdown", onPointerDown, true);
  addEventListener("pointerup", onPointerUp, true);
  addEventListener("mousedown", onMouseDown, true);
  addEventListener("click", onClick, true);
  addEventListener("keydown", onKeyDown, true);
}
