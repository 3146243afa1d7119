// Correcting a square: tap a cell, then tap what is really there.
import { filledCells, tileAt, valueAt } from "./drawing.js";
import { button, buttons, grow, h, row, t } from "../../dom.js";
import { crop } from "../../crop.js";
import { diceRow, pipsRow, tileGrid } from "../../pickers.js";
import { among, diePicture, doubtAt, halfPicture } from "../../pieces.js";
import { openSheet } from "../../sheet.js";
import { act, table } from "../../table.js";

/** @param {Place} cell */
const beside = ([row, column]) => [
  { at: [row, column + 1], sign: "→", name: t("right") },
  { at: [row + 1, column], sign: "↓", name: t("below") },
  { at: [row, column - 1], sign: "←", name: t("left") },
  { at: [row - 1, column], sign: "↑", name: t("above") },
];

const heading = (text) => h("h3", null, text);

export function correctCell(at) {
  const { position, photo, doubts, offer } = table.seat;
  const [value, laid, doubt] = [valueAt(position, at), tileAt(position, at), doubtAt(doubts, at)];
  const takesDie = value !== null && (!laid || laid.tile[among([laid.at[0]], at) ? 0 : 1] === 0);
  const set = (value, die) => act({ type: "cell", at, value, die, correcting: true });
  const roll = takesDie && (() => act({ type: "roll", at, correcting: true }));
  const dice = [heading(laid || value === null ? t("A die on a blank") : t("A die")), diceRow((n) => set(n, true), roll)];
  const pips = [heading(t("Pips on the tile")), pipsRow((n) => set(n, false))];
  const likely = (candidate) =>
    candidate === null
      ? button(t("Empty"), () => set(null))
      : button((takesDie && candidate ? diePicture : halfPicture)(candidate, 40), () => set(candidate, takesDie), {
          "aria-label": t("It is {value}", { value: candidate }),
        });
  const picture = !offer && crop(photo, at, ...(doubt?.pair ?? []));
  openSheet(
    Math.min(...at) < 0 ? t("Empty") : t("Row {row}, column {column}", { row: at[0] + 1, column: at[1] + 1 }),
    (picture || doubt) && row(picture, grow(doubt?.message ?? t("Tap what is really there."))),
    doubt &&
      buttons(
        button(t("It is right"), () => act({ type: "confirm", at }), { class: "primary" }),
        doubt.candidates.filter((each) => each !== value && typeof each !== "string").slice(0, 3).map(likely),
        doubt.pair && button(t("The two marked cells are one tile"), () => act({ type: "join", at: doubt.pair })),
      ),
    value === null && missingPieces(at),
    takesDie ? [dice, laid && pips] : [pips, dice],
    value !== null && tileChanges(at, laid),
  );
}

function missingPieces(at) {
  const { position, room, stock } = table.seat;
  /** @param {Place} cell */
  const inside = ([row, column]) => position.grid[row]?.[column] === null;
  const partners = beside(at)
    .filter((other) => inside(other.at) || (valueAt(position, other.at) === null && among(room.flat(), other.at)))
    .sort((a, b) => Number(inside(b.at)) - Number(inside(a.at)));
  const loose = filledCells(position).filter((cell) => !tileAt(position, cell));
  const towards = ({ at: partner, sign, name }) => [
    heading(sign + " " + t("A missing tile: its upper half is this cell, its lower half the cell {where}", { where: name })),
    tileGrid((tile) => act({ type: "add-tile", tile, at: [at, partner] }), { stock, oriented: true, purpose: name }),
  ];
  const start = loose.length === 1 && button(t("The starting cell is here"), () => act({ type: "move-start", at }));
  const isStartGuessed = doubtAt(table.seat.doubts, loose[0]);
  return [isStartGuessed && start, partners.map(towards), !isStartGuessed && start];
}

function tileChanges(at, laid) {
  const others = beside(at).filter((other) => valueAt(table.seat.position, other.at) !== null && !among(laid?.at, other.at));
  const join = (other) => button(other.sign + " " + other.name, () => act({ type: "join", at: [at, other.at] }));
  return [
    others.length > 0 && [heading(t("It makes one tile with the cell")), buttons(others.map(join))],
    buttons(
      laid && button(t("Turn the tile round"), () => act({ type: "turn-tile", at })),
      laid
        ? button(t("Remove the tile"), () => act({ type: "remove-tile", at }), { class: "danger" })
        : button(t("Nothing lies here"), () => act({ type: "cell", at, value: null }), { class: "danger" }),
    ),
  ];
}

export function chooseDrawn() {
  const { stock, position } = table.seat;
  openSheet(
    t("Which tile did you draw?"),
    tileGrid((tile) => act({ type: "draw", tile }), { stock }),
    position.drawn && button(t("No tile is drawn"), () => act({ type: "put-back" })),
  );
}
