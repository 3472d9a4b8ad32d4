// Draws the grid. It knows no rules.

/** @import { Hint, Square, View } from "./types.js" */
import { byId, clamp, make } from "./dom.js";

/** @type {Record<string, string>} */
const ICONS = { F: "flag", "*": "mine", "!": "mine", X: "wrong" };
/** @type {Record<string, string>} */
const NAMES = { "#": "hidden", 0: "blank", F: "flag", "*": "mine", "!": "hit mine", X: "wrong flag" };
/** @type {Record<string, string>} */
const ROLE_NAMES = { clue: "clue", known: "known mine" };

export const grid = byId("board");

let width = 0;
let height = 0;
let turned = false; // on an upright phone, a wide board is drawn with x running down
/** @type {HTMLElement[][]} indexed [y][x] */
let cells = [];
/** @type {HTMLElement} the one cell that Tab reaches */
let cursor = grid;
/** @type {WeakMap<HTMLElement, string>} what each cell was last drawn as */
const looks = new WeakMap();

/** @param {Square} square */
export const cellAt = ([x, y]) => cells[y][x];
/** @param {HTMLElement} cell @returns {Square} */
export const squareOf = (cell) => [Number(cell.dataset.x), Number(cell.dataset.y)];
/** @param {HTMLElement} cell */
export const isNumber = (cell) => /\d/.test(cell.dataset.mark ?? "");
export const cursorCell = () => cursor;
/** The columns and rows on the screen. */
export const shape = () => (turned ? [height, width] : [width, height]);

/** Return the cell at a point of the window. The gaps belong to the nearest cell.
 * @param {{clientX: number, clientY: number}} point */
export function cellUnder({ clientX, clientY }) {
  const box = grid.getBoundingClientRect();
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
  const rebuilt = build(view.rows[0].length, view.rows.length);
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
      drawCell(cell, view.rows[y][x], roles.get(at) ?? "", at === marked ? smiley : "", letters.get(at));
    }
  }
  grid.classList.toggle("live", ["ready", "playing"].includes(view.state));
  grid.classList.toggle("won", view.state === "won");
  grid.ariaBusy = String(view.state === "dealing");
  return rebuilt;
}

/** @param {Map<string, string>} marks */
export function drawMarks(marks) {
  for (const cell of grid.querySelectorAll("[data-proof]")) cell.removeAttribute("data-proof");
  for (const [at, look] of marks) cellNamed(at).dataset.proof = look;
}

/** @param {string} at such as "3,4" */
export function cellNamed(at) {
  const [x, y] = at.split(",").map(Number);
  return cellAt([x, y]);
}

/** @param {HTMLElement} cell @param {boolean} focus */
export function moveCursor(cell, focus) {
  cursor.tabIndex = -1;
  cursor = cell;
  cell.tabIndex = 0;
  if (focus) cell.focus({ preventScroll: true });
}

/** Return the cell so many steps right and down on the screen, stopping at the edge.
 * @param {HTMLElement} cell @param {number} right @param {number} down */
export function stepFrom(cell, right, down) {
  const [x, y] = squareOf(cell);
  const [across, along] = turned ? [down, right] : [right, down];
  return cellAt([clamp(x + across, 0, width - 1), clamp(y + along, 0, height - 1)]);
}

/** Show what a press would open: the square, or a number's neighbours. Null shows nothing.
 * @param {HTMLElement | null} cell */
export function sink(cell) {
  for (const pressed of grid.querySelectorAll(".pressed")) pressed.classList.remove("pressed");
  if (!cell) return;
  const reach = isNumber(cell) ? [-1, 0, 1] : [0];
  for (const down of reach) for (const right of reach) stepFrom(cell, right, down).classList.add("pressed");
}

/** @param {HTMLElement} cell @param {string} mark @param {string} role @param {string} smiley
 * @param {string} [letter] */
function drawCell(cell, mark, role, smiley, letter) {
  const look = [mark, role, smiley, letter].join();
  if (looks.get(cell) === look) return;
  looks.set(cell, look);
  cell.dataset.mark = mark;
  cell.className = role;
  if (letter) cell.dataset.letter = letter;
  else delete cell.dataset.letter;
  const icon = smiley || ICONS[mark] || (role === "known" && "mine");
  cell.textContent = /[1-8]/.test(mark) ? mark : "";
  if (icon) cell.insertAdjacentHTML("beforeend", `<svg aria-hidden="true"><use href="#i-${icon}"/></svg>`);
  const notes = [ROLE_NAMES[role], smiley && `${smiley} hint`, letter];
  cell.ariaLabel = [NAMES[mark] ?? mark, ...notes].filter(Boolean).join(", ");
}

/** @param {number} across @param {number} down */
function build(across, down) {
  const upright = matchMedia("(max-width: 635px) and (orientation: portrait)").matches;
  const turn = upright && across > down && across > 10;
  const resized = across !== width || down !== height;
  if (!resized && turn === turned) return false;
  const focused = grid.contains(document.activeElement);
  [width, height, turned] = [across, down, turn];
  if (resized) {
    cells = Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => newCell(x, y)));
  }
  const lines = turned ? cells[0].map((_, x) => cells.map((row) => row[x])) : cells;
  grid.replaceChildren(...lines.map(newRow));
  moveCursor(resized ? cellAt([width >> 1, height >> 1]) : cursor, focused);
  return true;
}

/** @param {number} x @param {number} y */
function newCell(x, y) {
  const cell = make("div", { role: "gridcell", tabIndex: -1 });
  Object.assign(cell.dataset, { x, y });
  return cell;
}

/** @param {HTMLElement[]} line */
function newRow(line) {
  const row = make("div", { role: "row" });
  row.append(...line);
  return row;
}
