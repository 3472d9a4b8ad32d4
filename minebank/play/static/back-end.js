// The back end of `minebank play`: its routes, behind the interface in types.js.

/** @import { BackEnd, View } from "./types.js" */
import { gridOf } from "../minebank/grid.js";
import { GameGone, NoAnswer } from "./errors.js";
import { inTab } from "./storage.js";

/** @param {string} method @param {string} path @param {object} [body] @returns {Promise<any>} */
async function call(method, path, body) {
  const headers = { "Content-Type": "application/json" };
  // The clock stands while the page is out of sight. Its last request may outlive it.
  const address = `api/${path}${document.hidden ? "?paused" : ""}`;
  const request = { method, headers, body: JSON.stringify(body), keepalive: document.hidden };
  const response = await fetch(address, request).catch(() => {
    throw new NoAnswer("the server does not answer. Is minebank play still running?");
  });
  const data = await response.json().catch(() => ({ error: response.statusText }));
  if (response.status === 404) throw new GameGone(data.error);
  if (!response.ok) throw new Error(data.error);
  return response.status === 202 ? null : data;
}

/** @param {View} view */
function begun(view) {
  inTab.set("game id", view.id);
  return view;
}

/** @type {BackEnd} */
export const backEnd = {
  gridOf,
  offer: () => call("GET", "settings"),
  save: async (settings) => (await call("PUT", "settings", settings)).saved,
  newGame: (settings) => call("POST", "games", settings).then(begun),
  checkShared: (board) => call("POST", "shared-games", { board }),
  sharedGame: (board, rules) => call("POST", "shared-games", { board, rules }).then(begun),
  view: (id) => call("GET", `games/${id}`),
  move: (id, move, square) =>
    call("POST", `games/${id}/moves`, move === "hint" ? { move, direct: true } : { move, square }),
  debrief: (id) => call("GET", `games/${id}/debrief`),
  async resume() {
    const id = inTab.get("game id");
    try {
      return id && (await backEnd.view(id));
    } catch (error) {
      if (error instanceof GameGone) return null;
      throw error;
    }
  },
};
