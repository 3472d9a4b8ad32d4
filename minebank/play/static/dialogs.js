// Opens and closes dialogs so that the second half of a double click lands on nothing.

import { button, byId, dialog } from "./dom.js";
import { ignoreRepeat } from "./guard.js";

/** @param {HTMLDialogElement} element */
export function openDialog(element) {
  ignoreRepeat();
  element.showModal();
}

/** @param {HTMLDialogElement} element */
export function closeDialog(element) {
  ignoreRepeat();
  element.close();
}

/** Ask before ending a game. @param {string} yes what ending it does
 * @param {string} note what else the player should know @returns {Promise<boolean>} */
export function askToEnd(yes, note = "", title = "End this game?") {
  const element = dialog("ask");
  button("yes").textContent = yes;
  byId("ask-title").textContent = title;
  byId("ask-note").textContent = note;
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
