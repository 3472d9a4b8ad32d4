// The cells of a board, and which are neighbours. It mirrors engine/grids/grid.py.
// A square's number is y * width + x.

/** @import { GridJson, Square } from "./index.js" */
/** @import { Tiling } from "./tiling.js" */
import { isObject, refuse, shown, whole } from "./errors.js";
import { LIMITS } from "./tables.js";
import { BUILT_IN, byRows, DRAWN, drawnTiling, mod, squaresOf } from "./tiling.js";

const MOST_KEPT = 64;

/** @type {Map<string | number, Grid>} */
const kept = new Map();
/** A grid's own `json` is frozen, so a board that shares it needs no look at its gaps.
 * @type {WeakMap<object, Grid>} */
const owners = new WeakMap();

/** Return a square's number.
 * @param {string} what @param {any} square @param {number} width @param {number} height */
function checkSquare(what, square, width, height) {
  if (!Array.isArray(square) || square.length !== 2 || !Number.isInteger(square[0]) || !Number.isInteger(square[1])) {
    refuse(`${what} must be two whole numbers [x, y], not ${shown(square)}`);
  }
  const [x, y] = square;
  if (x < 0 || x >= width || y < 0 || y >= height) refuse(`${what} ${x},${y} is off the ${width}x${height} board`);
  return y * width + x;
}

/** @param {number} at @param {number} width @returns {Square} */
export const squareAt = (at, width) => [at % width, Math.floor(at / width)];

/** @template T @param {T} value @returns {T} */
function frozen(value) {
  if (typeof value === "object") Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

export class Grid {
  #gaps;
  /** @type {Int32Array | undefined} */
  #table;

  /** @param {number} width @param {number} height @param {Tiling} tiling
   * @param {boolean} wrap @param {Square[]} gaps */
  constructor(width, height, tiling, wrap, gaps) {
    if (typeof wrap !== "boolean") refuse(`a grid's wrap is true or false, not ${shown(wrap)}`);
    const [{ kind, keys, block }, isDrawn] = [tiling, tiling.kind === DRAWN];
    this.#gaps = new Set(Array.from(gaps, (gap) => checkSquare("the gap", gap, width, height)));
    const listed = [...this.#gaps].map((at) => squareAt(at, width)).sort(byRows);
    this.width = width;
    this.height = height;
    this.tiling = tiling;
    this.kind = /** @type {GridJson["kind"]} */ (kind);
    this.wrap = wrap;
    this.plain = kind === "square" && !wrap && !listed.length;
    this.cellCount = width * height - listed.length;
    this.json = /** @type {GridJson | null} */ (this.plain ? null : frozen({ kind, wrap, gaps: listed, ...(isDrawn && keys) }));
    this.idText = this.plain ? "" : JSON.stringify([kind, wrap, listed, ...(isDrawn ? [keys.repeat, keys.rows] : [])]);
    /** Two grids are the same if this is. */
    this.key = `${width},${height}${this.idText}${keys.unit}`;
    this.period = frozen([width, height].map((side, axis) => (side / block[axis]) * keys.repeat[axis] * keys.unit[axis]));
    if (!this.plain && Math.max(width, height) > LIMITS.gridSide) {
      refuse(`the size is ${this}, but only a plain rectangle of squares may have a side above ${LIMITS.gridSide}`);
    }
    if (!this.cellCount) refuse("the shape has no cell: all of it is gaps");
    if (wrap) checkWrap(this);
    if (this.json) owners.set(this.json, this);
  }

  /** @param {number} x @param {number} y */
  has(x, y) {
    return x >= 0 && x < this.width && y >= 0 && y < this.height && !this.isGap(y * this.width + x);
  }

  /** @param {number} at */
  isGap(at) {
    return !this.plain && this.#gaps.has(at);
  }

  /** Return a cell's number. `what` names it, such as "the start". @param {string} what @param {any} square */
  check(what, square) {
    const at = checkSquare(what, square, this.width, this.height);
    return this.isGap(at) ? refuse(`${what} ${square} is in a gap, where the board has no cell`) : at;
  }

  /** @param {number} x @param {number} y */
  neighbours(x, y) {
    return this.around(checkSquare("the square", [x, y], this.width, this.height)).map((at) => squareAt(at, this.width));
  }

  /** List the numbers of a square's neighbours, row by row. @param {number} at */
  around(at) {
    const x = at % this.width;
    const y = Math.floor(at / this.width);
    const found = [];
    for (const touch of this.isGap(at) ? [] : this.tiling.touchesOf(x, y)) {
      const other = this.#numberOf(x + touch[0], y + touch[1]);
      if (other >= 0) found.push(other);
    }
    return this.wrap ? found.sort((a, b) => a - b) : found;
  }

  /** @param {number} x @param {number} y @returns {Square[]} */
  outline(x, y) {
    const [across, down] = this.tiling.keys.unit;
    return this.tiling.corners([x, y]).map(([cx, cy]) => [cx * across, cy * down]);
  }

  /** The numbers of the cells, row by row. */
  get cells() {
    return [...Array(this.width * this.height).keys()].filter((at) => !this.isGap(at));
  }

  /** The most neighbours that a cell of the tiling has. */
  get degree() {
    return Math.max(1, ...this.tiling.touches.map(({ length }) => length));
  }

  /** What the module's `grid` takes, as docs/webassembly.md lays it out. */
  get table() {
    const { width, height, degree } = this;
    this.#table ??= Int32Array.from(squaresOf(width, height).flatMap(([x, y], at) => {
      const row = [...Array(degree).fill(at), this.isGap(at) ? -1 : 0];
      for (const [direction, [dx, dy, sideBySide]] of this.tiling.touchesOf(x, y).entries()) {
        const other = this.#numberOf(x + dx, y + dy);
        if (other < 0 || this.isGap(at)) continue;
        row[direction] = other;
        row[degree] |= Number(sideBySide) << direction;
      }
      return row;
    }));
    return this.#table;
  }

  /** Return `30x16`, or such as `10x10 hex, wrapped, with 4 gaps`. */
  toString() {
    const count = this.#gaps.size;
    const size = `${this.width}x${this.height}${this.kind === "square" ? "" : ` ${this.kind}`}`;
    const words = [size, this.wrap && "wrapped", count && `with ${count} gap${count > 1 ? "s" : ""}`].filter(Boolean);
    return words.join(words[2] ? ", " : " ");
  }

  /** Return the cell at a place that may be past an edge, or -1. @param {number} x @param {number} y */
  #numberOf(x, y) {
    const across = this.wrap ? mod(x, this.width) : x;
    const down = this.wrap ? mod(y, this.height) : y;
    return this.has(across, down) ? down * this.width + across : -1;
  }
}

