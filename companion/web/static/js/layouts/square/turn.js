// A seat with a square: what to do next, and the lines.
import { filledCells, tileAt, valueAt } from "./drawing.js";
import { button, buttons, card, grow, h, icon, row, t } from "../../dom.js";
import { diceRow } from "../../pickers.js";
import { same, tileName, tilePicture } from "../../pieces.js";
import { hintMarks } from "./hint.js";
import { chooseDrawn, correctCell } from "./sheets.js";
import { act, render, table } from "../../table.js";

/** Which half of the drawn tile waits for its die, or -1. */
const unrolledHalf = ({ position }) =>
  "roll-after" in table.view.rules ? -1 : (position.drawn?.values.indexOf(0) ?? -1);

const isLaying = (seat) => Boolean(seat.position.drawn) && unrolledHalf(seat) < 0 && !seat.done;

/** Whether a seat has a tile to lay or a die to roll. */
export const hasWork = (seat) => !seat.done && Boolean(seat.position.drawn || seat.position.grid.flat().includes(0));

const touching = (a, b) => Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]) === 1;

export function tapCell(at) {
  const { seat, passing } = table;
  if (!isLaying(seat) || valueAt(seat.position, at) !== null) return correctCell(at);
  const { first } = passing;
  passing.first = first && (same(first, at) || touching(first, at)) ? null : at;
  passing.hint = passing.lit = null;
  render();
  if (first && touching(first, at)) act({ type: "lay", at: [first, at], anyway: false });
}

/** @returns {Marks} */
export function squareMarks() {
  const { seat, passing, view } = table;
  const { drawn } = seat.position;
  const from = passing.first;
  const isUnderWay = view.status === "playing" && (drawn || seat.position.grid.flat().some(Boolean));
  const places = isLaying(seat) ? seat.placements : [];
  return {
    room: isUnderWay ? seat.room.flat() : [],
    open: from ? places.filter(([a]) => same(a, from)).map(([, b]) => b) : places.map(([a]) => a),
    first: from && { at: from, value: String(drawn.values[0]) },
    lit: seat.lines[passing.lit]?.cells ?? [],
    pairs: seat.doubts.map(({ pair }) => pair).filter(Boolean),
    ...hintMarks(),
  };
}

export function squareTurn() {
  const { seat, view } = table;
  const { position } = seat;
  const tiles = position.tiles.length;
  if (view.mode === "results" && !tiles) {
    return card(null, h("p", null, t("Photograph {name}’s finished square with the button below.", { name: seat.name })));
  }
  const bare = filledCells(position).find((cell) => valueAt(position, cell) === 0);
  const playing = view.status === "playing" && !seat.done;
  if (bare && !(position.drawn && playing && tiles)) return dieCard(bare);
  if (position.drawn && playing) return drawnCard();
  if (position.drawn && seat.done) {
    return card(null, row(inHand(), grow(t("The {tile} fits nowhere, so this square is finished.", { tile: tileName(position.drawn.tile) }))));
  }
  if (!playing || view.mode !== "solo") return null;
  return card(
    t("Tile {number} of 12", { number: tiles + 1 }),
    buttons(
      button(t("Tap in my tile"), chooseDrawn, { class: "primary" }),
      button([icon("die"), t("Draw for me")], () => act({ type: "draw" })),
    ),
  );
}

function dieCard(at) {
  const { position } = table.seat;
  const title = tileAt(position, at)
    ? t("Roll a die for row {row}, column {column}.", { row: at[0] + 1, column: at[1] + 1 })
    : t("Roll the starting die");
  return card(
    title,
    diceRow((value) => act({ type: "cell", at, value, die: true }), () => act({ type: "roll", at })),
    !position.tiles.length && h("p", { class: "quiet" }, t("Or just photograph the table as it is.")),
  );
}

function inHand() {
  const { tile, values } = table.seat.position.drawn;
  const picture = tilePicture(tile, 42, "roll-after" in table.view.rules ? null : values);
  const name = tileName(tile);
  return table.view.mode === "solo"
    ? button(picture, chooseDrawn, { class: "in-hand", "aria-label": t("Drawn: {tile}. Change it", { tile: name }) })
    : h("div", { class: "in-hand", role: "img", "aria-label": name }, picture);
}

function drawnCard() {
  const { seat, passing } = table;
  const half = unrolledHalf(seat);
  if (half >= 0) {
    const roll = (value) => act({ type: "roll", half, value });
    return card(null, row(inHand(), grow(t("Roll a die for the blank."))), diceRow(roll, () => roll(null)));
  }
  const [first, second] = seat.position.drawn.values.map((value) => value || t("blank"));
  const instruction = passing.first
    ? t("Now tap the cell beside it for the {value}.", { value: second })
    : t("Tap the cell for the {value}, or lay the tile and take a photo.", { value: first });
  const later = seat.waiting.map(({ tile }) => tileName(tile)).join(", ");
  return card(null, row(inHand(), grow(h("p", null, instruction), later && h("small", null, t("Then: {tiles}", { tiles: later })))));
}

export function squareLines() {
  const { seat, passing } = table;
  const scoring = [...seat.lines.entries()].filter(([, line]) => line.points);
  if (!scoring.length) return null;
  const light = (k) => {
    passing.lit = passing.lit === k ? null : k;
    render();
    document.getElementById("board").scrollIntoView({ block: "nearest" });
  };
  const line = ([k, { title, hand_title, points }]) =>
    button(
      [
        h("span", null, h("span", { class: "capital" }, hand_title), h("small", { class: "capital" }, title)),
        h("b", null, points),
      ],
      () => light(k),
      { "aria-pressed": String(passing.lit === k), "data-key": k },
    );
  scoring.sort(([, a], [, b]) => b.points - a.points);
  return h("div", { class: "lines", role: "group", "aria-label": t("Lines") }, scoring.map(line));
}
