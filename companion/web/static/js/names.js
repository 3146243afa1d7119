// Typing a player's name, with those of earlier games on offer.
import { request } from "./api.js";
import { button, buttons, h, t } from "./dom.js";
import { openSheet } from "./sheet.js";

const MOST_OFFERED = 8;
const LONGEST_NAME = 24;

/** @returns {Promise<string[]>} Damaged history must not keep anybody from playing. */
export const earlierNames = () =>
  request("GET", "/api/players").then(
    ({ names }) => names,
    () => [],
  );

/** @type {(names: string[], taken: string[], choose: (name: string) => unknown) => HTMLElement} */
export function nameButtons(names, taken, choose) {
  const free = names.filter((name) => !taken.some((other) => other.trim().toLowerCase() === name.toLowerCase()));
  return free.length > 0 && buttons(free.slice(0, MOST_OFFERED).map((name) => button("+ " + name, () => choose(name))));
}

/** With `taken`, the earlier players who are not among those are offered. */
export async function askName(title, label, choose, { value = "", taken = null } = {}) {
  const name = h("input", { type: "text", value, maxlength: LONGEST_NAME, required: true, autofocus: true, "aria-label": t("Name") });
  const onsubmit = (event) => {
    event.preventDefault();
    choose(name.value);
  };
  const form = h("form", { class: "stack", onsubmit }, name, h("button", { class: "primary" }, label));
  openSheet(title, form);
  if (taken) form.append(nameButtons(await earlierNames(), taken, choose) || "");
}
