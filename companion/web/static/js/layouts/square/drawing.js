// A square of tiles and dice, drawn as SVG.
import { svg, t } from "../../dom.js";
import { among, box, die, mark, markOf, tile, tileName } from "../../pieces.js";

/** @type {(position: Position, cell: Place) => number | null} */
export const valueAt = (position, [row, column]) => position.grid[row]?.[column] ?? null;

export const tileAt = (position, cell) => position.tiles?.find((laid) => among(laid.at, cell));

export const filledCells = (position) =>
  position.grid.flatMap((values, row) => values.flatMap((value, column) => (value === null ? [] : [[row, column]])));

/** @type {(cell: Place) => [number, number]} */
const corner = ([row, column]) => [100 * column, 100 * row];

/**
 * @param {Position} position
 * @param {Marks} options
 * @returns {Drawing}
 */
export function draw(position, options) {
  const { room = [], open = [], lit = [], pairs = [], spoiling = [], ghost, first } = options;
  const filled = filledCells(position);
  const shown = [...filled, ...room, ...(ghost?.at ?? []), ...lit, ...(options.doubts ?? []).filter(Boolean)];
  const span = (axis) => {
    const all = shown.length ? shown.map((cell) => cell[axis]) : [0];
    const least = Math.min(...all);
    return Array.from({ length: Math.max(...all) - least + 1 }, (_, n) => least + n);
  };
  const [rows, across] = [span(0), span(1)];
  const cells = rows.flatMap((row) => across.map((column) => [row, column]));
  const value = (cell) => valueAt(position, cell);
  const parts = [
    cells.map((cell) => value(cell) === null && box(among(open, cell) ? "slot open" : "slot", ...corner(cell), 100, 100, 6)),
    spoiling.map((cell) => svg("text", { class: "spoiling", x: 100 * cell[1] + 50, y: 100 * cell[0] + 50 }, "×")),
    position.tiles?.map((laid) => tile(laid.tile, laid.at.map(corner), laid.at.map(value))),
    filled.map((cell) => !tileAt(position, cell) && die(value(cell), ...corner(cell))),
    ghost && svg("g", { class: "ghost" }, tile(ghost.tile, ghost.at.map(corner), ghost.values)),
    ghost?.at.map((cell) => mark("hinted", ...corner(cell))),
    first && [svg("text", { class: "on-felt", x: 100 * first.at[1] + 50, y: 100 * first.at[0] + 50 }, first.value), mark("hinted", ...corner(first.at))],
    lit.length > 0 && cells.map((cell) => (among(lit, cell) ? mark("lit", ...corner(cell)) : box("shade", ...corner(cell), 100, 100, 0, 0))),
    pairs.map(([a, b]) => box("ring doubt", 100 * Math.min(a[1], b[1]), 100 * Math.min(a[0], b[0]), a[1] === b[1] ? 100 : 200, a[0] === b[0] ? 100 : 200, 9)),
    cells.map((cell) => markOf(cell, options) && mark(markOf(cell, options), ...corner(cell))),
  ];
  const content = (cell) => {
    if (among(spoiling, cell)) return t("free, but the square could then not be filled");
    if (value(cell) === null) return among(open, cell) ? t("free") : t("empty");
    const laid = tileAt(position, cell);
    const shows = value(cell) || t("no die yet");
    return laid ? t("{value}, on the {tile}", { value: shows, tile: tileName(laid.tile) }) : t("{value}, a die", { value: shows });
  };
  const targets = cells.map((place) => ({
    place,
    area: [...corner(place), 100, 100],
    label: t("Row {row}, column {column}", { row: place[0] + 1, column: place[1] + 1 }) + ": " + content(place),
  }));
  const summary = position.grid.map((values) => values.map((each) => each ?? "–").join(" ")).join("; ");
  return { frame: [100 * across[0], 100 * rows[0], 100 * across.length, 100 * rows.length + 4], parts, targets, summary };
}
