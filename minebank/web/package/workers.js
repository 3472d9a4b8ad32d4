// Dealing on another thread. Each deal has a worker to itself, and one is kept for the next.

import { dealt } from "./dealer.js";
import { JobFailedError, MinebankError } from "./errors.js";
import { fromNode } from "./host.js";

const LONGEST_TIMER = 2 ** 31 - 1;

/** @returns {Promise<any>} a browser's worker, or Node's with the same handlers */
async function newWorker() {
  if (globalThis.Worker) {
    return new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  }
  const threads = await fromNode("worker_threads");
  const worker = new threads.Worker(new URL("./worker.js", import.meta.url), { execArgv: [] });
  worker.on("message", (/** @type {unknown} */ data) => worker.onmessage({ data }));
  worker.on("error", (/** @type {Error} */ error) => worker.onerror(error));
  return worker;
}

export class Workers {
  /** @type {any} */
  #idle = null;

  /** @param {import("./dealer.js").Dealer} dealer */
  constructor(dealer) {
    this.dealer = dealer;
  }

  /** @param {import("./index.js").Square} start @param {import("./index.js").WorkerOptions} options */
  async deal(start, { signal, ...options }) {
    const request = this.dealer.request(start, options);
    signal?.throwIfAborted();
    const { bank: _, ...sent } = { ...options, seed: request.seed };
    const { board, failure } = request.maxWait ? await this.#ask(start, sent, request, signal) : {};
    if (board) return dealt(board, true);
    return this.dealer.fromBank(request, failure && new JobFailedError(failure));
  }

  /** @param {import("./index.js").Square} start @param {object} options
   * @param {{maxWait: number}} request @param {AbortSignal} [signal] @returns {Promise<any>} */
  async #ask(start, options, { maxWait }, signal) {
    const kept = this.#idle;
    this.#idle = null;
    const worker = kept ?? (await newWorker());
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
        reject(new MinebankError(`the worker failed: ${error.message ?? "it could not be loaded"}`));
      };
      if (signal?.aborted) return abort();
      signal?.addEventListener("abort", abort);
      worker.ref?.();
      const { engine, added: levels } = this.dealer;
      worker.postMessage({ module: engine.module, levels, start, options });
    });
  }
}
