// A seat with a square: what to do next, and the lines.
import { filledCells, tileAt, valueAt } from "./drawing.js";
import { button, buttons, card, grow, h, icon, row, t } from "../../dom.js";
import { diceRow } from "../../pickers.js";
import { same, tileName, tilePicture } from "../../pieces.js";
import { hintMarks } from "./hint.js";
import { chooseDrawn, correctCell } from "./sheets.js";
import { askFirst } from "../../sheet.js";
import { act, render, table } from "../../table.js";
import { unseenButton } from "../../unseen.js";

/** An open line lists at most so many hands, and so many ways to make each. */
const [MOST_HANDS, MOST_WAYS] = [3, 6];

/** Which half of the drawn tile waits for its die, or -1. */
const unrolledHalf = ({ position }) =>
  "roll-after" in table.view.rules ? -1 : (position.drawn?.values.indexOf(0) ?? -1);

const isLaying = (seat) => Boolean(seat.position.drawn) && unrolledHalf(seat) < 0 && !seat.done;

/** Whether a seat has a tile to lay or a die to roll. */
export const hasWork = (seat) => !seat.done && Boolean(seat.position.drawn || seat.position.grid.flat().includes(0));

const touching = (a, b) => Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]) === 1;

/** @type {(place: Placement) => string | undefined} Why the square could then not be filled. */
const whyNot = ([a, b]) => table.seat.unfillable.find(({ place }) => same(place[0], a) && same(place[1], b))?.reason;

/** The cells that can be tapped next, each with the places that it leaves to choose from. */
function nextCells() {
  const { seat, passing: { first } } = table;
  const places = isLaying(seat) ? seat.placements.filter(([a]) => !first || same(a, first)) : [];
  const half = first ? 1 : 0;
  return places.map((place) => ({ at: place[half], places: places.filter((other) => same(other[half], place[half])) }));
}

const spoilingCells = () => nextCells().filter(({ places }) => places.every(whyNot));

export function tapCell(at) {
  const { seat, passing } = table;
  if (!isLaying(seat) || valueAt(seat.position, at) !== null) return correctCell(at);
  const { first } = passing;
  passing.first = first && (same(first, at) || touching(first, at)) ? null : at;
  passing.hint = passing.lit = null;
  render();
  if (!first || !touching(first, at)) return;
  const lay = () => act({ type: "lay", at: [first, at], anyway: false });
  const reason = whyNot([first, at]);
  if (reason) askFirst(t("The square could then not be filled"), t("Lay it anyway"), lay, h("p", null, reason), h("p", null, t("A line that is not finished scores 0.")));
  else lay();
}

/** @returns {Marks} */
export function squareMarks() {
  const { seat, passing, view } = table;
  const { drawn } = seat.position;
  const from = passing.first;
  const isUnderWay = view.status === "playing" && (drawn || seat.position.grid.flat().some(Boolean));
  return {
    room: isUnderWay ? seat.room.flat() : [],
    open: nextCells().map(({ at }) => at),
    spoiling: spoilingCells().map(({ at }) => at),
    first: from && { at: from, value: String(drawn.values[0]) },
    lit: [...seat.lines, ...seat.needs][passing.lit]?.cells ?? [],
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
  return table.view.mode === "solo" && !table.view.dealt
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
    : table.view.guided || table.view.retry
      ? t("Tap the cell for the {value}.", { value: first })
      : t("Tap the cell for the {value}, or lay the tile and take a photo.", { value: first });
  const blank = table.view.guided && seat.position.drawn.tile.includes(0) && h("small", null, t("The die stands in for a blank half."));
  const later = seat.waiting.map(({ tile }) => tileName(tile)).join(", ");
  return card(null, row(inHand(), grow(h("p", null, instruction), blank, later && h("small", null, t("Then: {tiles}", { tiles: later })))));
}

export function squareLines() {
  const { seat, passing } = table;
  const scoring = [...seat.lines.entries()].filter(([, line]) => line.points);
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
  /** @type {(open: Seat["needs"][0], n: number) => HTMLElement} */
  const need = ({ kind, cells, hands, titles }, n) => {
    const [[row, column], k] = [cells[0], seat.lines.length + n];
    const name = { row: t("row {number}", { number: row + 1 }), column: t("column {number}", { number: column + 1 }) }[kind] ?? t("diagonal");
    const hand = ({ values, points }, m) => {
      const sets = values.slice(0, MOST_WAYS).map((set) => set.join("+"));
      return h("small", null, sets.join(" / "), values.length > MOST_WAYS && " …", " → ", titles[m], " (" + points + ")");
    };
    const has = h("span", { class: "capital" }, name + ": " + cells.map((cell) => valueAt(seat.position, cell)).join(" "));
    const wanted = hands.length ? hands.slice(0, MOST_HANDS).map(hand) : h("small", null, t("It can no longer score."));
    return button(h("span", null, has, wanted), () => light(k), { "aria-pressed": String(passing.lit === k), "data-key": k });
  };
  const reasons = new Set(spoilingCells().flatMap(({ places }) => places.map(whyNot)));
  return [
    [...reasons].map((reason) => h("p", { class: "notice warning" }, "× " + reason)),
    scoring.length > 0 && h("div", { class: "lines", role: "group", "aria-label": t("Lines") }, scoring.map(line)),
    seat.needs.length > 0 && [h("h2", null, t("What the open lines need")), h("div", { class: "needs" }, seat.needs.map(need))],
    !seat.done && unseenButton(),
  ];
}
