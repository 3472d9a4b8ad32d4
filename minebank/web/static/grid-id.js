// The grid in a board's ID: `hex-wrap-gaps<hex>-`. A user's tiling is `drawn-UNIT-REPEAT-ROWS`.

/** @import { GridJson } from "./types.js" */

const FARTHEST = 255; // of a corner from 0
const LENGTH = String.raw`\d{1,3}(?:\.\d{1,20})?`;
// A corner is two numbers of 2 digits in base 36. A dot parts cells, and a comma rows.
const TILING = String.raw`drawn-(${LENGTH}x${LENGTH})-(\d{1,3}x\d{1,3})-((?:[0-9a-z]{4}[.,]?)+)`;
const WITH_GRID = new RegExp(String.raw`^(?:(?!drawn)([a-z]+)|${TILING})(-wrap)?(?:-gaps([0-9a-f]+))?-(\d+x\d+:.*)$`);

/** @param {GridJson} grid @param {string} gapDigits */
export function gridText({ kind, wrap, unit, repeat, rows }, gapDigits) {
  const digits = (/** @type {number} */ number) => (number + FARTHEST).toString(36).padStart(2, "0");
  const cells = rows?.map((row) => row.map((cell) => cell.flat().map(digits).join("")).join(".")).join(",");
  const parts = [kind, unit?.join("x"), repeat?.join("x"), cells, wrap && "wrap", gapDigits && `gaps${gapDigits}`];
  return `${parts.filter(Boolean).join("-")}-`;
}

/** Return the grid that an ID begins with, but for its gaps, and what follows it.
 * @param {string} id @returns {{grid: GridJson | null, gapDigits: string, rest: string}} */
export function splitGrid(id) {
  if (!/^[a-z]+-[^:]*\dx\d+:/.test(id)) return { grid: null, gapDigits: "", rest: id };
  const match = WITH_GRID.exec(id);
  if (!match) throw new Error("this ID's grid is damaged; copy all of it, or ask for it again");
  const [, kind = "drawn", unit, repeat, cells, wrap, gapDigits = "", rest] = match;
  const pairOf = (/** @type {string} */ text) => text.split("x").map(Number);
  const cornersOf = (/** @type {string} */ cell) =>
    [...cell.matchAll(/(..)(..)/g)].map(([, ...pair]) => pair.map((digits) => Number.parseInt(digits, 36) - FARTHEST));
  const tiling = cells && { unit: pairOf(unit), repeat: pairOf(repeat), rows: cells.split(",").map((row) => row.split(".").map(cornersOf)) };
  return { grid: { kind: /** @type {GridJson["kind"]} */ (kind), wrap: Boolean(wrap), ...tiling }, gapDigits, rest };
}
