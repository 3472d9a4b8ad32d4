// The unfinished games that the browser keeps: one for each level or day, which all tabs share.

/** @import { GameRecord } from "./open-game.js" */
import { inBrowser } from "./storage.js";

/** @param {string} level @param {string | null} [stage] */
export const slotOf = (level, stage) => `game ${JSON.stringify([level, stage ?? null])}`;
/** @param {GameRecord} record */
export const slotFor = (record) => slotOf(record.settings.level, record.stage);

/** Storage may hold anything. @param {any} value @returns {GameRecord | null} */
export const asRecord = (value) => (value?.settings && Array.isArray(value.moves) ? value : null);
/** @param {string} slot */
export const keptIn = (slot) => asRecord(inBrowser.get(slot));
/** The game that was played last, in any tab. */
export const lastGame = () => keptIn(inBrowser.get("last game"));

/** Return this game as another tab has played it on, if one has. @param {GameRecord} record */
export function newerThan(record) {
  const kept = keptIn(slotFor(record));
  if (!kept || (record.stage === null && kept.id !== record.id)) return null;
  // 1.1.0 set no stamps.
  return ((kept.stamp ?? 0) - (record.stamp ?? 0) || kept.moves.length - record.moves.length) > 0 ? kept : null;
}

/** Keep a game that has just changed, and so is the newest. @param {GameRecord} record */
export function keep(record) {
  const slot = slotFor(record);
  // It must grow, even if the clock is set back.
  record.stamp = Math.max(Date.now(), (record.stamp ?? 0) + 1, (keptIn(slot)?.stamp ?? 0) + 1);
  inBrowser.set(slot, record);
  inBrowser.set("last game", slot);
}

/** Return what is kept of a game, if that has the same moves. @param {GameRecord} record */
function keptCopy(record) {
  const kept = keptIn(slotFor(record));
  return kept?.id === record.id && kept.stamp === record.stamp ? kept : null;
}

/** Keep the time that has passed since the last move. @param {GameRecord} record */
export function keepTime(record) {
  if (record.seconds > (keptCopy(record)?.seconds ?? Infinity)) inBrowser.set(slotFor(record), record);
}

/** @param {GameRecord} record */
export function forget(record) {
  if (keptCopy(record)) inBrowser.set(slotFor(record), null);
}
