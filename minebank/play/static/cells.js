// Which cells a view has, which of them are neighbours, and what their marks mean.

/** @import { BackEnd, Grid, Square, View } from "./types.js" */

export const GAP = " ";

/** @type {BackEnd["gridOf"]} */
let gridOf;

/** A back end may import this file, so it is not imported here. @param {BackEnd} backEnd */
export function takeGridsFrom(backEnd) {
  gridOf = backEnd.gridOf;
}

/** Return a view's grid, or null for a plain rectangle of squares. @param {View} view @returns {Grid | null} */
export function gridIn({ rows, grid }) {
  return (grid && gridOf?.({ width: rows[0].length, height: rows.length, grid })) ?? null;
}

/** Return a way to list a cell's neighbours, row by row. @param {View} view @returns {(square: Square) => Square[]} */
export function neighboursIn(view) {
  const grid = gridIn(view);
  if (grid) return ([x, y]) => grid.neighbours(x, y);
  return ([x, y]) => {
    const near = [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((right) => /** @type {Square} */ ([x + right, y + down])));
    return near.filter(([nx, ny]) => view.rows[ny]?.[nx] && (nx !== x || ny !== y));
  };
}

/** List the cells whose marks pass a test, row by row.
 * @param {string[]} rows @param {(mark: string) => unknown} test @returns {Square[]} */
export function cellsOf(rows, test = (mark) => mark !== GAP) {
  return rows.flatMap((row, y) => [...row].flatMap((mark, x) => (test(mark) ? [[x, y]] : [])));
}

/** Return the first of the cells that are nearest to the middle. @param {string[]} rows @returns {Square} */
export function middleOf(rows) {
  const [across, down] = [rows[0].length >> 1, rows.length >> 1];
  if (rows[down][across] !== GAP) return [across, down];
  const away = (/** @type {Square} */ [x, y]) => (x - across) ** 2 + (y - down) ** 2;
  return cellsOf(rows).reduce((best, cell) => (away(cell) < away(best) ? cell : best));
}

/** Return the number that a mark shows, or NaN. 10 to 12 are a to c. @param {string} mark */
export const numberOf = (mark) => Number.parseInt(mark, 13);

/** Say what a number counts on a board that is not plain. @param {View} view */
export function countedIn(view) {
  const counts = cellsOf(view.rows).map(neighboursIn(view)).map(({ length }) => length);
  const most = Math.max(...counts);
  const many = counts.every((each) => each === most) ? `the ${most}` : `up to ${most}`;
  const edges = view.grid?.wrap ? " Opposite edges are joined, and the faded border shows what lies across." : "";
  return `A number counts the mines in ${many} ${nounOf(view)}s that share a corner with it.${edges}`;
}

/** What a player would call a cell. @param {View} [view] */
export const nounOf = (view) => ((view?.grid?.kind ?? "square") === "square" ? "square" : "cell");
