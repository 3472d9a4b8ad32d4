// A board's ID, as minebank play and Tatham's Mines write it. After its #, a link has a
// check, a slash and an ID. An older link has the ID alone. Any board but a plain one has its
// grid before its size. formats/programs/own_links.py is its twin.

/** @import { GridJson, Square } from "./types.js" */
import { gridOf, squareAt } from "../minebank/grid.js";
import { gridText, splitGrid } from "./grid-id.js";
import { sha1 } from "./sha1.js";

/** @typedef {{width: number, height: number, mines: readonly Square[], grid?: GridJson | null}} Layout */

// The game's own parameters may follow the size: n and a mine count, a, and X and Y for a click.
const ID = /^(\d{1,3})(?:x(\d{1,3}))?(?:n(\d+))?[a-z]?(?:x\d+y\d+a?)?:(?:(\d+),(\d+),)?([um]?)([0-9a-f]+)$/;

/** XOR with a stream of digests, so that doing it twice undoes it. @param {number[]} data @param {number[]} seed */
function scramble(data, seed) {
  /** @type {number[]} */
  const stream = [];
  for (let block = 0; stream.length < data.length; block++) {
    stream.push(...sha1([...seed, ...new TextEncoder().encode(String(block))]));
  }
  return data.map((byte, at) => byte ^ stream[at]);
}

/** @param {number[]} bytes @param {number} squares @param {boolean} undo */
function mask(bytes, squares, undo) {
  let [left, right] = [bytes.slice(0, bytes.length >> 1), bytes.slice(bytes.length >> 1)];
  if (!undo) left = scramble(left, right);
  right = scramble(right, left);
  right[right.length - 1] &= 255 << (-squares & 7);
  if (undo) left = scramble(left, right);
  return [...left, ...right];
}

/** Return the masked ID. @param {Layout & {start: Square}} board */
export function idOf(board) {
  const { width, height, start, mines } = board;
  const digits = (/** @type {number[]} */ bytes) => hex(bytes).slice(0, Math.ceil((width * height) / 4));
  const grid = gridOf(board).json;
  const before = grid ? gridText(grid, grid.gaps?.length ? digits(packed(grid.gaps, board)) : "") : "";
  return `${before}${width}x${height}:${start},m${digits(mask(packed(mines, board), width * height, false))}`;
}

/** @param {readonly Square[]} squares @param {{width: number, height: number}} size @returns {number[]} */
function packed(squares, { width, height }) {
  const bytes = Array(Math.ceil((width * height) / 8)).fill(0);
  for (const [x, y] of squares) bytes[(y * width + x) >> 3] |= 128 >> ((y * width + x) & 7);
  return bytes;
}

/** @param {string} digits */
const bytesOf = (digits) => (`${digits}0`.match(/../g) ?? []).map((pair) => Number.parseInt(pair, 16));
/** List the bits that are set. @param {number[]} bytes */
const placesIn = (bytes) => [...Array(8 * bytes.length).keys()].filter((at) => bytes[at >> 3] & (128 >> (at & 7)));

/** @param {number[]} bytes */
function hex(bytes) {
  return bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Return an ID as a link holds it. @param {string} id */
export const withCheck = (id) => `${hex(sha1([...new TextEncoder().encode(id)])).slice(0, 6)}/${id}`;

/** Read an ID, or a link that ends in one. @param {string} text @returns {Layout & {start: Square | null}} */
export function parseId(text) {
  const bare = text
    .slice(text.indexOf("#") + 1)
    .replace(/\s/g, "")
    .replace(/%([0-9a-f]{2})/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    .toLowerCase()
    .replace(/(?<=[0-9a-z])[^0-9a-z]+$/, ""); // the end of a sentence, or a bracket
  const id = /^(?:[0-9a-f]{6}|[^/:]*(?=\/.*:))\/(.+)$/.exec(bare)?.[1]; // a link that was cut may have no colon
  if (id && withCheck(id) !== bare) throw new Error("this link is damaged; copy all of it, or ask for it again");
  const { grid, gapDigits, rest } = splitGrid(id ?? bare);
  const match = ID.exec(rest);
  if (!match) throw new Error("this is not a board's link, nor an ID such as 4x3:0,0,u001");
  const [, across, down = across, count, x, y, kind, digits] = match;
  const [width, height] = [Number(across), Number(down)];
  const squares = width * height;
  const wanted = Math.ceil(squares / 4);
  if (digits.length !== wanted) {
    throw new Error(`a ${width}x${height} board's ID has ${wanted} digits, and this has ${digits.length}; copy all of it`);
  }
  const places = placesIn(kind === "m" ? mask(bytesOf(digits), squares, true) : bytesOf(digits));
  if (places.some((at) => at >= squares)) throw new Error(`a mine lies past the last square of the ${width}x${height} board`);
  if (count && Number(count) !== places.length) {
    throw new Error(`the mine count is given as ${count}, but the layout has ${places.length}`);
  }
  const gaps = placesIn(bytesOf(gapDigits));
  if (gapDigits && (gapDigits.length !== wanted || gaps.some((at) => at >= squares))) {
    throw new Error(`this ID's gaps do not fit a ${width}x${height} board; copy all of it`);
  }
  const named = (/** @type {number} */ at) => squareAt(at, width);
  const json = grid && gridOf({ width, height, grid: { ...grid, gaps: gaps.map(named) } }).json;
  return { width, height, ...(json && { grid: json }), mines: places.map(named), start: x ? [Number(x), Number(y)] : null };
}
