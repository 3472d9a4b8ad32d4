// The settings dialog.

import { LOGICS, nameOf, sizeOf } from "./words.js";

const dialog = document.getElementById("settings");
const form = dialog.querySelector("form");
const saved = document.getElementById("saved");

let levels = [];
export let settings = {}; // what the next game will use

export const levelOf = (key) => levels.find((level) => level.level === key);

/** `save(settings)` stores them. `closed(play)` is told whether Play closed the dialog. */
export function setUpMenu(offered, chosen, save, closed) {
  [levels, settings] = [offered, { ...chosen }];
  document.getElementById("levels").replaceChildren(...levels.map(choice));
  form.addEventListener("input", ({ target }) => {
    if (target.name !== "max_wait") settings[target.name] = target.value;
    else if (target.validity.valid) settings.max_wait = target.valueAsNumber;
    saved.textContent = "";
    showLogic();
  });
  form.addEventListener("submit", () => closed(true));
  dialog.addEventListener("close", () => closed(false));
  document.getElementById("close").addEventListener("click", () => dialog.close());
  document.getElementById("save").addEventListener("click", async () => {
    if (!form.reportValidity()) return;
    saved.textContent = await save(settings).then(() => "Saved for next time.", (error) => error.message);
  });
}

export function openMenu() {
  form.querySelector(`[name="level"][value="${settings.level}"]`).checked = true;
  form.elements.max_wait.value = settings.max_wait;
  saved.textContent = "";
  showLogic();
  dialog.showModal();
}

function showLogic() {
  const level = levelOf(settings.level);
  document.getElementById("logics").disabled = level.logic !== null;
  for (const radio of form.elements.logic) radio.checked = radio.value === (level.logic ?? settings.logic);
  const note = level.logic ? `${nameOf(level)} always uses ${LOGICS[level.logic]}.` : "It governs boards and hints alike.";
  document.getElementById("logic-note").textContent = level.level === "shared" ? "Hints use whatever the board needs." : note;
}

function choice(level) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const label = make("label");
  label.append(
    make("input", { type: "radio", name: "level", value: level.level }),
    make("b", { textContent: nameOf(level) + (level.level === "custom" ? `: ${level.name}` : "") }),
    make("small", { textContent: sizeOf(level) }),
  );
  return label;
}
