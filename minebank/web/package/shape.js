// A shape's drawing: `.` or a space is a gap, and any one other mark is a cell.
// It mirrors pipeline/settings/shape.py.

import { refuse, shown } from "./errors.js";
import { LIMITS } from "./tables.js";
import { squaresOf } from "./tiling.js";

const GAPS = ". \xa0";

/** @param {unknown} text */
export function parseShape(text) {
  if (typeof text !== "string" || !text.includes("\n")) {
    refuse(`shape must be the drawing itself, as text with a line for each row, not ${shown(text)}`);
  }
  if (text.length > LIMITS.shape) refuse(`the shape is longer than the limit of ${LIMITS.shape} characters`);
  // What cannot be seen gives no size: blanks that end a line, and lines around the drawing.
  const bare = text.normalize("NFC").replace(/^\ufeff|\ufe0f/g, "");
  const lines = bare.split("\n").map((line) => [...line.trimEnd()]);
  const mark = markOf(lines) ?? refuse("the shape has no cell; draw each cell as #, and each gap as .");
  const used = [...lines.keys()].filter((y) => lines[y].length);
  const rows = lines.slice(used[0], used[used.length - 1] + 1);
  const [width, height] = [rows.reduce((most, row) => Math.max(most, row.length), 0), rows.length];
  if (Math.max(width, height) > LIMITS.gridSide) refuse(`the shape is ${width}x${height}, but sides go up to ${LIMITS.gridSide}`);
  return { size: [width, height], gaps: squaresOf(width, height).filter(([x, y]) => rows[y][x] !== mark) };
}

/** Return the one mark that stands for a cell. @param {string[][]} lines */
function markOf(lines) {
  let mark = null;
  for (const [y, line] of lines.entries()) {
    for (const [x, each] of line.entries()) {
      if (each === mark || GAPS.includes(each)) continue;
      const where = `the shape, line ${y + 1}, column ${x + 1}`;
      if (/[\p{C}\p{Z}]/u.test(each)) {
        const what = each === "\t" ? "a tab has no fixed width" : "this character cannot be seen";
        refuse(`${where}: ${what}; draw each gap as . or a space`);
      }
      if (mark) {
        const rule = "a shape has one mark for its cells, . or a space for its gaps, and no other text";
        refuse(`${where}: ${shown(each)} is a second mark, after ${shown(mark)}; ${rule}`);
      }
      mark = each;
    }
  }
  return mark;
}
