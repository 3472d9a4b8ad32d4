// A tiling: a block of cells that repeats across and down. It mirrors engine/grids/tiling.py.

/** @import { Square } from "./index.js" */
import { refuse, shown } from "./errors.js";
import { crossedOrOverlapping } from "./overlap.js";
import { TILING_LIMITS as MOST, TILINGS } from "./tables.js";

/** @typedef {[dx: number, dy: number, sideBySide: boolean]} Touch */

export const DRAWN = "drawn";
const KEYS = ["unit", "repeat", "rows"];

/** Row by row. @param {readonly any[]} a @param {readonly any[]} b */
export const byRows = (a, b) => a[1] - b[1] || a[0] - b[0];

/** The remainder, which is never below 0. @param {number} n @param {number} by */
export const mod = (n, by) => ((n % by) + by) % by;

/** @param {number} width @param {number} height @returns {Square[]} */
export const squaresOf = (width, height) =>
  Array.from({ length: width * height }, (_, at) => [at % width, Math.floor(at / width)]);

/** @param {Square[]} corners */
const edgesOf = (corners) => corners.map((corner, at) => `${[corner, corners.at(at - 1)].sort()}`);

export class Tiling {
  /** @type {Touch[][] | undefined} */
  #touches;

  /** @param {string} kind @param {{unit: number[], repeat: number[], rows: number[][][][]}} keys */
  constructor(kind, { unit, repeat, rows }) {
    this.kind = kind;
    this.keys = structuredClone({ unit, repeat, rows });
    /** Its cells across and down. */
    this.block = [rows[0].length, rows.length];
  }

  /** @param {Square} square @returns {Square[]} */
  corners([x, y]) {
    const [{ repeat, rows }, [width, height]] = [this.keys, this.block];
    const [left, top] = [Math.floor(x / width) * repeat[0], Math.floor(y / height) * repeat[1]];
    return rows[mod(y, height)][mod(x, width)].map(([cx, cy]) => [left + cx, top + cy]);
  }

  /** The neighbours of each cell of the block, row by row, where the tiling has no end. */
  get touches() {
    if (this.#touches) return this.#touches;
    const [[width, height], [across, down]] = [this.block, this.keys.repeat];
    this.#touches = squaresOf(width, height).map(([x, y], _, cells) => {
      const own = this.corners([x, y]);
      const edges = new Set(edgesOf(own));
      /** @type {Map<string, Touch>} */
      const found = new Map();
      for (const other of cells) {
        for (const [ox, oy] of this.corners(other)) {
          for (const [cx, cy] of own) {
            if ((cx - ox) % across || (cy - oy) % down) continue;
            const [nx, ny] = [other[0] + ((cx - ox) / across) * width, other[1] + ((cy - oy) / down) * height];
            found.set(`${nx},${ny}`, [nx - x, ny - y, edgesOf(this.corners([nx, ny])).some((edge) => edges.has(edge))]);
          }
        }
      }
      found.delete(`${x},${y}`);
      return [...found.values()].sort(byRows);
    });
    return this.#touches;
  }

  /** @param {number} x @param {number} y */
  touchesOf(x, y) {
    return this.touches[(y % this.block[1]) * this.block[0] + (x % this.block[0])];
  }
}

export const BUILT_IN = new Map(Object.entries(TILINGS).map(([kind, keys]) => [kind, new Tiling(kind, keys)]));

/** @param {any} value */
const isList = (value) => Array.isArray(value) && value.length > 0;

/** @param {any} value @param {number} least @param {number} most */
const isPair = (value, least, most, isNumber = Number.isInteger) =>
  isList(value) && value.length === 2 && [...value].every((n) => isNumber(n) && least <= n && n <= most);

/** Return a user's tiling from the keys of its file, or refuse it. @param {Record<string, any>} keys */
export function drawnTiling(keys) {
  for (const key of Object.keys(keys)) {
    if (!KEYS.includes(key)) refuse(`a tiling has no key ${shown(key)}, only ${KEYS.join(", ")}`);
  }
  const { unit = [1, 1], repeat, rows } = keys;
  if (!isPair(unit, MOST.units[0], MOST.units[1], Number.isFinite)) {
    refuse(`a tiling's unit is two lengths from ${MOST.units.join(" to ")}, such as [0.866, 0.5], not ${shown(unit)}`);
  }
  if (!isPair(repeat, 1, MOST.farthest)) {
    refuse(`a tiling needs repeat: two whole numbers from 1 to ${MOST.farthest}, such as [2, 6], not ${shown(repeat)}`);
  }
  if (!isList(rows) || ![...rows].every((row) => isList(row) && row.length === rows[0].length)) {
    refuse("a tiling needs rows: lists of cells, with as many cells in each");
  }
  const count = rows.length * rows[0].length;
  if (count > MOST.cells) refuse(`the tiling's block has ${count} cells, past the limit of ${MOST.cells}`);
  for (const [x, y] of squaresOf(rows[0].length, rows.length)) checkCell(`the tiling's cell ${x},${y}`, rows[y][x]);
  return checked(new Tiling(DRAWN, { unit, repeat, rows }));
}

/** @param {string} what @param {any} cell */
function checkCell(what, cell) {
  if (!isList(cell) || cell.length < 3 || cell.length > MOST.corners) {
    refuse(`${what} must list 3 to ${MOST.corners} corners, not ${shown(cell)}`);
  }
  for (const corner of cell) {
    if (isPair(corner, -MOST.farthest, MOST.farthest)) continue;
    refuse(`${what} has the corner ${shown(corner)}, but a corner is two whole numbers from -${MOST.farthest} to ${MOST.farthest}`);
  }
  if (new Set(cell.map(String)).size < cell.length) refuse(`${what} lists a corner twice`);
}

/** @param {Tiling} tiling */
function checked(tiling) {
  const [{ repeat, rows }, [width, height]] = [tiling.keys, tiling.block];
  for (const [axis, way] of ["across", "down"].entries()) {
    const along = rows.flat(2).map((corner) => corner[axis]);
    const span = Math.max(...along) - Math.min(...along);
    if (span <= MOST.repeats * repeat[axis]) continue;
    refuse(`the tiling's cells span ${span} ${way}, but it repeats after ${repeat[axis]}; a block may span ${MOST.repeats} repeats at most`);
  }
  const patch = squaresOf((MOST.repeats + 1) * width, (MOST.repeats + 1) * height);
  const [one, other] = crossedOrOverlapping(patch.map((cell) => tiling.corners(cell))).map((place) => patch[place]);
  if (one && one === other) refuse(`the tiling's cell ${one} is flat or crosses itself; list its corners in order around it`);
  if (one) refuse(`the tiling's cells ${one} and ${other} overlap; check their corners, and repeat`);
  for (const [x, y] of squaresOf(width, height)) {
    const { length } = tiling.touchesOf(x, y);
    if (length <= MOST.neighbours) continue;
    refuse(`the tiling's cell ${x},${y} shares a corner with ${length} others, but a cell may have ${MOST.neighbours} neighbours at most`);
  }
  return tiling;
}
