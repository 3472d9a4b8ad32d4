// The dialogs that explain: the rules, and a pattern with its drawing.

/** @import { View } from "./types.js" */
import { countedIn, nounOf } from "./cells.js";
import { closeDialog, openDialog } from "./dialogs.js";
import { button, byId, dialog, make } from "./dom.js";
import { LESSONS } from "./lessons.js";
import { PATTERNS } from "./patterns.js";
import { withLetters } from "./words.js";

/** @param {View} view */
export function openRules(view) {
  const { settings, wild_clicks_lose, grid } = view;
  for (const noun of document.querySelectorAll(".noun")) noun.textContent = nounOf(view);
  byId("rule-count").hidden = Boolean(grid);
  byId("rule-grid").hidden = !grid;
  byId("rule-counted").textContent = grid ? countedIn(view) : "";
  byId("rule-patterns").hidden = nounOf(view) === "square";
  byId("rule-flags").hidden = settings.rules === "classic";
  byId("rule-wild").hidden = settings.rules === "classic" || wild_clicks_lose === false;
  openDialog(dialog("rules-dialog"));
}

/** @param {string} name */
export function drawingOf(name) {
  const { width, height, shapes } = PATTERNS[name];
  const svg = `<svg viewBox="0 0 ${10 * width} ${10 * height}" role="img" aria-label="The pattern ${name}">${shapes}</svg>`;
  return make("span", { className: "drawing", innerHTML: svg });
}

/** Return a button that opens a pattern. @param {string} name @param {string} className @param {string | Node} content */
export function linkTo(name, className, content) {
  const link = make("button", { type: "button", className, ariaHasPopup: "dialog", onclick: () => openPattern(name) });
  link.append(content);
  return link;
}

/** @param {string} name */
function openPattern(name) {
  const [{ width, height, reason }, drawing] = [PATTERNS[name], drawingOf(name)];
  const { parts, letters } = withLetters(reason);
  for (const [at, textContent] of letters) {
    const [[x, y], letter] = [at.split(",").map(Number), make("b", { className: "letter", textContent })];
    Object.assign(letter.style, { left: `${(100 * x) / width}%`, top: `${(100 * y) / height}%` });
    drawing.append(letter);
  }
  byId("pattern-title").textContent = `Pattern: ${name}`;
  byId("pattern-lesson").textContent = LESSONS.get(name) ?? "";
  byId("pattern-drawing").replaceChildren(drawing);
  byId("pattern-reason").replaceChildren(...parts);
  openDialog(dialog("pattern"));
}

export function listenToRules() {
  byId("patterns").append(...[...LESSONS.keys()].map((name) => linkTo(name, "plain", name)));
  button("close-rules").addEventListener("click", () => closeDialog(dialog("rules-dialog")));
  button("close-pattern").addEventListener("click", () => closeDialog(dialog("pattern")));
}
