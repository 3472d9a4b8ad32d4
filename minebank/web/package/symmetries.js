// The mirrors and turns that lay a grid's whole drawing on itself. It mirrors engine/grids/symmetries.py.

/** @import { Grid } from "./grid.js" */
/** @import { Square } from "./index.js" */
import { perGrid, squareAt } from "./grid.js";

const NEAR = 0.25; // of a unit. A file gives its units to a few decimals, so a turn is never exact

/** @param {Square[]} corners */
const nameOf = (corners) => `${corners.map(String).sort()}`;

/** Return where each takes each cell, by their numbers. The first moves nothing. */
export const symmetries = perGrid((grid) => {
  const { cells, tiling } = grid;
  const [across, down] = tiling.keys.unit;
  const outlines = cells.map((at) => tiling.corners(squareAt(at, grid.width)));
  const byName = new Map(outlines.map((corners, place) => [nameOf(corners), cells[place]]));
  const every = outlines.flat();
  const [midX, midY] = [0, 1].map((axis) => every.reduce((sum, corner) => sum + corner[axis], 0) / every.length);
  const centred = (/** @type {Square} */ [x, y]) => [(x - midX) * across, (y - midY) * down];
  const points = every.map(centred).sort((a, b) => Math.hypot(...b) - Math.hypot(...a));
  const [[farX, farY], radius] = [points[0], Math.hypot(...points[0])];
  const found = [new Map(cells.map((at) => [at, at]))];
  // Each takes the farthest corner to one that is as far.
  for (const [toX, toY] of points.filter((point) => Math.hypot(...point) > radius - NEAR * Math.min(across, down))) {
    for (const flip of [1, -1]) {
      const [cos, sin] = [toX * farX + toY * flip * farY, toY * farX - toX * flip * farY].map((n) => n / radius ** 2);
      /** @param {Square} corner @returns {Square} */
      const moved = (corner) => {
        const [x, y] = centred(corner);
        return [nearest((cos * x - sin * flip * y) / across + midX), nearest((sin * x + cos * flip * y) / down + midY)];
      };
      const to = new Map();
      const fits = outlines.every((corners, place) => {
        const image = byName.get(nameOf(corners.map(moved)));
        return image !== undefined && to.set(cells[place], image);
      });
      if (fits && keepsNeighbours(grid, to)) found.push(to);
    }
  }
  return found;
});

/** @param {number} n */
const nearest = (n) => (Math.abs(n - Math.round(n)) > NEAR ? Number.NaN : Math.round(n));

/** A turn of a wrapped shape may fit its drawing, and not what meets across the edges.
 * @param {Grid} grid @param {Map<number, number>} to */
const keepsNeighbours = (grid, to) =>
  !grid.wrap || [...to].every(([at, image]) => `${grid.around(at).map((n) => to.get(n)).sort()}` === `${grid.around(image).sort()}`);
