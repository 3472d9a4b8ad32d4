// The board that others are to be like, and how near to it they must come.

/** @import { Difficulty, ProvedBoard } from "./index.js" */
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

/** Whether two boards of one size and mine count have one layout, perhaps mirrored or turned.
 * @param {ProvedBoard} board @param {ProvedBoard} other */
export function isCopy({ width, height, mines }, other) {
  const taken = new Set(other.mines.map(String));
  return [...Array(width === height ? 8 : 4).keys()].some((copy) =>
    mines.every(([x, y]) => {
      const mirrored = [copy & 1 ? width - 1 - x : x, copy & 2 ? height - 1 - y : y];
      return taken.has(String(copy & 4 ? mirrored.reverse() : mirrored));
    }),
  );
}
