// Draws the grid. It knows no rules.

/** @import { Grid, Hint, Square, View } from "./types.js" */
import { cellsOf, GAP, gridIn, middleOf, neighboursIn, numberOf } from "./cells.js";
import { byId, make } from "./dom.js";
import { Faces } from "./faces.js";
import { layOut } from "./outlines.js";
import { step } from "./steps.js";

/** @type {Record<string, string>} */
const ICONS = { F: "flag", "*": "mine", "!": "mine", X: "wrong" };
/** @type {Record<string, string>} */
const NAMES = { "#": "hidden", 0: "blank", F: "flag", "*": "mine", "!": "hit mine", X: "wrong flag" };
/** @type {Record<string, string>} */
const ROLE_NAMES = { clue: "clue", known: "known mine" };

export const grid = byId("board");

let width = 0;
let height = 0;
let built = ""; // the size and the grid that the cells were made for
let upright = false; // whether that was on an upright phone
let turned = false; // there, a wide board is drawn with x running down
/** @type {View} the view that was drawn last */
let drawn;
/** @type {HTMLElement[][]} indexed [y][x]. Those of gaps are not on the page */
let cells = [];
/** @type {Faces | null} null on a plain board */
let faces = null;
/** @type {HTMLElement | null} the cell under the mouse or a finger */
let pointed = null;
/** @type {HTMLElement} the one cell that Tab reaches */
let cursor = grid;
/** @type {WeakMap<HTMLElement, string>} what each cell was last drawn as */
let looks = new WeakMap();

/** @param {Square} square */
export const cellAt = ([x, y]) => cells[y][x];
/** @param {HTMLElement} cell @returns {Square} */
export const squareOf = (cell) => [Number(cell.dataset.x), Number(cell.dataset.y)];
/** @param {HTMLElement} cell */
export const isNumber = (cell) => numberOf(cell.dataset.mark ?? "") >= 0;
export const cursorCell = () => cursor;
export const isPlain = () => !faces;
export const hasGaps = () => Boolean(drawn?.grid?.gaps?.length);
/** List a cell, and then its copies beyond wrapped edges. @param {HTMLElement} cell */
export const withCopies = (cell) => [cell, ...(faces?.copiesOf(cell) ?? [])];
/** The board's size on the screen, in sides of a square. */
export const shape = () => faces?.size ?? (turned ? [height, width] : [width, height]);
/** @param {HTMLElement} cell */
const around = (cell) => neighboursIn(drawn)(squareOf(cell)).map(cellAt);

/** Return the cell at a point of the window. The lines between cells belong to the nearest.
 * @param {{clientX: number, clientY: number}} point */
export function cellUnder({ clientX, clientY }) {
  const box = grid.getBoundingClientRect();
  if (faces) return faces.cellUnder([(clientX - box.left) / box.width, (clientY - box.top) / box.height]);
  const [columns, rows] = shape();
  const column = Math.floor(((clientX - box.left) / box.width) * columns);
  const row = Math.floor(((clientY - box.top) / box.height) * rows);
  if (!(column >= 0 && column < columns && row >= 0 && row < rows)) return null;
  return cellAt(turned ? [row, column] : [column, row]);
}

/** Return the square that a hint marks. A simple hint always opens its square, so a smiley there
 * would give the answer away. Its first step marks the number instead. @param {Hint} hint */
export const markOf = (hint) => (hint.mine === null && hint.technique === "single" ? hint.clues[0] : hint.square);

/** Draw a view. Return whether the grid has a new shape.
 * @param {View} view
 * @param {Map<string, string>} letters from "x,y" to the letter that a hint gives that square */
export function drawBoard(view, letters) {
  drawn = view;
  const rebuilt = build(view);
  const { hint } = view;
  const roles = new Map();
  for (const square of hint ? [...hint.known_mines, ...hint.found_mines] : []) roles.set(String(square), "known");
  for (const square of hint?.clues ?? []) roles.set(String(square), "clue");
  if (hint && markOf(hint) === hint.square) roles.set(String(hint.square), "target");
  const smiley = hint?.mine !== null ? "" : hint.technique === "single" ? "simple" : "complex";
  const marked = hint && String(markOf(hint));
  for (const [y, row] of cells.entries()) {
    for (const [x, cell] of row.entries()) {
      const at = `${x},${y}`;
      if (view.rows[y][x] !== GAP) drawCell(cell, view.rows[y][x], roles.get(at) ?? "", at === marked ? smiley : "", letters.get(at));
    }
  }
  showCursor();
  grid.classList.toggle("live", ["ready", "playing"].includes(view.state));
  grid.classList.toggle("won", view.state === "won");
  grid.ariaBusy = String(view.state === "dealing");
  return rebuilt;
}

/** @param {Map<string, string>} marks */
export function drawMarks(marks) {
  const before = cellsMatching("[data-proof]");
  for (const cell of before) cell.removeAttribute("data-proof");
  for (const [at, look] of marks) cellNamed(at).dataset.proof = look;
  for (const cell of [...before, ...cellsMatching("[data-proof]")]) faces?.follow(cell);
}

/** @param {string} selector */
const cellsMatching = (selector) => /** @type {HTMLElement[]} */ ([...grid.querySelectorAll(`[role=gridcell]${selector}`)]);

/** @param {string} at such as "3,4" */
export function cellNamed(at) {
  const [x, y] = at.split(",").map(Number);
  return cellAt([x, y]);
}

