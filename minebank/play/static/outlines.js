// Where the cells of a grid lie on the board. A length of 1 is the side of a plain board's square.

/** @import { Point } from "./polygons.js" */
/** @import { Grid, Square } from "./types.js" */
import { areaOf, boundsOf, circleIn, pathIn } from "./polygons.js";

/** A cell, or its copy beyond a wrapped edge. `room` is the width of the circle that it holds.
 * @typedef {{square: Square, isCopy: boolean, corners: Point[], middle: Point, room: number, path: string}} Place */
/** @typedef {{size: number[], places: Place[]}} Layout */

const INSET = 0.045;
const ROUND = 0.13;

/** @param {Grid} grid @param {Square[]} cells @param {boolean} turned whether x runs down @returns {Layout} */
export function layOut(grid, cells, turned) {
  const own = cells.map((square) => ({ square, isCopy: false, corners: grid.outline(...square) }));
  const all = grid.wrap ? [...own, ...copiesOf(grid, cells)] : own;
  const areas = own.map(({ corners }) => Math.abs(areaOf(corners)));
  const mean = areas.reduce((sum, area) => sum + area) / areas.length;
  // Where the cells differ, the small ones too must be fit for a finger.
  const side = Math.sqrt(Math.max(mean / 4, Math.min(mean, 1.5 * Math.min(...areas))));
  const [[left, right], [top, bottom]] = boundsOf(all.flatMap(({ corners }) => corners));
  /** @type {(point: Point) => Point} */
  const placed = ([x, y]) => (turned ? [(y - top) / side, (x - left) / side] : [(x - left) / side, (y - top) / side]);
  /** @type {Map<string, ReturnType<typeof lookOf>>} a tiling has few different outlines */
  const looks = new Map();
  const places = all.map((cell) => {
    const corners = cell.corners.map(placed);
    const [x, y] = corners[0];
    const outline = corners.map(([cx, cy]) => /** @type {Point} */ ([cx - x, cy - y]));
    const key = String(outline.flat().map((n) => Math.round(1000 * n)));
    const look = looks.get(key) ?? lookOf(outline);
    looks.set(key, look);
    const middle = /** @type {Point} */ ([x + look.middle[0], y + look.middle[1]]);
    return { ...cell, corners, middle, room: 2 * look.radius, path: `M${x.toFixed(4)} ${y.toFixed(4)}${look.path}` };
  });
  return { size: [...placed([right, bottom])], places };
}

/** @param {Point[]} outline */
function lookOf(outline) {
  const circle = circleIn(outline);
  return { ...circle, path: pathIn(outline, Math.min(INSET, circle.radius / 4), ROUND) };
}

/** Return a copy of each cell wherever it touches the board from across an edge. @param {Grid} grid @param {Square[]} cells */
function copiesOf(grid, cells) {
  const [across, down] = grid.period;
  const isWhole = (/** @type {number} */ n) => Math.abs(n - Math.round(n)) < 1e-7;
  const outlines = new Map(cells.map((square) => [String(square), grid.outline(...square)]));
  /** @type {Map<string, {square: Square, isCopy: boolean, corners: Point[]}>} */
  const copies = new Map();
  for (const cell of cells) {
    for (const square of grid.neighbours(...cell)) {
      const [mine = [], its = []] = [cell, square].map((each) => outlines.get(String(each)));
      for (const [x, y] of mine) {
        // Neighbours share a corner, once one of them is moved by whole periods.
        const shared = its.find(([cx, cy]) => isWhole((x - cx) / across) && isWhole((y - cy) / down));
        if (!shared) continue;
        const [right, lower] = [Math.round((x - shared[0]) / across), Math.round((y - shared[1]) / down)];
        if (right || lower) {
          copies.set(`${square} ${right} ${lower}`, { square, isCopy: true, corners: its.map(([cx, cy]) => [cx + right * across, cy + lower * down]) });
        }
        break;
      }
    }
  }
  return [...copies.values()];
}
