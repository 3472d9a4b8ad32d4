// Replays a transcript against a static game's back end, with just enough of a browser around it.

import { readFile } from "node:fs/promises";

function newStorage(items = new Map()) {
  return { getItem: (key) => items.get(key), setItem: (key, text) => items.set(key, text), removeItem: (key) => items.delete(key) };
}

export async function replay({ site, seed, transcript, stored = {} }) {
  // Keys hold the site's path. Outside this script they are those of a site at /game/.
  const { pathname } = new URL(site);
  const moved = (entries, from, to) => [...entries].map(([key, text]) => [key.replaceAll(from, to), text]);
  const items = new Map(moved(Object.entries(stored), "/game", pathname));
  let [now, loads, deals] = [0, 0, 0];
  let [backEnd, listeners, id] = [null, {}, null];
  const addEventListener = (type, listener) => (listeners[type] = listener);
  const document = { hidden: false, addEventListener };
  Object.assign(globalThis, { document, addEventListener, localStorage: newStorage(items), sessionStorage: newStorage() });
  globalThis.fetch = async (file) => new Response(await readFile(file));
  performance.now = () => now;
  Math.random = () => (seed + deals++) / 2 ** 53; // the package draws a seed for each deal

  async function dealt(asked) {
    let view = await asked;
    while (view.state === "dealing") view = await backEnd.view(view.id);
    id = view.id;
    if (view.problem) deals++; // the server spends a seed on a refused deal too
    return view;
  }

  async function load() {
    listeners.pagehide?.();
    listeners = {};
    ({ backEnd } = await import(`${site}/static/back-end.js?${loads++}`));
    return backEnd.resume();
  }

  const requests = {
    offer: () => backEnd.offer(),
    save: (settings) => backEnd.save(settings),
    new: (settings) => dealt(backEnd.newGame(settings)),
    shared: (text, rules) => dealt(backEnd.sharedGame(text, rules)),
    view: (other) => dealt(backEnd.view(other ?? id)),
    move: (move, square) => dealt(backEnd.move(id, move, square)),
    debrief: () => backEnd.debrief(id),
    reload: () => dealt(load()),
    stored: () => Object.fromEntries(moved(items, pathname, "/game")),
    wait(seconds) {
      now += 1000 * seconds;
      return null;
    },
    hide(hidden) {
      document.hidden = hidden;
      listeners.visibilitychange();
      return requests.view();
    },
  };

  await load();
  const answers = [];
  for (const [name, ...given] of transcript) {
    try {
      answers.push(await requests[name](...given));
    } catch (error) {
      answers.push({ error: error.message, gone: error.constructor.name === "GameGone" });
    }
  }
  return answers;
}