/** @param {HTMLElement} cell @param {boolean} focus */
export function moveCursor(cell, focus) {
  cursor.tabIndex = -1;
  cursor.removeAttribute("aria-description");
  cursor = cell;
  cell.tabIndex = 0;
  showCursor();
  if (focus) cell.focus({ preventScroll: true });
}

/** Neighbours are not obvious on other grids. So show the cursor's, and name them for a screen reader. */
function showCursor() {
  if (!faces) return;
  const near = around(cursor);
  faces.ring("cursor-self", [cursor]);
  faces.ring("cursor-near", near);
  const named = near.map(squareOf).map(([x, y]) => {
    const [column, row] = turned ? [y, x] : [x, y];
    return `${markName(drawn.rows[y][x])} in row ${row + 1} column ${column + 1}`;
  });
  cursor.setAttribute("aria-description", `Touches ${named.join(", ") || "nothing"}`);
}

/** Show the neighbours of the cell under the mouse or a finger. @param {HTMLElement | null} cell */
export function pointAt(cell) {
  if (!faces || cell === pointed) return;
  pointed = cell;
  grid.classList.toggle("pointing", Boolean(cell));
  faces.ring("pointer-near", cell ? around(cell) : []);
}

/** Return the cell that a key leads to, which steps right and down on the screen.
 * @param {HTMLElement} cell @param {number} right @param {number} down */
export function stepFrom(cell, right, down) {
  const [across, along] = turned ? [down, right] : [right, down];
  return cellAt(step(drawn.rows, Boolean(drawn.grid?.wrap), squareOf(cell), across, along));
}

/** Show what a press would open: the square, or a number's neighbours. Null shows nothing.
 * @param {HTMLElement | null} cell */
export function sink(cell) {
  const sunk = !cell ? [] : isNumber(cell) ? [cell, ...around(cell)] : [cell];
  for (const each of [...cellsMatching(".pressed"), ...sunk]) {
    each.classList.toggle("pressed", sunk.includes(each));
    faces?.follow(each);
  }
}

/** @param {string} mark */
const markName = (mark) => NAMES[mark] ?? String(numberOf(mark));

/** @param {HTMLElement} cell @param {string} mark @param {string} role @param {string} smiley
 * @param {string} [letter] */
function drawCell(cell, mark, role, smiley, letter) {
  const look = [mark, role, smiley, letter].join();
  if (looks.get(cell) === look) return;
  looks.set(cell, look);
  cell.dataset.mark = mark;
  cell.className = role;
  if (faces && smiley) cell.classList.add("smiling");
  if (letter) cell.dataset.letter = letter;
  else delete cell.dataset.letter;
  const icon = smiley || ICONS[mark] || (role === "known" && "mine");
  cell.textContent = numberOf(mark) ? markName(mark) : "";
  if (icon) cell.insertAdjacentHTML("beforeend", `<svg aria-hidden="true"><use href="#i-${icon}"/></svg>`);
  const notes = [ROLE_NAMES[role], smiley && `${smiley} hint`, letter];
  cell.ariaLabel = [markName(mark), ...notes].filter(Boolean).join(", ");
  faces?.follow(cell);
}

/** @param {View} view */
function build(view) {
  const { rows } = view;
  const [before, wasUpright] = [built, upright];
  [width, height] = [rows[0].length, rows.length];
  built = JSON.stringify([width, height, view.grid]);
  upright = matchMedia("(max-width: 635px) and (orientation: portrait)").matches;
  if (built === before && upright === wasUpright) return false;
  const outlined = gridIn(view);
  const turn = upright && isWide(outlined, rows);
  if (built === before && turn === turned) return false;
  const focused = grid.contains(document.activeElement);
  [turned, pointed, looks] = [turn, null, new WeakMap()];
  if (built !== before) {
    cells = Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => newCell(x, y)));
  }
  faces = outlined && new Faces(layOut(outlined, cellsOf(rows), turned), cellAt);
  grid.classList.toggle("drawn", Boolean(faces));
  grid.classList.remove("pointing");
  const lines = turned ? cells[0].map((_, x) => cells.map((row) => row[x])) : cells;
  grid.replaceChildren(...lines.flatMap(newRow));
  if (faces) {
    grid.prepend(faces.element);
    grid.style.setProperty("--across", String(faces.size[0]));
    grid.style.setProperty("--down", String(faces.size[1]));
  }
  moveCursor(built === before ? cursor : cellAt(middleOf(rows)), focused);
  return true;
}

/** Whether a board is better turned on an upright phone. A shape is a picture, so it never is.
 * @param {Grid | null} outlined @param {string[]} rows */
function isWide(outlined, rows) {
  if (outlined?.json?.gaps?.length) return false;
  const [across, down] = outlined ? layOut(outlined, cellsOf(rows), false).size : [width, height];
  return across > 10 && across >= down + (outlined ? across / 5 : 1);
}

/** @param {number} x @param {number} y */
function newCell(x, y) {
  const cell = make("div", { role: "gridcell", tabIndex: -1 });
  Object.assign(cell.dataset, { x, y });
  return cell;
}

/** A row of gaps is left out. @param {HTMLElement[]} line @param {number} place */
function newRow(line, place) {
  const row = make("div", { role: "row" });
  if (faces) row.ariaRowIndex = String(place + 1);
  for (const [column, cell] of line.entries()) {
    const [x, y] = squareOf(cell);
    if (faces) cell.ariaColIndex = String(column + 1);
    if (drawn.rows[y][x] !== GAP) row.append(cell);
  }
  return row.firstChild ? [row] : [];
}
