// The part of the menu where a pack's level, or a calendar's day, is picked.

/** @import { Pack, Stage } from "./pack.js" */
import { make } from "./dom.js";
import { keptIn, slotOf } from "./kept-games.js";
import { dayOf, STAR_RULE } from "./pack.js";
import { count } from "./words.js";

/** @typedef {(stage: Stage, text: string, name: string) => HTMLButtonElement} Tile */

const GROUP = 100; // levels, where no chapter groups them
const A_MONDAY = new Date(2024, 0, 1);

/** @param {Pack} pack @param {(stage: string) => void} play */
export function pickerOf(pack, play) {
  const { stages, wins, next } = pack;
  /** @type {Tile} */
  const tile = (stage, text, name) => {
    const [win, lesson] = [wins[stage.key], stage.board?.teaches];
    const begun = keptIn(slotOf(pack.listed.level, stage.key)) && "begun";
    const label = [name, lesson && `lesson on ${lesson}`, win && "won", win?.star && "with a star", begun];
    const made = make("button", { type: "button", textContent: text, className: "tile" });
    made.title = made.ariaLabel = label.filter(Boolean).join(", ");
    made.ariaCurrent = String(stage === next);
    made.classList.toggle("won", Boolean(win));
    const note = win ? (win.star ? "★" : "✓") : (begun ?? lesson);
    if (note) made.append(make("small", { textContent: note }));
    made.classList.toggle("star", Boolean(win?.star));
    made.onclick = () => play(stage.key);
    return made;
  };
  const won = stages.filter(({ key }) => wins[key]);
  const stars = count(won.filter(({ key }) => wins[key]?.star).length, "star");
  const streak = pack.isCalendar ? ` · ${count(streakOf(wins), "day")} in a row` : "";
  const picker = make("div", { className: "picker" });
  picker.append(
    make("b", { textContent: `${won.length} of ${stages.length} won · ${stars}${streak}` }),
    make("progress", { max: stages.length, value: won.length, ariaHidden: "true" }),
    pack.notice ?? "",
    ...(pack.isCalendar ? [monthOf(stages, next.key.slice(0, 7), tile)] : chaptersOf(pack, tile)),
    make("small", { textContent: STAR_RULE }),
  );
  return picker;
}

/** Count the won days up to today, or up to yesterday while today is still to play. @param {Pack["wins"]} wins */
function streakOf(wins) {
  const day = new Date();
  if (!wins[dayOf(day)]) day.setDate(day.getDate() - 1);
  let streak = 0;
  for (; wins[dayOf(day)]; day.setDate(day.getDate() - 1)) streak++;
  return streak;
}

/** @param {Pack} pack @param {Tile} tile */
function chaptersOf({ stages, wins, next }, tile) {
  /** @type {Stage[][]} */
  const groups = [];
  for (const stage of stages) {
    const [last, chapter] = [groups.at(-1), stage.board?.chapter];
    if (last && last[0].board?.chapter === chapter && (chapter || last.length < GROUP)) last.push(stage);
    else groups.push([stage]);
  }
  return groups.map((group) => {
    const name = group[0].board?.chapter ?? `Levels ${group[0].number} to ${group[group.length - 1].number}`;
    const [summary, tiles] = [make("summary"), make("div", { className: "tiles" })];
    const won = group.filter(({ key }) => wins[key]).length;
    summary.append(make("span", { textContent: name }), make("small", { textContent: `${won} of ${group.length}` }));
    const chapter = make("details", { open: group.includes(next) });
    const fill = () => {
      if (!chapter.open || tiles.firstChild) return;
      tiles.append(...group.map((stage) => tile(stage, String(stage.number), `Level ${stage.number}`)));
    };
    chapter.ontoggle = fill;
    chapter.append(summary, tiles);
    fill();
    return chapter;
  });
}

/** @param {Stage[]} stages @param {string} month such as 2031-03 @param {Tile} tile @returns {HTMLElement} */
function monthOf(stages, month, tile) {
  const first = new Date(`${month}-01T12:00`);
  const months = [...new Set(stages.map(({ key }) => key.slice(0, 7)))];
  const [whole, heading, tiles] = ["month", "month-name", "tiles"].map((className) => make("div", { className }));
  /** @param {number} step @param {string} textContent @param {string} ariaLabel */
  const turn = (step, textContent, ariaLabel) => {
    const other = months[months.indexOf(month) + step];
    const onclick = () => {
      const shown = monthOf(stages, other, tile);
      whole.replaceWith(shown);
      shown.querySelectorAll("button")[Number(step > 0)].focus();
    };
    return make("button", { type: "button", className: "plain", textContent, ariaLabel, disabled: !other, onclick });
  };
  const name = make("b", { textContent: first.toLocaleDateString("en", { month: "long", year: "numeric" }) });
  heading.append(turn(-1, "‹", "Earlier month"), name, turn(1, "›", "Later month"));
  for (const day = new Date(A_MONDAY); tiles.childElementCount < 7; day.setDate(day.getDate() + 1)) {
    tiles.append(make("small", { textContent: day.toLocaleDateString("en", { weekday: "short" }) }));
  }
  for (const day = new Date(first); day.getMonth() === first.getMonth(); day.setDate(day.getDate() + 1)) {
    const [date, text] = [dayOf(day), String(day.getDate())];
    const stage = stages.find(({ key }) => key === date);
    const cell = stage ? tile(stage, text, date) : make("span", { className: "tile", textContent: text });
    cell.style.gridColumn = String(day.getDay() || 7);
    tiles.append(cell);
  }
  whole.append(heading, tiles);
  return whole;
}
