// Loading the module, and the functions that rest on it.

import { grade } from "./boards.js";
import { Dealer } from "./dealer.js";
import { Engine } from "./engine.js";
import { checkOptions } from "./errors.js";
import { Game } from "./game.js";
import { readBytes } from "./host.js";
import { LEVELS } from "./levels.js";
import { Workers } from "./workers.js";

/** @param {NonNullable<import("./index.js").LoadOptions["wasm"]>} wasm */
async function compiled(wasm) {
  if (wasm instanceof WebAssembly.Module) return wasm;
  const isAddress = typeof wasm === "string" || wasm instanceof URL;
  return WebAssembly.compile(isAddress ? await readBytes(wasm) : /** @type {any} */ (wasm));
}

/** A deal's settings may be named before its options, as in Python.
 * @param {any} settings @param {object} [options] */
function optionsOf(settings = {}, options = {}) {
  return typeof settings === "string" ? { ...options, settings } : settings;
}

/** @param {import("./index.js").LoadOptions} options
 * @returns {Promise<import("./index.js").Minebank>} */
export async function load(options = {}) {
  const { wasm, levels } = checkOptions(options, ["wasm", "levels"]);
  const engine = await Engine.of(await compiled(wasm ?? new URL("minebank.wasm", import.meta.url)));
  const dealer = new Dealer(engine, { ...LEVELS, ...levels });
  const workers = new Workers(dealer);
  return {
    /** @param {import("./index.js").Square} start @param {any[]} rest */
    deal: (start, ...rest) => dealer.deal(dealer.request(start, optionsOf(...rest))),
    /** @param {import("./index.js").Square} start @param {any[]} rest */
    dealInWorker: (start, ...rest) => workers.deal(start, optionsOf(...rest)),
    grade: (board) => grade(engine, board),
    Game: class extends Game {
      /** @param {import("./index.js").Board} board @param {import("./index.js").GameOptions} rules */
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
