// The WebAssembly module, with its failures as errors. docs/webassembly.md has its interface.

/** @import { Grid } from "./grid.js" */
/** @import { Square } from "./index.js" */
/** @import { Recipe } from "./settings.js" */
import { BadInputError, JobFailedError } from "./errors.js";

const FAILURES = {
  "-1": () => new BadInputError("the module refused these arguments"),
  "-2": () => new JobFailedError("this is past the solver's limits; use another seed or logic"),
  "-3": () => new JobFailedError("the module could not get the memory that this needs"),
  "-4": () => new BadInputError("no layout fits this position"),
};

export class Engine {
  /** Changes whenever a deal begins, so that one which was paused can tell. */
  turn = 0;
  /** @type {Grid | null} the module's, unless that is plain */
  #grid = null;
  #buffer = new Int8Array();
  #results = new Int32Array();

  /** @param {WebAssembly.Module} module */
  static async of(module) {
    return new Engine(module, await WebAssembly.instantiate(module));
  }

  /** @param {WebAssembly.Module} module @param {WebAssembly.Instance} instance */
  constructor(module, instance) {
    this.module = module;
    /** @type {any} */
    this.exports = instance.exports;
  }

  // A view is emptied when the memory grows, and is then made anew.
  get buffer() {
    if (!this.#buffer.length) {
      this.#buffer = new Int8Array(this.exports.memory.buffer, this.exports.buffer());
    }
    return this.#buffer;
  }

  get results() {
    if (!this.#results.length) {
      this.#results = new Int32Array(this.exports.memory.buffer, this.exports.results());
    }
    return this.#results;
  }

  /** Return whether the export found something.
   * @param {string} name @param {number[]} numbers */
  call(name, ...numbers) {
    const status = this.exports[name](...numbers);
    if (status < 0) throw FAILURES[/** @type {keyof FAILURES} */ (String(status))]();
    return status > 0;
  }

  /** Set the grid of later calls. That may overwrite the buffer, so it comes first. @param {Grid} grid */
  use(grid) {
    if (grid.plain ? !this.#grid : grid.key === this.#grid?.key) return;
    this.#grid = null;
    if (grid.plain) this.call("grid", 0, 0, 0, 0);
    else {
      this.results.set(grid.table);
      this.call("grid", grid.width, grid.height, grid.degree, Number(grid.kind === "square"));
      this.#grid = grid;
    }
  }

  /** @param {Recipe} recipe @param {number} proposals
   * @param {Square} start @param {number} seed */
  begin(recipe, proposals, start, seed, first = 0) {
    this.use(recipe.grid);
    this.call("configure", ...recipe.numbers.slice(0, 14), proposals);
    if (recipe.numbers.length > 14) this.call("narrow", ...recipe.numbers.slice(14));
    this.call("begin", ...start, seed, first);
    return ++this.turn;
  }
}