/** Make a function that does its work once for each grid. @template T @param {(grid: Grid) => T} work */
export function perGrid(work) {
  const done = new WeakMap();
  return (/** @type {Grid} */ grid) => /** @type {T} */ (done.get(grid) ?? done.set(grid, work(grid)).get(grid));
}

/** @param {Grid} grid */
function checkWrap({ width, height, tiling }) {
  const [across, down] = tiling.block;
  const what = `a ${tiling.kind} grid of ${width}x${height}`;
  if (width % across || height % down) {
    const size = `${width + mod(-width, across)}x${height + mod(-height, down)}`;
    refuse(`${what} cannot wrap: its pattern repeats every ${across}x${down} cells, and the size must be whole blocks of that, such as ${size}`);
  }
  for (const [x, y] of squaresOf(across, down)) {
    const met = tiling.touchesOf(x, y).map(([dx, dy]) => mod(dy, height) * width + mod(dx, width));
    if (new Set([0, ...met]).size > met.length) continue;
    refuse(`${what} is too small to wrap: the cell ${x},${y} would meet itself, or one neighbour on two sides`);
  }
}

/** @param {number} width @param {number} height @param {any} json */
function fromJson(width, height, json) {
  const { kind = "square", wrap = false, gaps = [], ...keys } = json;
  if (!isObject(json) || !Array.isArray(gaps)) {
    refuse(`a grid is like {"kind": "hex", "wrap": false, "gaps": [[0, 0]]}, not ${shown(json)}`);
  }
  const tiling = kind === DRAWN ? drawnTiling(keys) : BUILT_IN.get(kind);
  if (!tiling) refuse(`unknown grid ${shown(kind)}; choose ${[...BUILT_IN.keys()].join(", ")} or ${DRAWN}`);
  for (const key of kind === DRAWN ? [] : Object.keys(keys)) {
    refuse(`a ${kind} grid has no key ${shown(key)}, only kind, wrap and gaps`);
  }
  return new Grid(width, height, tiling, wrap, gaps);
}

/** Return a board's grid, or refuse it. @param {{width: number, height: number, grid?: any}} board */
export function gridOf(board) {
  if (board instanceof Grid) return board;
  const width = whole("a board's width", board?.width, 1, LIMITS.side);
  const height = whole("a board's height", board.height, 1, LIMITS.side);
  const json = Array.isArray(board.grid?.[0]) ? null : (board.grid ?? null); // a matrix is a layout
  const owner = json && owners.get(json);
  if (owner?.width === width && owner.height === height) return /** @type {Grid} */ (owner);
  const key = json === null ? 256 * width + height : `${width},${height},${shown(json, Infinity)}`;
  if (kept.size > MOST_KEPT) kept.clear();
  if (!kept.has(key)) kept.set(key, fromJson(width, height, json ?? {}));
  return /** @type {Grid} */ (kept.get(key));
}
