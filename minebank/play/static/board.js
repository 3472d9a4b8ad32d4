// Draws the grid. It knows no rules.

const ICONS = { F: "flag", "*": "mine", "!": "mine", X: "wrong" };
const NAMES = { "#": "hidden", 0: "blank", F: "flag", "*": "mine", "!": "hit mine", X: "wrong flag" };
const SMALLEST = 22, LARGEST = 56, NARROW = 635; // pixels

export const grid = document.getElementById("board");

let width = 0, height = 0;
let turned = false; // on an upright phone, a wide board is drawn with x running down
let cells = []; // indexed [y][x]
let cursor = null; // the one cell that Tab reaches

export const cellAt = ([x, y]) => cells[y]?.[x];
export const squareOf = (cell) => [Number(cell.dataset.x), Number(cell.dataset.y)];
export const cursorCell = () => cursor;

/** Draw a view. `letters` maps "x,y" to the letter that a hint's sentence gives that square. */
export function drawBoard(view, letters) {
  fit(view.rows[0].length, view.rows.length);
  const { hint } = view;
  const clues = new Set(hint?.clues.map(String));
  const target = String(hint?.square);
  const smiley = hint?.mine === null && (hint.technique === "single" ? "simple" : "complex");
  cells.forEach((row, y) => row.forEach((cell, x) => {
    const key = `${x},${y}`;
    const role = key === target ? "target" : clues.has(key) ? "clue" : "";
    drawCell(cell, view.rows[y][x], role, key === target && smiley, letters.get(key));
  }));
  grid.classList.toggle("live", ["ready", "playing"].includes(view.state));
  grid.classList.toggle("won", view.state === "won");
  grid.setAttribute("aria-busy", view.state === "dealing");
}

export function moveCursor(cell, focus) {
  cursor?.setAttribute("tabindex", -1);
  cursor = cell;
  cell.tabIndex = 0;
  if (focus) cell.focus();
}

/** Return the cell so many steps right and down on the screen, stopping at the edge. */
export function stepFrom(cell, right, down) {
  const [x, y] = squareOf(cell);
  const [across, along] = turned ? [down, right] : [right, down];
  return cellAt([clamp(x + across, 0, width - 1), clamp(y + along, 0, height - 1)]);
}

function drawCell(cell, mark, role, smiley, letter) {
  const look = [mark, role, smiley, letter].join();
  if (cell.look === look) return;
  cell.look = look;
  cell.dataset.mark = mark;
  cell.className = role;
  if (letter) cell.dataset.letter = letter;
  else delete cell.dataset.letter;
  const icon = smiley || ICONS[mark];
  if (icon) cell.innerHTML = `<svg aria-hidden="true"><use href="#i-${icon}"/></svg>`;
  else cell.textContent = mark > "0" ? mark : "";
  const notes = [role === "clue" && "clue", smiley && `${smiley} hint`, letter];
  cell.setAttribute("aria-label", [NAMES[mark] ?? mark, ...notes].filter(Boolean).join(", "));
}

function fit(across, down) {
  const narrow = innerWidth <= NARROW;
  const room = document.documentElement.clientWidth - (narrow ? 13 : 56);
  const turn = narrow && innerHeight > innerWidth && across > down && across * SMALLEST > room;
  if (across !== width || down !== height || turn !== turned) {
    [width, height, turned] = [across, down, turn];
    build();
  }
  const [columns, rows] = turned ? [height, width] : [width, height];
  // A phone scrolls, and its height changes as it does, so there only the width counts.
  const fitting = Math.min(room / columns, narrow ? Infinity : (innerHeight - 265) / rows);
  const side = clamp(Math.floor(fitting), SMALLEST, LARGEST);
  grid.classList.toggle("small", side < 28);
  document.body.style.setProperty("--square", `${side}px`);
  document.body.style.setProperty("--board-width", `${side * columns + 5}px`);
}

function build() {
  cells = Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => {
    const cell = withRole("gridcell");
    Object.assign(cell.dataset, { x, y });
    cell.tabIndex = -1;
    return cell;
  }));
  const lines = turned ? cells[0].map((_, x) => cells.map((row) => row[x])) : cells;
  grid.replaceChildren(...lines.map((line) => withRole("row", line)));
  moveCursor(cellAt([width >> 1, height >> 1]));
}

function withRole(role, children = []) {
  const element = document.createElement("div");
  element.setAttribute("role", role);
  element.append(...children);
  return element;
}

function clamp(value, low, high) {
  return Math.max(low, Math.min(value, high));
}
