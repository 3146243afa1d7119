// Sideways columns: tap a free tile, then tap the one that goes with it, or what it really is.
import { h, t } from "../../dom.js";
import { entryPicture, same, tileOf } from "../../pieces.js";
import { openSheet } from "../../sheet.js";
import { table } from "../../table.js";
import { placeTitle, target } from "../columns/sheets.js";
import { contentAt, entryWords, pilesOf, placesOf } from "../piles/positions.js";
import { askingCard, correction, heading, isPlaying, moveButton } from "../piles/sheets.js";
import { isFree, pipsOf } from "./drawing.js";

/** A deal is tapped in tile by tile, down each column and then along the reserve. */
function askForUnknown() {
  const [place] = placesOf(table.seat.position, "?");
  if (place && isPlaying()) tapPlace(place);
}

export function sidewaysTurn() {
  const count = placesOf(table.seat.position, "?").length;
  return isPlaying() && count > 0 && askingCard(t("Photograph the table, or tap in the tiles marked “?”: {count} to go.", { count }), askForUnknown);
}

/** @param {Place} place */
function title([k, n]) {
  const { columns, reserve } = table.seat.position;
  if (k < columns.length) {
    const name = columns[k][n];
    return name === "?" ? t("Column {column}: which is tile {number} from the top?", { column: k + 1, number: n + 1 }) : placeTitle(k, name);
  }
  if (!reserve[n]) return t("Add a missing tile to the reserve");
  return reserve[n] === "?" ? t("Which tile is this in the reserve?") : t("Reserve") + ": " + entryWords(reserve[n]);
}

function moves(at) {
  const { position } = table.seat;
  const [name, [k]] = [contentAt(position, at), at];
  const others = pilesOf(position).flatMap((names, j) => names.filter((each, n) => tileOf(each) && isFree(position, [j, n]) && !same([j, n], at)));
  const partner = (other) => moveButton([pipsOf(other), entryPicture(other, 20)], { remove: [name, other] }, t("Remove it with the {tile}", { tile: other }));
  const gaps = position.columns.flatMap((names, j) => (names.length || k === position.columns.length ? [] : [target(k, names, j)]));
  return [
    heading(t("It has {count} of the 12 pips. Remove it with", { count: pipsOf(name) })),
    h("div", { class: "targets fours" }, others.map(partner)),
    gaps.length > 0 && [heading(t("Or move it to an empty column")), h("div", { class: "targets fours" }, gaps)],
  ];
}

/**
 * Where the companion has dealt, nothing needs correcting, so a column stands for its free tile.
 * @param {Place} place
 */
export function tapPlace([k, n]) {
  const { position } = table.seat;
  const at = [k, table.view.dealt && k < position.columns.length ? position.columns[k].length - 1 : n];
  const canMove = isPlaying() && tileOf(contentAt(position, at)) && isFree(position, at);
  if (table.view.dealt) return canMove && openSheet(title(at), moves(at));
  openSheet(title(at), correction(at, { moves: canMove && moves(at), askNext: askForUnknown }));
}
