// The menu: the settings of the next game, a place to paste a board's ID, and how to play.

/** @import { Level, Offer, Settings } from "./types.js" */
import { backEnd } from "./back-end.js";
import { closeDialog, openDialog } from "./dialogs.js";
import { button, byId, dialog, input, make } from "./dom.js";
import { inTab } from "./storage.js";
import * as words from "./words.js";

const menu = dialog("settings");
const form = /** @type {HTMLFormElement} */ (byId("settings-form"));
const wait = input("max-wait");

/** @type {Offer} */
let offer;
/** @type {Settings} */
let settings;
/** @type {string | undefined} the stage whose tile is submitting the form */
let picked;

/** What the next game will use. */
export const chosenSettings = () => ({ ...settings });

/** Go back to a level, whichever was looked at since. @param {string} level */
export function chooseLevel(level) {
  choose({ ...settings, level });
}

/** Take a back end's offer. This tab's own choices stand, unless the offer has changed since.
 * @param {Offer} next @param {boolean} afresh whether to drop those choices anyway */
export function takeOffer(next, afresh) {
  const before = offer ? { offer, settings } : inTab.get("menu");
  const same = JSON.stringify(before?.offer) === JSON.stringify(next);
  if (offer && same && !afresh) return;
  offer = next;
  choose(same && !afresh ? before.settings : next.settings);
  byId("levels").replaceChildren(...offer.levels.map(choice));
  fillForm();
}

/**
 * @param {object} actions
 * @param {(stage?: string) => void} actions.play
 * @param {(boardId: string) => Promise<void>} actions.playShared rejects for a bad ID
 * @param {(warning: string) => void} actions.closed for a menu that was left without playing
 */
export function listenToMenu(actions) {
  form.addEventListener("input", ({ target }) => {
    const { name, value } = /** @type {HTMLInputElement} */ (target);
    if (target !== wait) choose({ ...settings, [name]: value });
    byId("saved").textContent = "";
    showNotes();
    if (name === "level") showPicker();
  });
  // Not on each key: typing 9999 would pass through 999, and leave that.
  const takeWait = () => wait.validity.valid && choose({ ...settings, max_wait: wait.valueAsNumber });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    takeWait();
    if (!picked && input("paste").value.trim()) return openPasted();
    closeDialog(menu);
    actions.play(picked);
  });
  const leave = () => {
    takeWait();
    closeDialog(menu);
    actions.closed(wait.validity.valid ? "" : words.waitKept(settings.max_wait));
  };
  menu.addEventListener("cancel", leave);
  button("close").addEventListener("click", leave);
  button("save").addEventListener("click", async () => {
    if (!form.reportValidity()) return;
    takeWait();
    try {
      const saved = await backEnd.save(settings);
      takeOffer(await backEnd.offer(), false);
      byId("saved").textContent = words.savedOf(saved, settings);
    } catch (error) {
      byId("saved").textContent = words.sentenceOf(error);
    }
  });
  byId("paste-form").addEventListener("submit", (event) => {
    event.preventDefault();
    openPasted();
  });
  async function openPasted() {
    try {
      await actions.playShared(input("paste").value);
    } catch (error) {
      byId("paste-note").textContent = words.sentenceOf(error);
      byId("paste-note").scrollIntoView({ block: "nearest" });
    }
  }
}

/** @param {string} stage */
function pick(stage) {
  picked = stage;
  form.requestSubmit();
  picked = undefined;
}

export function openMenu() {
  byId("saved").textContent = byId("paste-note").textContent = input("paste").value = "";
  fillForm();
  showPicker();
  openDialog(menu);
}

async function showPicker() {
  const { level } = settings;
  const picker = await backEnd
    .picker?.(level, pick)
    .catch((error) => make("small", { className: "problem", textContent: words.sentenceOf(error) }));
  if (level !== settings.level) return;
  if (picker && !wait.validity.valid) fillForm(); // out of sight, it could not be put right
  byId("picker").replaceChildren(picker ?? "");
  byId("picker").hidden = !picker;
  picker?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
}

export const closeMenu = () => closeDialog(menu);

/** @param {Settings} next */
function choose(next) {
  settings = next;
  inTab.set("menu", { offer, settings });
}

/** @param {string} name @param {string} value */
function check(name, value) {
  for (const radio of form.querySelectorAll("input")) if (radio.name === name) radio.checked = radio.value === value;
}

function fillForm() {
  check("level", settings.level);
  check("rules", settings.rules ?? "strict");
  wait.value = String(settings.max_wait);
  showNotes();
}

function showNotes() {
  const level = offer.levels.find((one) => one.level === settings.level) ?? offer.levels[0];
  byId("logics").toggleAttribute("disabled", level.logic !== null);
  check("logic", level.logic ?? settings.logic);
  byId("logic-note").textContent = words.logicNoteOf(level);
  byId("wait-problem").textContent = wait.validity.valid ? "" : words.WAIT_RANGE;
  wait.ariaInvalid = String(!wait.validity.valid);
}

/** @param {Level} level */
function choice(level) {
  const label = make("label");
  label.append(
    make("input", { type: "radio", name: "level", value: level.level }),
    make("b", { textContent: words.headingOf(level) }),
    make("small", { textContent: level.summary ?? words.sizeOf(level) }),
  );
  return label;
}
