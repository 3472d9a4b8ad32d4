// What `minebank web` wrote for this page in site.json, and the package that plays it.

import { load } from "../minebank/index.js";
import { inBrowser, PATH } from "./storage.js";

/** @typedef {import("./types.js").Level & {settings: string}} SiteLevel `deal` takes `settings` */
/** @typedef {{level: string, kind: "campaign" | "calendar" | "pack", path: string, boards: number, days: string[]}} SitePack */
/**
 * @typedef {object} Site
 * @property {string | null} name
 * @property {string} build
 * @property {string[]} [package] The package's scripts.
 * @property {import("./types.js").Settings} settings
 * @property {SiteLevel[]} levels
 * @property {import("../minebank/index.js").LoadOptions["levels"]} plans As levels.js has them.
 * @property {SitePack[]} packs
 * @property {string} backup
 */

/** @param {string} path from the game's folder */
export const addressOf = (path) => new URL(`../${path}`, import.meta.url);

/** @returns {Promise<Site>} */
async function readSite() {
  const response = await fetch(addressOf("site.json"), { cache: "no-cache" });
  if (!response.ok) throw new Error(`site.json cannot be read: the server answered ${response.status}`);
  return response.json();
}

export const ready = readSite().then(async (site) => ({ site, minebank: await load({ levels: site.plans }) }));

/** A worker ignores the page's import map, so the cache must not keep an earlier build's scripts. @param {Site} site */
export async function refreshWorker({ build, package: scripts = [] }) {
  if (inBrowser.get(`build ${PATH}`) === build) return;
  await Promise.all(scripts.map(async (path) => (await fetch(addressOf(path), { cache: "reload" })).blob()));
  inBrowser.set(`build ${PATH}`, build);
}
