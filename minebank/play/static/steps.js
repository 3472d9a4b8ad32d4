// Where a key takes the cursor: along a row or a column, over gaps and across wrapped edges.

/** @import { Square } from "./types.js" */
import { GAP } from "./cells.js";

/** Return the cell one step on. A step of more than 1 goes to the end of the line.
 * @param {string[]} rows @param {boolean} wrap @param {Square} from @param {number} right @param {number} down
 * @returns {Square} */
export function step(rows, wrap, from, right, down) {
  const [[x, y], by] = [from, right + down];
  const isFar = Math.abs(by) > 1;
  const ahead = right ? after(x, rows[0].length, by, wrap && !isFar) : after(y, rows.length, by, wrap && !isFar);
  const inLine = ahead.map((at) => /** @type {Square} */ (right ? [at, y] : [x, at])).filter(([nx, ny]) => rows[ny][nx] !== GAP);
  if (right || isFar) return inLine.at(isFar ? -1 : 0) ?? from;
  const next = ahead.find((at) => rows[at].trim());
  if (next === undefined) return from;
  // The next row is passed over only if another column leads into it. So every cell can be reached.
  const columns = [...rows[next]].flatMap((mark, at) => (mark === GAP ? [] : [at]));
  if (inLine.length && columns.some((at) => rows[y][at] !== GAP)) return inLine[0];
  return [columns.reduce((best, at) => (Math.abs(at - x) < Math.abs(best - x) ? at : best)), next];
}

/** List the places on a line that come after one.
 * @param {number} at @param {number} length @param {number} way @param {boolean} wrap */
function after(at, length, way, wrap) {
  const places = Array.from({ length: length - 1 }, (_, steps) => at + Math.sign(way) * (steps + 1));
  return wrap ? places.map((place) => (place + length) % length) : places.filter((place) => place >= 0 && place < length);
}
