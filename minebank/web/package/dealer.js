// Dealing for a clicked square, here or in a worker: a fresh board in time, or else a bank's.

/** @import { Engine } from "./engine.js" */
/** @import { DealOptions, DealtBoard, Level, ProvedBoard, Settings, Square, WorkerOptions } from "./index.js" */
/** @import { Recipe } from "./settings.js" */
import { boardInBuffer, grade } from "./boards.js";
import { BadInputError, checkOptions, choice, JobFailedError, MinebankError, shown, whole } from "./errors.js";
import { gridOf } from "./grid.js";
import { split } from "./grid-settings.js";
import { hopeless, limitOf, pilot, sliceOf } from "./plan.js";
import { recipeOf, SETTINGS } from "./settings.js";
import { PRESETS } from "./tables.js";

/** @typedef {{steps: Generator<void, number>, proposals?: number, error?: unknown}} Plan */
/** @typedef {ReturnType<Dealer["request"]>} Request */

const OPTIONS = ["settings", ...SETTINGS, "seed", "maxWait", "bank"];
const EXPERT = /** @type {any} */ (PRESETS.expert);
const MOST_PLANS = 256;
const LONGEST_TIMER = 2 ** 31 - 1;

/** @param {ProvedBoard} board @param {boolean} fresh */
function dealt(board, fresh) {
  const marked = Object.defineProperty(board, "fresh", { value: fresh });
  return /** @type {DealtBoard} */ (marked);
}

/** @param {Recipe} recipe @param {Square} start @param {number} clear the squares that it keeps so */
function checkRoom({ grid, mines, canOpen }, start, clear) {
  const room = grid.cellCount - clear;
  if (mines > room) throw new BadInputError(`too many mines: the start ${start} leaves room for ${room}`);
  if (!canOpen(clear)) throw new BadInputError(`no first click at ${start} opens that share; use a wider opened`);
}

export class Dealer {
  /** @type {Map<string, Plan>} */
  #plans = new Map();
  /** Checking settings takes as long as a deal, so the last are kept.
   * @type {{key: string, recipe: Recipe, proposals?: number} | null} */
  #last = null;

  /** @param {Engine} engine
   * @param {Record<string, Level>} levels */
  constructor(engine, levels) {
    this.engine = engine;
    this.added = levels;
    /** @type {Record<string, Level>} */
    this.levels = { .../** @type {any} */ (PRESETS), ...levels };
  }

  /** Check a deal's arguments.
   * @param {Square} start @param {DealOptions} options */
  request(start, options) {
    const checked = checkOptions(options, OPTIONS);
    const { settings: name = "expert", seed, maxWait = 60, bank = [], ...changes } = checked;
    const { recipe, proposals } = this.#level(name, changes);
    const at = recipe.grid.check("the start", start);
    if (!recipe.suitsAnyStart) checkRoom(recipe, start, 1 + recipe.grid.around(at).length);
    if (typeof maxWait !== "number" || !(maxWait >= 0)) {
      throw new BadInputError(`maxWait must be a number of seconds, not ${shown(maxWait)}`);
    }
    if (typeof bank !== "object" || !(Symbol.iterator in bank)) {
      throw new BadInputError(`bank must be a list of boards, not ${shown(bank)}`);
    }
    const drawn = seed ?? Math.floor(Math.random() * 2 ** 53);
    return {
      start,
      recipe,
      proposals,
      seed: whole("seed", drawn, 0, Number.MAX_SAFE_INTEGER),
      maxWait,
      bank,
    };
  }

  /** Return a level's recipe with some changes, and its plan if that still holds.
   * @param {string} name @param {Settings} changes */
  #level(name, changes) {
    const key = `${shown(name)} ${shown(changes, Infinity)}`;
    if (key === this.#last?.key) return this.#last;
    choice("level", name, Object.keys(this.levels));
    const { proposals, ...level } = checkOptions(this.levels[name], [...SETTINGS, "proposals"]);
    whole("proposals", proposals ?? 0, 0, 2 ** 31 - 1);
    const logicGiven = "logic" in changes || (Object.hasOwn(this.added, name) && "logic" in level);
    const stated = { ...(Object.hasOwn(this.added, name) && split(level)), ...split(changes) };
    const like = stated.like === undefined ? undefined : grade(this.engine, stated.like);
    if (like === null) throw new BadInputError("the board of like needs a guess");
    const implied = like && split({ size: [like.width, like.height], mines: like.mine_count, grid: like.grid });
    const recipe = recipeOf({ ...EXPERT, ...level, ...implied, ...stated }, logicGiven, like);
    const holds = Object.keys(changes).every((key) => key === "rated") && recipe.suitsAnyStart;
    this.#last = { key, recipe, proposals: holds ? proposals : undefined };
    return this.#last;
  }

  /** @param {Request} request */
  deal(request) {
    try {
      const board = this.fresh(request);
      if (board) return dealt(board, true);
    } catch (error) {
      if (error instanceof JobFailedError) return this.fromBank(request, error);
      throw error;
    }
    return this.fromBank(request);
  }

