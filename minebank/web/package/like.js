// The board that others are to be like, and how near to it they must come.

/** @import { Difficulty, ProvedBoard } from "./index.js" */
import { gridOf } from "./grid.js";
import { symmetries } from "./symmetries.js";
import { REACH } from "./tables.js";

/** Count in whole steps, so that a board at the very end of the range passes.
 * @param {number} steps @param {number} reach @param {number} inOne */
const around = (steps, reach, inOne) => [Math.max(steps - reach, 0) / inOne, (steps + reach) / inOne];

/** Return the filters that keep a race with a board fair. @param {Difficulty} board */
export function rangesLike({ tier, stalls, rating, par_seconds, opened }) {
  const par = Math.round(100 * par_seconds);
  return {
    tier: around(tier, REACH.tier, 1),
    stalls: around(stalls, REACH.stalls, 1),
    rating: around(Math.round(100 * rating), 100 * REACH.rating, 100),
    par: around(par, Math.floor((par * REACH.par) / 100), 100),
    opened: around(Math.round(10 * opened), 10 * REACH.opened, 10),
  };
}

/** Whether two boards of one grid and mine count have one layout, perhaps mirrored or turned.
 * @param {ProvedBoard} board @param {ProvedBoard} other */
export function isCopy(board, other) {
  const [mines, others] = [board, other].map(({ mines, width }) => mines.map(([x, y]) => y * width + x));
  /** @type {Set<number | undefined>} */
  const taken = new Set(others);
  return symmetries(gridOf(board)).some((to) => mines.every((at) => taken.has(to.get(at))));
}
