// Columns: tap a tile, then tap where it goes or what it really is.
import { entryWords } from "./drawing.js";
import { button, buttons, card, grow, h, row, t } from "../../dom.js";
import { crop } from "../../crop.js";
import { tileGrid } from "../../pickers.js";
import { among, box, doubtAt, entryPicture, picture, tileName, tileOf } from "../../pieces.js";
import { openSheet } from "../../sheet.js";
import { act, table } from "../../table.js";

const heading = (text) => h("h3", null, text);

const waitingColumns = () =>
  table.seat.position.columns.flatMap((names, k) => (names.length && !tileOf(names.at(-1)) ? [k] : []));

const freePlace = (k) => [k, table.seat.position.columns[k].length - 1];

/** A tile that has just been turned up is asked for at once, and so is the next of a deal. */
export function askForTurnedUp() {
  const [k] = waitingColumns();
  if (k !== undefined && table.view.status === "playing") tapPlace(freePlace(k));
}

export const playMove = (from, to) => act({ type: "move", from, to, anyway: false });

export function columnsTurn() {
  const [k] = waitingColumns();
  if (table.view.status !== "playing" || k === undefined) return null;
  return card(
    null,
    row(
      grow(t("Photograph the table, or tap in the tile that is turned up in column {column}.", { column: k + 1 })),
      button(t("Tap it in"), askForTurnedUp, { class: "primary fixed" }),
    ),
  );
}

export function tapPlace(at) {
  const { position, photo, doubts, offer, stock } = table.seat;
  const [k, n] = at;
  const column = position.columns[k];
  if (table.view.dealt) {
    return table.view.status === "playing" && openSheet(t("Move the {tile} to column", { tile: column.at(-1) }), targets(k));
  }
  const name = column[n];
  const isFree = n === column.length - 1;
  const run = name === "#" ? column.flatMap((each, m) => (each === "#" ? [[k, m]] : [])) : [at];
  const doubt = name && run.map((place) => doubtAt(doubts, place)).find(Boolean);
  const set = async (entry, place = at) => {
    const done = await act({ type: "entry", at: place, entry });
    if (done && name === "?") askForTurnedUp();
  };
  const insert = (chosen) => act({ type: "entry", at, entry: tileName(chosen), insert: true });
  const likely = (entry) =>
    entry === null
      ? button(t("No tile"), () => set(null, doubt.at))
      : button(entryPicture(entry, 26), () => set(entry, doubt.at), { "aria-label": t("It is {value}", { value: entryWords(entry) }) });
  const [tile, oriented] = [tileOf(name), "endToEnd" in document.querySelector("main").dataset];
  const view = name && !offer && crop(photo, doubt?.at ?? at);
  const titles = { "?": t("Which tile is this in column {column}?", { column: k + 1 }) };
  openSheet(
    name ? (titles[name] ?? t("Column {column}", { column: k + 1 }) + ": " + entryWords(name)) : t("Add a missing tile to column {column}", { column: k + 1 }),
    doubt && [
      row(view, grow(doubt.message)),
      buttons(
        button(t("It is right"), () => act({ type: "confirm", at: doubt.at }), { class: "primary" }),
        doubt.candidates.filter((each) => each === null || each === "#" || tileOf(each)).slice(0, 3).map(likely),
      ),
    ],
    tile && isFree && table.view.status === "playing" && [heading(t("Move it to column")), targets(k)],
    name === "#" && [heading(t("How many lie face down?")), backCounts(k, run.length)],
    name && name !== "?" && heading(name === "#" ? t("Or the last of them is really") : t("Misread? Tap what it really is")),
    row(
      !doubt && view,
      grow(
        buttons(
          oriented && tile && tile[0] !== tile[1] && button(t("Other way up"), () => set(tileName([tile[1], tile[0]]))),
          name !== "#" && button(t("Face down"), () => set("#")),
          name && name !== "#" && button(t("No tile"), () => set(null)),
        ),
      ),
    ),
    tileGrid((chosen) => set(tileName(chosen)), { stock: tile ? [...stock, [...tile].sort()] : stock, oriented }),
    tile && [
      heading(t("Or one is missing before it")),
      tileGrid(insert, { stock, oriented, purpose: t("Missing before it") }),
    ],
  );
}

function targets(from) {
  const { position, legal } = table.seat;
  const target = (names, k) => {
    const allowed = among(legal, [from + 1, k + 1]);
    const label = allowed ? t("Move to column {column}", { column: k + 1 }) : t("Column {column}: not allowed", { column: k + 1 });
    const top = names.length ? entryPicture(names.at(-1), 20) : picture(1, 2, 20, box("slot", 0, 0, 100, 200, 3));
    return button([k + 1, top], () => playMove(from + 1, k + 1), { class: allowed ? "legal" : "illegal", "aria-label": label });
  };
  return h("div", { class: "targets" }, position.columns.map((names, k) => k !== from && target(names, k)));
}

const backCounts = (k, now) =>
  h(
    "div",
    { class: "dice" },
    [0, 1, 2, 3, 4, 5, 6].map((count) =>
      button(count, () => act({ type: "backs", column: k + 1, count }), {
        "aria-pressed": String(count === now),
        "aria-label": t("{count} face down", { count }),
      }),
    ),
  );
