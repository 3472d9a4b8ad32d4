// Loading the module, and the functions that rest on it.

/** @import { Board, GameOptions, LoadOptions, Minebank, Square } from "./index.js" */
import { findModule, findWorker } from "./addresses.js";
import { grade } from "./boards.js";
import { Dealer, Workers } from "./dealer.js";
import { Engine } from "./engine.js";
import { checkObject, checkOptions } from "./errors.js";
import { Game } from "./game.js";
import { LEVELS } from "./levels.js";

export { BadInputError, JobFailedError, MinebankError } from "./errors.js";
export { gridOf } from "./grid.js";
export { WORDS } from "./hints.js";
export { loadCampaign, loadDaily, loadNightly, loadPack, loadStart } from "./packs.js";

/** A deal's settings may be named before its options, as in Python.
 * @param {any} [settings] @param {object} [options] */
function optionsOf(settings, options) {
  if (typeof settings !== "string" && options === undefined) return checkObject(settings ?? {});
  return { ...checkObject(options ?? {}), ...(settings !== undefined && { settings }) };
}

/** @param {LoadOptions} options
 * @returns {Promise<Minebank>} */
export async function load(options = {}) {
  const { wasm, worker, levels = {} } = checkOptions(options, ["wasm", "worker", "levels"]);
  const engine = await Engine.of(await findModule(wasm));
  const dealer = new Dealer(engine, { ...LEVELS, ...checkObject(levels, "levels") });
  const workers = new Workers(dealer, findWorker(worker));
  return {
    /** @param {Square} start @param {any[]} rest */
    deal: (start, ...rest) => dealer.deal(dealer.request(start, optionsOf(...rest))),
    /** @param {Square} start @param {any[]} rest */
    dealInWorker: async (start, ...rest) => workers.deal(start, optionsOf(...rest)),
    grade: (board) => grade(engine, board),
    Game: class extends Game {
      /** @param {Board} board @param {GameOptions} rules */
      constructor(board, rules = {}) {
        super(engine, board, rules);
      }
    },
    levels: dealer.levels,
    get memoryBytes() {
      return engine.exports.memory.buffer.byteLength;
    },
  };
}
