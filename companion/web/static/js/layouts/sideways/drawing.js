// Columns of tiles on their sides, and a reserve below them, drawn as SVG.
import { svg, t } from "../../dom.js";
import { among, arrow, box, mark, markOf, same, sidewaysEntry, tileOf } from "../../pieces.js";
import { entryWords, pileWords, pilesOf, pointedAt } from "../piles/positions.js";

// In the units of pieces.js: a column's width, and the height of a heading.
const COLUMN = 220;
const HEAD = 64;
/** From one tile to the next. On the table it is a finger high, and has room for the sum of the pips. */
const STEP = { table: 164, figure: 108 };
/** The most tiles of a column, and of the reserve. Beyond them, no missing tile is offered. */
const FULL = { column: 5, reserve: 3 };

export const pileTitle = (position, k) => (k < position.columns.length ? t("Column {column}", { column: k + 1 }) : t("Reserve"));

/** @type {(position: Position, place: Place) => boolean} */
export const isFree = (position, [k, n]) => k >= position.columns.length || n === position.columns[k].length - 1;

export const pipsOf = (name) => tileOf(name)?.reduce((a, b) => a + b);

/**
 * @param {Position} position
 * @param {Marks} options
 * @returns {Drawing}
 */
export function draw(position, options) {
  const { columns } = position;
  const { taken, onto } = pointedAt(position, options.move);
  const step = options.onTap ? STEP.table : STEP.figure;
  const piles = pilesOf(position);
  const canAdd = (k) => options.onTap && !options.dealt && piles[k].length < (k < columns.length ? FULL.column : FULL.reserve);
  const lengths = piles.map((names, k) => Math.max(names.length + Number(Boolean(canAdd(k))), 1));
  const reserveTop = 2 * HEAD + step * Math.max(...lengths.slice(0, -1));
  /** @type {(place: Place) => number[]} */
  const corner = ([k, n]) =>
    k < columns.length ? [k * COLUMN + 10, HEAD + n * step] : [((n + 1) % columns.length) * COLUMN + 10, reserveTop + Math.floor((n + 1) / columns.length) * step];
  const label = (text, x, y, name = "") => svg("text", { class: "on-felt large " + name, x, y }, text);
  const [parts, marks, targets] = [[], [], []];
  piles.forEach((names, k) => {
    parts.push(k < columns.length ? label(k + 1, (k + 0.5) * COLUMN, HEAD / 2 - 4) : label(t("Reserve"), COLUMN / 2, reserveTop + 50));
    for (let n = 0; n < lengths[k]; n++) {
      const [place, name] = [[k, n], names[n]];
      const [x, y] = corner(place);
      const kind = markOf(place, options);
      if (name) parts.push(svg("g", { class: isFree(position, place) ? null : "covered" }, sidewaysEntry(name, x, y)));
      else parts.push(box(same(place, onto) ? "slot open" : "slot", x, y, 200, 100, 5), canAdd(k) && label("+", x + 100, y + 50));
      if (options.onTap && tileOf(name)) parts.push(label(pipsOf(name), x + 100, y + 124, isFree(position, place) ? "" : "covered"));
      marks.push(kind && mark(kind, x, y, 200, 100), among(taken, place) && mark("hinted taken", x, y, 200, 100));
      const words = !name ? t("add a missing tile") : tileOf(name) && isFree(position, place) ? t("{tile}, free", { tile: name }) : entryWords(name);
      if (name || canAdd(k)) targets.push({ place, area: [x - 10, y, COLUMN, step], label: pileTitle(position, k) + ": " + words });
    }
  });
  const middle = (place) => corner(place).map((n, axis) => n + (axis ? 50 : 100));
  if (onto) marks.push(arrow(middle(taken[0]), middle(onto), 16));
  const bottom = corner([columns.length, lengths.at(-1) - 1])[1] + step;
  const summary = piles.map((names, k) => pileTitle(position, k) + ": " + pileWords(names)).join("; ");
  return { frame: [0, 0, columns.length * COLUMN, bottom], parts: [parts, marks], targets, summary };
}