  /** Return the start's first board, or null once the wait is over. @param {Request} request */
  fresh(request) {
    const { engine } = this;
    const { start, recipe, seed } = request;
    const due = performance.now() + 1000 * request.maxWait;
    const inTime = () => performance.now() < due;
    const proposals = request.proposals ?? this.#plan(request, inTime);
    if (proposals === undefined) return null;
    const [limit, slice] = [limitOf(recipe, proposals), sliceOf(recipe)];
    engine.begin(recipe, proposals, start, seed);
    for (let next = 0; inTime(); next = engine.results[0]) {
      if (next >= limit) throw hopeless(`none of ${limit} candidates passed`);
      if (engine.call("work", proposals ? slice : Math.min(slice, limit - next))) {
        const grades = engine.results.subarray(1, 7);
        const board = boardInBuffer(engine, recipe.grid, start, grades);
        if (!recipe.leavesOut(board)) return recipe.rated ? grade(engine, board) : board;
      }
    }
    return null;
  }

  /** Return a random board of the bank that fits. It is proved here, whatever it says of itself.
   * @param {Request} request @param {Error} [failure] */
  fromBank({ start, recipe, seed, maxWait, bank }, failure) {
    const { width, height, key } = recipe.grid;
    const place = `${width},${height},${start}`;
    const boards = [...bank].filter((one) => `${one?.width},${one?.height},${one?.start}` === place && gridOf(one).key === key);
    for (let left = boards.length; left; left--) {
      const board = grade(this.engine, boards.splice(seed % left, 1)[0]);
      if (board && recipe.allows(board) && !recipe.leavesOut(board)) return dealt(board, false);
    }
    const why = `no board came within ${maxWait} s, and the bank has none that fits from ${start}`;
    throw failure ?? new JobFailedError(`${why}; wait longer, or give such a bank`);
  }

  /** Carry a pilot on while there is time. A later deal takes up what this one leaves.
   * @param {Request} request @param {() => boolean} inTime */
  #plan({ start, recipe }, inTime) {
    const key = recipe.suitsAnyStart ? recipe.key : `${recipe.key} ${start}`;
    const plan = this.#plans.get(key) ?? { steps: pilot(this.engine, recipe, start) };
    if (this.#plans.size > MOST_PLANS) this.#plans.clear();
    this.#plans.set(key, plan);
    while (plan.proposals === undefined && !plan.error && inTime()) {
      try {
        plan.proposals = plan.steps.next().value ?? undefined;
      } catch (error) {
        plan.error = error;
      }
    }
    if (plan.error) throw plan.error;
    return plan.proposals;
  }
}

/** A browser gives no message for a script that it could not load. @param {Error} cause */
function workerFailure(cause) {
  const cure = "give the address of worker.js as load({ worker }), and allow it in any Content Security Policy";
  return new MinebankError(`the worker failed: ${cause.message ?? "it could not be loaded"}; ${cure}`, { cause });
}

/** Each deal has a worker to itself, and one is kept for the next. */
export class Workers {
  /** @type {any} */
  #idle = null;

  /** @param {Dealer} dealer @param {() => Promise<any>} newWorker */
  constructor(dealer, newWorker) {
    this.dealer = dealer;
    this.newWorker = newWorker;
  }

  /** @param {Square} start @param {WorkerOptions} options */
  async deal(start, { signal, ...options }) {
    const request = this.dealer.request(start, options);
    if (signal && !(signal instanceof AbortSignal)) {
      throw new BadInputError(`signal must be an AbortSignal, not ${shown(signal)}`);
    }
    signal?.throwIfAborted();
    const { bank: _, ...sent } = { ...options, seed: request.seed };
    const { board, failure } = request.maxWait ? await this.#ask(start, sent, request, signal) : {};
    if (board) return dealt(board, true);
    return this.dealer.fromBank(request, failure && new JobFailedError(failure));
  }

  /** @param {Square} start @param {object} options
   * @param {{maxWait: number}} request @param {AbortSignal} [signal] @returns {Promise<any>} */
  async #ask(start, options, { maxWait }, signal) {
    const kept = this.#idle;
    this.#idle = null;
    const worker = kept ?? (await this.newWorker().catch((error) => Promise.reject(workerFailure(error))));
    return new Promise((resolve, reject) => {
      // The worker watches the clock too, and is kept once it answers.
      const timer = setTimeout(resolve, Math.min(1000 * maxWait, LONGEST_TIMER), {});
      const end = (/** @type {boolean} */ keep) => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", abort);
        worker.unref?.();
        if (keep && !this.#idle) this.#idle = worker;
        else worker.terminate();
      };
      const abort = () => {
        end(false);
        reject(signal?.reason);
      };
      worker.onmessage = (/** @type {MessageEvent} */ { data }) => {
        end(true);
        resolve(data);
      };
      worker.onerror = (/** @type {Error} */ error) => {
        end(false);
        reject(workerFailure(error));
      };
      if (signal?.aborted) return abort();
      signal?.addEventListener("abort", abort);
      worker.ref?.();
      const { engine, added: levels } = this.dealer;
      worker.postMessage({ module: engine.module, levels, start, options });
    });
  }
}
