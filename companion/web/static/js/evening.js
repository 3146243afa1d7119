// More than one game: who plays, the next round, and the running totals.
import { busy, request } from "./api.js";
import { button, buttons, card, h, icon, t } from "./dom.js";
import { askName } from "./names.js";
import { askFirst, openSheet } from "./sheet.js";
import { act, look, receiveAny, table } from "./table.js";

const MOST_PLAYERS = 8;

export const playAgain = () => busy(async () => receiveAny(await request("POST", table.url + "/again")));

export const canJoin = () => table.view.seats.length < MOST_PLAYERS;

export function addPlayer() {
  const add = async (name) => (await act({ type: "add-player", name })) && look(table.view.seats.length - 1);
  askName(t("Add a player"), t("Add"), add, { taken: table.view.seats.map(({ name }) => name) });
}

export function editPlayers() {
  const { seats, version } = table.view;
  /** @type {(seat: Seat, index: number) => HTMLElement} */
  const line = ({ name }, seat) => {
    const rename = () => askName(t("Rename {name}", { name }), t("Save"), (name) => act({ type: "rename", seat, name }), { value: name });
    const remove = () => askFirst(t("Remove {name} and their square from this game?", { name }), t("Remove"), () => act({ type: "remove-player", seat, version }));
    return h(
      "div",
      { class: "row" },
      button(name, rename, { class: "grow", "aria-label": t("Rename {name}", { name }) }),
      seats.length > 1 && button(icon("bin"), remove, { class: "round", "aria-label": t("Remove {name}", { name }) }),
    );
  };
  openSheet(
    t("Players"),
    h("p", { class: "quiet" }, t("Tap a name to change it.")),
    seats.map(line),
    canJoin() && buttons(button([icon("plus"), t("Add a player")], addPlayer)),
  );
}

export function totals() {
  const { seats } = table.view;
  const isEvening = seats.some(({ rounds, points }) => points || rounds.slice(0, -1).some((each) => each !== null));
  if (!isEvening) return null;
  /** @param {Seat} seat */
  const line = ({ name, rounds, total }) =>
    h(
      "tr",
      null,
      h("td", null, h("b", null, name), h("div", { class: "quiet" }, rounds.map((each) => each ?? "–").join(" + "))),
      h("td", { class: "number" }, total),
    );
  const ranked = [...seats].sort((a, b) => b.total - a.total);
  return card(t("Running total, round {number}", { number: seats[0].rounds.length }), h("table", null, h("tbody", null, ranked.map(line))));
}
