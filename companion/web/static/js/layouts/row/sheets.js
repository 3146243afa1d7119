// A row: draw from the stock, or tap a tile, then tap what leaves or what it really is.
import { button, buttons, h, t } from "../../dom.js";
import { tileGrid } from "../../pickers.js";
import { entryPicture, tileName, tileOf } from "../../pieces.js";
import { openSheet } from "../../sheet.js";
import { act, table } from "../../table.js";
import { entryWords } from "../piles/positions.js";
import { askingCard, correction, countButtons, heading, isPlaying, moveButton, playMove } from "../piles/sheets.js";

const SET = 28;
const MOST_STOCK = 25;
const DRAW = { draw: true };

/** A tile that has just been drawn is asked for at once, and so is the next of the first three. */
export function askForUnknown() {
  const n = table.seat.position.row.indexOf("?");
  if (n >= 0 && isPlaying()) tapPlace([0, n]);
}

const drawButton = () => button(t("Draw a tile"), () => playMove(DRAW), { class: "primary" });

export function rowTurn() {
  const { row, stock } = table.seat.position;
  if (!isPlaying()) return null;
  if (row.includes("?")) return askingCard(t("Photograph the row, or tap in the tile marked “?”."), askForUnknown);
  return stock > 0 && !table.passing.hint && buttons(drawButton());
}

/** A tile can go alone, or with both its neighbours. One at an end goes with the next two. */
function removals(n) {
  const { row } = table.seat.position;
  const first = Math.min(Math.max(n - 1, 0), row.length - 3);
  const choice = (tiles, label) => moveButton([h("span", { class: "row" }, tiles.map((name) => entryPicture(name, 20))), label], { remove: tiles }, label);
  return h("div", { class: "targets wide" }, choice([row[n]], t("Remove it alone")), first >= 0 && choice(row.slice(first, first + 3), t("Remove all three")));
}

export function openStock() {
  const { position, stock: unseen } = table.seat;
  const { row, stock } = position;
  const add = (tile) => act({ type: "entry", at: [0, row.length], entry: tileName(tile) });
  openSheet(
    t("Stock: {count}", { count: stock }),
    isPlaying() && stock > 0 && buttons(drawButton()),
    heading(t("How many lie face down?")),
    countButtons("numbers", Math.min(MOST_STOCK, unseen.length), stock, (count) => act({ type: "stock", count })),
    heading(t("Or a tile is missing at the end of the row")),
    tileGrid(add, { stock: unseen }),
  );
}

export function tapPlace(at) {
  const { row } = table.seat.position;
  const [, n] = at;
  if (n >= row.length) return table.view.dealt ? isPlaying() && playMove(DRAW) : openStock();
  const title = row[n] === "?" ? t("Which is tile {number} of the row?", { number: n + 1 }) : t("Tile {number}", { number: n + 1 }) + ": " + entryWords(row[n]);
  const moves = isPlaying() && row.every(tileOf) && removals(n);
  if (table.view.dealt) return moves && openSheet(title, moves);
  openSheet(title, correction(at, { moves, askNext: askForUnknown }));
}

/** The hint's chance is the truer, the more of the tiles that have left the game it knows. */
function openRemoved() {
  const { removed } = table.seat.position;
  const toggle = async (tile) => {
    const n = removed.indexOf(tileName(tile));
    const change = n < 0 ? { at: [1, removed.length], entry: tileName(tile) } : { at: [1, n] };
    if (await act({ type: "entry", ...change })) openRemoved();
  };
  openSheet(
    t("Removed tiles"),
    h("p", { class: "quiet" }, t("Tap the tiles that have left the game, so that the hint does not count on them.")),
    tileGrid(toggle, { stock: table.seat.stock, chosen: removed.map(tileOf) }),
  );
}

export function removedButton() {
  const { row, stock, removed } = table.seat.position;
  const count = Math.max(SET - row.length - stock, removed.length);
  const label = count > removed.length ? t("Removed tiles: {known} of {count} known", { known: removed.length, count }) : t("Removed tiles: {count}", { count });
  return !table.view.dealt && button(label, openRemoved);
}
