// What `minebank web` wrote for this page in site.json, and the package that plays it.

import { load } from "../minebank/index.js";

/** @typedef {import("./types.js").Level & {settings: string}} SiteLevel `deal` takes `settings` */
/** @typedef {{level: string, kind: "campaign" | "calendar" | "pack", path: string, boards: number, days: string[]}} SitePack */
/** @typedef {{settings: import("./types.js").Settings, levels: SiteLevel[], packs: SitePack[], backup: string}} Site */

/** @param {string} path from the game's folder */
export const addressOf = (path) => new URL(`../${path}`, import.meta.url);

/** @returns {Promise<Site>} */
async function readSite() {
  const response = await fetch(addressOf("site.json"), { cache: "no-cache" });
  if (!response.ok) throw new Error(`site.json cannot be read: the server answered ${response.status}`);
  return response.json();
}

export const ready = Promise.all([readSite(), load()]).then(([site, minebank]) => ({ site, minebank }));
