// What differs between a browser and Node.

import { BadInputError } from "./errors.js";

/** Bundlers for browsers leave this import alone, since its name is not a literal.
 * @param {string} name @returns {Promise<any>} */
export const fromNode = (name) => import(/* @vite-ignore */ /* webpackIgnore: true */ `node:${name}`);

/** Read a URL, or in Node a file.
 * @param {URL | string} address @returns {Promise<Uint8Array<ArrayBuffer>>} */
export async function readBytes(address) {
  const isFile = String(address).startsWith("file:");
  try {
    if (isFile || !(globalThis.location || /^\w{2,}:/.test(String(address)))) {
      return await (await fromNode("fs/promises")).readFile(isFile ? new URL(address) : address);
    }
    const response = await fetch(address, { cache: "no-cache" }); // a manifest must not be stale
    if (!response.ok) throw Object.assign(new Error(`the server answered ${response.status}`), { code: response.status });
    return new Uint8Array(await response.arrayBuffer());
  } catch (cause) {
    const why = cause instanceof Error ? cause.message : cause;
    throw new BadInputError(`cannot read ${address}: ${why}`, { cause });
  }
}
