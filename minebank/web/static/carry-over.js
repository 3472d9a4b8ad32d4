// Progress from before a game had its name, and from 1.1.0, which kept a single game.

/** @import { Pack } from "./pack.js" */
import { asRecord, keptIn, slotFor } from "./kept-games.js";
import { inBrowser, PATH, storedByPath } from "./storage.js";

/** @param {Pack[]} packs @param {boolean} named */
export async function carryOver(packs, named) {
  if (takeSingleGame(inBrowser.get("game"))) inBrowser.set("game", null);
  if (!named) return;
  for (const [path, stored] of storedByPath()) {
    const carried = inBrowser.get(`carried ${path}`);
    if (!(carried || (await isOurs(path, stored, packs).catch(() => false)))) continue;
    // An older page may still add wins. The rest comes once, or a game that has ended would come back.
    for (const [key, value] of stored) {
      const pack = packs.find(({ listed }) => key === `wins ${listed.level}`);
      if (pack) pack.addWins(Object(value));
      else if (carried) continue;
      else if (key === "game") takeSingleGame(value);
      else if (inBrowser.get(key) === null) inBrowser.set(key, value);
    }
    inBrowser.set(`carried ${path}`, true);
  }
}

/** Return false if the storage refuses it. @param {unknown} stored */
function takeSingleGame(stored) {
  const record = asRecord(stored);
  const kept = record && keptIn(slotFor(record));
  if (!record || (kept && (kept.stamp || kept.moves.length > record.moves.length))) return true;
  inBrowser.set("last game", slotFor(record));
  return inBrowser.set(slotFor(record), record);
}

/** Other games may share the host. A pack's boards tell them apart, but a calendar's dates do not.
 * So those count only under a path that differs in its numbers alone, as two uploads do.
 * @param {string} path @param {Map<string, any>} stored @param {Pack[]} packs */
async function isOurs(path, stored, packs) {
  if (path === PATH) return true;
  const isUpload = path.replace(/\d+/g, "0") === PATH.replace(/\d+/g, "0");
  const records = [...stored.values()].flatMap((value) => asRecord(value) ?? []);
  const hasNoPack = records.every(({ stage }) => !stage) && ![...stored.keys()].some((key) => key.startsWith("wins "));
  if (isUpload && hasNoPack) return true; // settings and a dealt board suit any of our games
  for (const pack of packs) {
    const { level } = pack.listed;
    const begun = records.filter(({ settings }) => settings.level === level).map(({ stage }) => stage);
    const played = new Set([...Object.keys(Object(stored.get(`wins ${level}`))), ...begun]);
    if (played.size && (isUpload || !pack.isCalendar) && (await pack.load()).stages.some(({ key }) => played.has(key))) return true;
  }
  return false;
}
