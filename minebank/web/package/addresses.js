// Finding the module and the worker's script, which a bundler or another origin may have moved.

/** @import { Address, LoadOptions } from "./index.js" */
import { BadInputError, checkAddress } from "./errors.js";
import { fromNode, readBytes } from "./host.js";

// Vite's dev server refuses a linked package's files unless a module imports them. Nothing calls these imports.
// @ts-expect-error: only Vite has env and glob
if (import.meta.env?.DEV) import.meta.glob(["./minebank.wasm", "./worker.js"], { query: "?raw" });

// Up to version 7, that server runs an installed package's scripts from here, and leaves its other files behind.
const VITE_CACHE = "/node_modules/.vite/deps/";

/** @param {string} address */
const uncached = (address) => address.replace(VITE_CACHE, "/node_modules/minebank/");

// Bundlers know this very expression, and put the module's new address in its place.
const moduleAddress = () => new URL("minebank.wasm", import.meta.url).href;

/** @param {NonNullable<LoadOptions["wasm"]>} wasm */
async function compiled(wasm) {
  if (wasm instanceof WebAssembly.Module) return wasm;
  const isAddress = typeof wasm === "string" || wasm instanceof URL;
  const bytes = isAddress ? await readBytes(wasm) : /** @type {BufferSource} */ (wasm);
  return WebAssembly.compile(bytes).catch((cause) => {
    throw new BadInputError(`cannot run ${isAddress ? wasm : "wasm"}: ${cause.message}`, { cause });
  });
}

/** Compile the given module, or else the one beside this file. @param {LoadOptions["wasm"]} wasm */
export async function findModule(wasm) {
  if (wasm !== undefined) return compiled(wasm);
  const cure = "if the package is bundled, give the address of minebank.wasm as load({ wasm })";
  if (!import.meta.url) throw new BadInputError(`this script has no address of its own; ${cure}`);
  return compiled(uncached(moduleAddress())).catch(({ message, cause }) => {
    throw new BadInputError(`${message}; ${cure}`, { cause });
  });
}

/** @type {Record<string, string>} by the address that each imports */
const stubs = {};

/** Return a script's whole address if it is on another origin than the page. @param {Address} address */
function foreign(address) {
  if (!globalThis.origin) return null;
  const url = new URL(address, globalThis.document?.baseURI ?? location.href);
  return url.protocol.startsWith("http") && url.origin !== globalThis.origin ? url.href : null;
}

/** @param {Address} [address] */
function browserWorker(address) {
  const here = import.meta.url;
  if (!address && !foreign(here) && !moduleAddress().includes(VITE_CACHE)) {
    return new Worker(new URL("./worker.js", import.meta.url), { type: "module" }); // bundlers know this one too
  }
  const script = address || new URL("worker.js", uncached(here));
  const far = foreign(script);
  if (!far) return new Worker(script, { type: "module" });
  // A worker must begin on the page's origin, but may import from any.
  stubs[far] ??= URL.createObjectURL(new Blob([`import ${JSON.stringify(far)};`], { type: "text/javascript" }));
  return new Worker(stubs[far], { type: "module" });
}

/** @param {Address} [address] */
async function nodeWorker(address) {
  const [threads, path] = await Promise.all([fromNode("worker_threads"), fromNode("path")]);
  const here = import.meta.url;
  const script = String(address || new URL("worker.js", here));
  const worker = new threads.Worker(script.startsWith("file:") ? new URL(script) : path.resolve(script), { execArgv: [] });
  worker.on("message", (/** @type {unknown} */ data) => worker.onmessage({ data }));
  worker.on("error", (/** @type {Error} */ error) => worker.onerror(error));
  return worker;
}

/** Return a function that starts the given script, or else the one beside this file.
 * @param {Address} [worker] @returns {() => Promise<any>} a browser's worker, or Node's with the same handlers */
export function findWorker(worker) {
  const address = worker === undefined ? undefined : checkAddress(worker, "worker");
  return async () => {
    if (!address && !import.meta.url) throw new Error("this script has no address of its own");
    return globalThis.Worker ? browserWorker(address) : nodeWorker(address);
  };
}
