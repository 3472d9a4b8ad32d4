// The settings `grid`, `wrap` and `shape`, which together with the size give a grid.

/** @import { Settings } from "./index.js" */
import { isObject, refuse, shown, whole } from "./errors.js";
import { gridOf, perGrid, squareAt } from "./grid.js";
import { parseShape } from "./shape.js";
import { LIMITS } from "./tables.js";
import { BUILT_IN, DRAWN, drawnTiling } from "./tiling.js";

/** @typedef {Omit<Settings, "grid" | "shape"> & {grid?: any, shape?: any}} Split */

/** @param {any} size */
function sidesOf(size) {
  if (!Array.isArray(size) || size.length !== 2) refuse(`size must be [width, height], not ${shown(size)}`);
  return Array.from(size, (side) => whole("a side", side, LIMITS.sides[0], LIMITS.sides[1]));
}

/** Read a shape, and split a board's `grid` into the three settings, so that each can be changed alone.
 * @param {Split} given @returns {Split} */
export function split(given) {
  const { grid, wrap, size } = given;
  const shape = given.shape === undefined ? null : parseShape(given.shape);
  const read = shape ? { size: /** @type {any} */ (shape.size), ...given, shape } : given;
  if (!isObject(grid)) return read;
  if (!("kind" in grid)) return { ...read, grid: { kind: DRAWN, ...drawnTiling(grid).keys } };
  const { wrap: wraps = wrap, gaps = [], ...tiling } = grid;
  if (wraps !== (wrap ?? wraps)) refuse("wrap contradicts the wrap within grid; leave it out");
  if (Array.isArray(gaps) && !gaps.length) return { ...read, grid: tiling, wrap: wraps, shape };
  if (shape || !size) refuse("a grid with gaps takes its board's size, and no shape");
  return { ...given, grid: tiling, wrap: wraps, shape: { size, gaps } };
}

/** @param {Split} given */
export function gridFrom({ size, grid = "square", wrap, shape }) {
  const [width, height] = sidesOf(size);
  if (shape && `${shape.size}` !== `${size}`) {
    refuse(`the shape is ${sidesOf(shape.size).join("x")}, but the size is ${width}x${height}; leave out size, which a shape gives`);
  }
  if (grid === "square" && wrap === undefined && !shape) return gridOf({ width, height });
  if (!isObject(grid) && !BUILT_IN.has(grid)) {
    refuse(`unknown grid ${shown(grid)}; choose ${[...BUILT_IN.keys()].join(", ")}, or give the keys of a tiling`);
  }
  const json = { wrap, gaps: shape?.gaps, ...(isObject(grid) ? grid : { kind: grid }) };
  return inOnePart(gridOf({ width, height, grid: json }));
}

const inOnePart = perGrid((grid) => {
  const { cells } = grid;
  const reached = new Set([cells[0]]);
  for (const at of reached) for (const near of grid.around(at)) reached.add(near);
  const apart = cells.find((at) => !reached.has(at));
  if (apart === undefined) return grid;
  const way = [cells[0], apart].map((at) => squareAt(at, grid.width)).join(" to ");
  return refuse(`the board is in several parts, and logic cannot cross from one to another: no neighbours lead from ${way}; join the parts`);
});

/** Return the most squares that a start keeps clear. */
export const largestBlock = perGrid((grid) => 1 + (grid.plain ? grid.degree : Math.max(...grid.cells.map((at) => grid.around(at).length))));
