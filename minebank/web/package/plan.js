// The pilot that chooses the method and a chain's length, step for step as Python's does.
// Its functions are generators, which yield whenever a deal may stop waiting.

/** @import { Engine } from "./engine.js" */
/** @import { Square } from "./index.js" */
/** @import { Recipe } from "./settings.js" */
import { squareAt } from "./grid.js";
import { JobFailedError } from "./errors.js";
import { PILOT } from "./tables.js";

const [NEXT, GROWN, DISTANCE, LEFT, UNMOVED] = [0, 7, 8, 9, 10]; // among the module's results

/** @param {string} why */
export const hopeless = (why) =>
  new JobFailedError(`these settings look hopeless: ${why}; loosen the filters or change the mines`);

/** Return what a candidate counts for, in expert candidates.
 * @param {Recipe} recipe @param {number} proposals */
function cost({ grid: { width, height }, mines, needsRater }, proposals) {
  const plane = width <= 32 && height <= 16 ? 1 : Math.max(width, height) <= 32 ? 2.5 : 20;
  return plane * (needsRater ? PILOT.ratingCost : 1) * (proposals ? proposals + 10 * mines : 1);
}

/** Return what a grid's table adds to that. The rater's time is counted there already.
 * @param {Recipe} recipe */
const slowness = ({ grid, needsRater }) =>
  grid.kind === "square" && !grid.wrap ? 1 : Math.max(Math.floor(PILOT.tableCost / (needsRater ? PILOT.ratingCost : 1)), 1);

/** Return the candidates after which a deal gives up.
 * @param {Recipe} recipe @param {number} proposals */
export function limitOf(recipe, proposals) {
  const each = cost(recipe, proposals);
  const slower = slowness(recipe);
  const unit = Math.max(Math.floor(PILOT.workUnit / each / slower), 1);
  let candidates = PILOT.affordable / each;
  if (slower > 1) candidates = proposals ? candidates / slower : Math.min(candidates, PILOT.affordable / PILOT.tableCost);
  return Math.max(Math.floor(candidates), PILOT.leastToGiveUp) + unit;
}

/** Return the candidates or proposals that take a few milliseconds. @param {Recipe} recipe */
export const sliceOf = (recipe) => Math.ceil(1000 / cost(recipe, 0) / slowness(recipe));

/** Return a chain's length, or 0 for uniform sampling.
 * @param {Engine} engine @param {Recipe} recipe @param {Square} start
 * @returns {Generator<void, number>} */
export function* pilot(engine, recipe, start) {
  if (recipe.method === "uniform") return 0;
  const starts = recipe.suitsAnyStart ? spreadStarts(recipe) : [start];
  if (recipe.method === "auto" && (yield* rejectionWillDo(engine, recipe, starts))) return 0;
  return yield* chainLength(engine, recipe, starts);
}

/** @param {Recipe} recipe */
function spreadStarts({ grid: { cells, width } }) {
  const turn = (/** @type {number} */ at) => ((at + 0.5) * ((Math.sqrt(5) - 1) / 2)) % 1;
  const places = [...cells.keys()].sort((a, b) => turn(a) - turn(b));
  return places.slice(0, PILOT.starts).map((place) => squareAt(cells[place], width));
}

/** @param {Engine} engine @param {Recipe} recipe @param {Square[]} starts */
function* rejectionWillDo(engine, recipe, starts) {
  const each = Math.ceil(PILOT.candidates / starts.length);
  let hits = 0;
  for (const start of starts) {
    for (let next = 0; next < each; yield) {
      engine.begin(recipe, 0, start, PILOT.seed, next);
      hits += Number(engine.call("work", Math.min(sliceOf(recipe), each - next)));
      if (hits === PILOT.hits) return true;
      next = engine.results[NEXT];
    }
  }
  return false;
}

/** @param {Engine} engine @param {Recipe} recipe @param {Square[]} starts */
function* chainLength(engine, recipe, starts) {
  const [least, most] = PILOT.proposalsPerMine.map((n) =>
    Math.max(n * recipe.mines, PILOT.leastProposals),
  );
  const effort = PILOT.effort[0] + PILOT.effort[1] * recipe.mines;
  const chains = Math.floor(PILOT.affordable / cost(recipe, effort)) >> 1;
  /** @type {number[]} */
  const lengths = [];
  const stuck = () => lengths.filter((length) => length === most).length;
  for (let index = 0; index < Math.max(chains, PILOT.leastTries); index++) {
    const start = starts[index % starts.length];
    const [grown, distance, left] = yield* scout(engine, recipe, most, start, index);
    if (!distance) lengths.push(most - left);
    const far = recipe.needsRater
      ? PILOT.farFromDifficulty
      : Math.min(recipe.mostBbbv, recipe.grid.cellCount);
    const shortfall = grown < recipe.mines ? 1 - grown / recipe.mines : (distance >> 1) / far;
    const outOfReach = !lengths.length && index + 1 >= chains && shortfall > PILOT.outOfReach;
    if (outOfReach || lengths.length === PILOT.chains || stuck() > PILOT.chains / 2) break;
  }
  if (!lengths.length) throw hopeless("no walk reached such a board");
  if (stuck() > lengths.length / 2) throw hopeless("most walks stay stuck, which is not fair");
  const sum = lengths.reduce((a, b) => a + b);
  return Math.max(100 * Math.ceil((PILOT.margin * sum) / lengths.length / 100), least);
}

/** Run one chain until most of its mines have moved, or until its end.
 * @param {Engine} engine @param {Recipe} recipe @param {number} proposals
 * @param {Square} start @param {number} index */
function* scout(engine, recipe, proposals, start, index) {
  for (let turn = 0; ; yield) {
    // If another deal came between, the chain begins again, and goes the same way.
    if (!turn || turn !== engine.turn) {
      turn = engine.begin(recipe, proposals, start, PILOT.seed, index);
    }
    engine.call("work", (recipe.mines >> 1) + 1);
    const results = engine.results;
    const moved = !results[DISTANCE] && results[UNMOVED] <= (1 - PILOT.movedShare) * recipe.mines;
    if (moved || results[NEXT] > index) return [results[GROWN], results[DISTANCE], results[LEFT]];
  }
}
