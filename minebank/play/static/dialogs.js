// Opens and closes dialogs so that the second half of a double click lands on nothing.

import { button, dialog } from "./dom.js";

const DOUBLE_CLICK = 500; // milliseconds
const NEAR = 30; // pixels

/** @type {MouseEvent | KeyboardEvent | null} the last click, or press of Enter or Space */
let last = null;
/** @type {MouseEvent | KeyboardEvent | null} the one that opened or closed a dialog */
let guarded = null;
let swallowing = false; // whether the press under way is a second half

/** @param {HTMLDialogElement} element */
export function openDialog(element) {
  guarded = last;
  element.showModal();
}

/** @param {HTMLDialogElement} element */
export function closeDialog(element) {
  guarded = last;
  element.close();
}

/** Ask before ending a game. @param {string} yes what ending it does @returns {Promise<boolean>} */
export function askToEnd(yes) {
  const element = dialog("ask");
  button("yes").textContent = yes;
  openDialog(element);
  return new Promise((resolve) => {
    const answer = (/** @type {boolean} */ agreed) => {
      closeDialog(element);
      resolve(agreed);
    };
    button("yes").onclick = () => answer(true);
    button("no").onclick = () => answer(false);
    element.oncancel = () => resolve(false);
    element.onkeydown = (event) => {
      if (event.key.toLowerCase() === "y") answer(true);
    };
  });
}

/** @param {MouseEvent | KeyboardEvent} event */
function repeatsGuarded(event) {
  if (!guarded || event.timeStamp - guarded.timeStamp > DOUBLE_CLICK) return false;
  if (event instanceof KeyboardEvent) return guarded instanceof KeyboardEvent && event.key === guarded.key;
  return guarded instanceof MouseEvent && Math.hypot(event.x - guarded.x, event.y - guarded.y) < NEAR;
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function guardDialogs() {
  /** @param {PointerEvent} event */
  const onPointerDown = (event) => {
    swallowing = repeatsGuarded(event);
    if (swallowing) swallow(event);
  };
  /** @param {MouseEvent} event */
  const onMouseDown = (event) => {
    // The system counts clicks by the player's own double-click time, which may be longer.
    swallowing ||= event.detail > 1 && guarded !== null && guarded === last;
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
  addEventListener("mousedown", onMouseDown, true);
  addEventListener("click", onClick, true);
  addEventListener("keydown", onKeyDown, true);
}
