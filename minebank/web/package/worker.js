// What runs on a worker's thread: it answers each request with a fresh board, or with none.

import { Dealer } from "./dealer.js";
import { Engine } from "./engine.js";
import { fromNode } from "./host.js";

/** @type {Dealer | undefined} */
let dealer;

/** @param {any} message */
async function answer({ module, levels, start, options }) {
  try {
    dealer ??= new Dealer(await Engine.of(module), levels);
    return { board: dealer.fresh(dealer.request(start, options)) };
  } catch (error) {
    return { failure: /** @type {Error} */ (error).message };
  }
}

/** @param {any} port */
function serve(port) {
  port.onmessage = async (/** @type {MessageEvent} */ { data }) =>
    port.postMessage(await answer(data));
}

if ("postMessage" in globalThis) serve(globalThis);
else fromNode("worker_threads").then(({ parentPort }) => serve(parentPort));
