// Columns: tap a tile, then tap where it goes or what it really is.
import { h, t } from "../../dom.js";
import { entryPicture, tileOf } from "../../pieces.js";
import { openSheet } from "../../sheet.js";
import { act, table } from "../../table.js";
import { entryWords } from "../piles/positions.js";
import { askingCard, correction, countButtons, emptySlot, heading, isPlaying, moveButton } from "../piles/sheets.js";

const MOST_BACKS = 6;

const waitingColumns = () =>
  table.seat.position.columns.flatMap((names, k) => (names.length && !tileOf(names.at(-1)) ? [k] : []));

const freePlace = (k) => [k, table.seat.position.columns[k].length - 1];

/** A tile that has just been turned up is asked for at once, and so is the next of a deal. */
export function askForTurnedUp() {
  const [k] = waitingColumns();
  if (k !== undefined && isPlaying()) tapPlace(freePlace(k));
}

export function columnsTurn() {
  const [k] = waitingColumns();
  if (!isPlaying() || k === undefined) return null;
  return askingCard(t("Photograph the table, or tap in the tile that is turned up in column {column}.", { column: k + 1 }), askForTurnedUp);
}

/** The title of the sheet of a place in a column, which holds `name` or nothing. */
export function placeTitle(k, name) {
  if (!name) return t("Add a missing tile to column {column}", { column: k + 1 });
  return name === "?" ? t("Which tile is this in column {column}?", { column: k + 1 }) : t("Column {column}", { column: k + 1 }) + ": " + entryWords(name);
}

export function tapPlace(at) {
  const [k, n] = at;
  const column = table.seat.position.columns[k];
  if (table.view.dealt) return isPlaying() && openSheet(t("Move the {tile} to column", { tile: column.at(-1) }), targets(k));
  const name = column[n];
  const run = name === "#" ? column.flatMap((each, m) => (each === "#" ? [[k, m]] : [])) : [at];
  const setBacks = (count) => act({ type: "backs", column: k + 1, count });
  const moves = [
    tileOf(name) && n === column.length - 1 && isPlaying() && [heading(t("Move it to column")), targets(k)],
    name === "#" && [heading(t("How many lie face down?")), countButtons("dice", MOST_BACKS, run.length, setBacks)],
  ];
  openSheet(placeTitle(k, name), correction(at, { moves, run, askNext: askForTurnedUp, hasBacks: true }));
}

/** A button that takes the free tile of one column to another, which holds `names`. */
export function target(from, names, k) {
  const top = names.length ? entryPicture(names.at(-1), 20) : emptySlot(20);
  return moveButton([k + 1, top], [from + 1, k + 1], t("Move to column {column}", { column: k + 1 }));
}

const targets = (from) => h("div", { class: "targets" }, table.seat.position.columns.map((names, k) => k !== from && target(from, names, k)));
