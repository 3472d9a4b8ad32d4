// Boards: checking what a caller gives, and the JSON of what the module has proved.

/** @import { Engine } from "./engine.js" */
/** @import { Grid } from "./grid.js" */
/** @import { Board, Difficulty, Pattern, ProvedBoard, Square } from "./index.js" */
import { BadInputError, shown } from "./errors.js";
import { gridOf, perGrid, squareAt } from "./grid.js";
import { PATTERNS, TECHNIQUES } from "./tables.js";

/** @typedef {{grid: Grid, start: Square, layout: Uint8Array}} Layout */

const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

/** Check a board, and give it a byte for each square: 1 for a mine.
 * @param {any} board @returns {Layout} */
export function layoutOf(board) {
  if (board === null || typeof board !== "object" || Array.isArray(board)) {
    throw new BadInputError(`a board has width, height, start and mines; this is ${shown(board)}`);
  }
  const grid = gridOf(board);
  const layout = new Uint8Array(grid.width * grid.height);
  if (typeof board.mines === "string") unpackHex(board.mines, layout, grid);
  else if (Array.isArray(board.mines)) {
    for (const mine of board.mines) {
      if (layout[grid.check("the mine", mine)]++) {
        throw new BadInputError(`the mine ${mine} is listed twice`);
      }
    }
  } else throw new BadInputError(`mines must be [x, y] pairs or hex, not ${shown(board.mines)}`);
  if (layout[grid.check("the start", board.start)]) {
    throw new BadInputError(`the start ${board.start} is on a mine`);
  }
  return { grid, start: [board.start[0], board.start[1]], layout };
}

/** @param {string} text @param {Uint8Array} layout @param {Grid} grid */
function unpackHex(text, layout, grid) {
  const digits = 2 * Math.ceil(layout.length / 8);
  if (text.length !== digits || /[^0-9a-f]/i.test(text)) {
    throw new BadInputError(`this board's mines take ${digits} hex digits, not ${shown(text)}`);
  }
  for (let at = 0; at < 4 * digits; at++) {
    if (!((Number.parseInt(text[at >> 2], 16) >> (~at & 3)) & 1)) continue;
    if (at >= layout.length) throw new BadInputError("a mine lies past the board's last square");
    if (grid.isGap(at)) grid.check("the mine", squareAt(at, grid.width));
    layout[at] = 1;
  }
}

/** Return the layout in the module's buffer as an exported board, with these grades.
 * @param {Engine} engine @param {Grid} grid
 * @param {Square} start @param {ArrayLike<number>} grades
 * @returns {ProvedBoard} */
export function boardInBuffer(engine, grid, start, grades) {
  const { width, height } = grid;
  const packed = engine.buffer.subarray(0, (width * height + 7) >> 3);
  /** @type {Square[]} */
  const mines = [];
  for (let byte = 0; byte < packed.length; byte++) {
    for (let bits = packed[byte] << 24; bits; bits ^= 0x80000000 >>> Math.clz32(bits)) {
      const at = 8 * byte + Math.clz32(bits);
      mines.push([at % width, (at / width) | 0]);
    }
  }
  /** @type {ProvedBoard} */
  const board = {
    width,
    height,
    start: [start[0], start[1]],
    mines,
    id: idOf(grid, packed),
    mine_count: mines.length,
    technique: /** @type {any} */ (TECHNIQUES[grades[0]]),
    bbbv: grades[1],
    openings: grades[2],
    pair_rounds: grades[3],
    search_rounds: grades[4],
    count_rounds: grades[5],
  };
  if (grid.json) board.grid = grid.json;
  return board;
}

/** 64-bit FNV-1a, in two halves: BigInt would cost more than the deal.
 * @param {number[]} before @param {Int8Array} bytes */
function hashed(before, bytes) {
  let high = before[0] | 0;
  let low = before[1] | 0;
  for (let at = 0; at < bytes.length; at++) {
    low ^= bytes[at] & 255;
    const carry = ((low >>> 16) * 0x1b3 + (((low & 0xffff) * 0x1b3) >>> 16)) >>> 16;
    high = (Math.imul(high, 0x1b3) + (low << 8) + carry) | 0;
    low = Math.imul(low, 0x1b3);
  }
  return [high, low];
}

const idBasis = perGrid(({ width, height, idText }) =>
  hashed([0xcbf29ce4, 0x84222325], new Int8Array([width, height, ...new TextEncoder().encode(idText)])),
);

/** @param {Grid} grid @param {Int8Array} packed */
function idOf(grid, packed) {
  const halves = hashed(idBasis(grid), packed);
  const hex = (/** @type {number} */ n) =>
    HEX[n >>> 24] + HEX[(n >>> 16) & 255] + HEX[(n >>> 8) & 255] + HEX[n & 255];
  return hex(halves[0]) + hex(halves[1]);
}

/** Prove and rate a board. Return null if it needs a guess.
 * @param {Engine} engine @param {Board} board
 * @returns {(ProvedBoard & Difficulty) | null} */
export function grade(engine, board) {
  const { grid, start, layout } = layoutOf(board);
  engine.use(grid);
  const packed = engine.buffer.fill(0, 0, (layout.length + 7) >> 3);
  layout.forEach((mine, at) => (packed[at >> 3] |= mine << (~at & 7)));
  if (!engine.call("rate", grid.width, grid.height, ...start)) return null;
  const results = engine.results;
  const [tier, stalls, zini, par, rating, lessons, ...offers] = results.subarray(7, 25);
  const names = /** @type {Pattern[]} */ (PATTERNS.map(({ name }) => name));
  return {
    ...boardInBuffer(engine, grid, start, results.subarray(1)),
    tier,
    stalls,
    patterns: Object.fromEntries(names.map((name, n) => [name, offers[n]]).filter(([, n]) => n)),
    par_seconds: par / 100,
    rating: rating / 100,
    opened: results[25] / 10,
    zini,
    lessons: names.filter((_, number) => (lessons >> number) & 1),
  };
}
