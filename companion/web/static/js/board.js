// A position (as in the JSON routes) drawn as tiles and dice.
import { h, svg, t } from "./dom.js";
import { among, arrow, box, die, entry, mark, same, tile, tileName } from "./pieces.js";

const COLUMN = 116;
const BACK = 72;
const HEAD = 50;

/**
 * Options, all of which may be left out:
 * - `doubts`, `problems`, `lit`: lists of places to mark
 * - `room`, `open`: empty Domingo cells to show, and those of them that can be played
 * - `ghost`: `{tile, values, at}`, a tile that is not laid yet; `first`: `{at, value}`, half of one
 * - `move`: `[from, to]`, columns from 1
 * - `onTap(place)`: makes every place a button
 * - `size`: the most pixels for a cell
 */
export function drawPosition(position, options = {}) {
  const { frame, parts, targets, summary } = position.grid
    ? square(position, options)
    : columns(position, options);
  const scale = (options.size ?? (position.grid ? 68 : 48)) / 100;
  return svg(
    "svg",
    {
      viewBox: frame.join(" "),
      width: frame[2] * scale,
      height: frame[3] * scale,
      role: options.onTap ? "group" : "img",
      "aria-label": options.onTap ? t("The table") : summary,
    },
    svg("g", { "aria-hidden": "true" }, parts),
    options.onTap && targets.map((each) => target(each, options)),
  );
}

export const onFelt = (position, options) => h("div", { class: "felt" }, drawPosition(position, options));

export const valueAt = (position, [row, column]) => position.grid[row]?.[column] ?? null;

export const tileAt = (position, cell) => position.tiles?.find((laid) => among(laid.at, cell));

export const filledCells = (position) =>
  position.grid.flatMap((values, row) => values.flatMap((value, column) => (value === null ? [] : [[row, column]])));

export function markOf(place, { doubts, problems }) {
  return among(doubts, place) ? "doubt" : among(problems, place) ? "problem" : null;
}

function target({ place, label, area: [x, y, width, height] }, options) {
  const note = { doubt: t("in doubt"), problem: t("breaks a rule") }[markOf(place, options)];
  const onclick = () => options.onTap(place);
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    onclick();
  };
  const described = { role: "button", tabindex: 0, "aria-label": note ? label + ", " + note : label };
  return svg("rect", { class: "target", x, y, width, height, rx: 12, "data-key": place.join(), ...described, onclick, onkeydown });
}

const corner = ([row, column]) => [100 * column, 100 * row];

function square(position, options) {
  const { room = [], open = [], lit = [], ghost, first } = options;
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
    position.tiles?.map((laid) => tile(laid.tile, laid.at.map(corner), laid.at.map(value))),
    filled.map((cell) => !tileAt(position, cell) && die(value(cell), ...corner(cell))),
    ghost && svg("g", { class: "ghost" }, tile(ghost.tile, ghost.at.map(corner), ghost.values)),
    ghost?.at.map((cell) => mark("hinted", ...corner(cell))),
    first && [svg("text", { class: "on-felt", x: 100 * first.at[1] + 50, y: 100 * first.at[0] + 50 }, first.value), mark("hinted", ...corner(first.at))],
    lit.length > 0 && cells.map((cell) => (among(lit, cell) ? mark("lit", ...corner(cell)) : box("shade", ...corner(cell), 100, 100, 0, 0))),
    cells.map((cell) => markOf(cell, options) && mark(markOf(cell, options), ...corner(cell))),
  ];
  const content = (cell) => {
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

export const entryWords = (name) => ({ "#": t("face down"), "?": t("not known") })[name] ?? name;

function columns(position, options) {
  const { move, onTap } = options;
  const [parts, marks, targets, ends] = [[], [], [], []];
  position.columns.forEach((names, k) => {
    const left = k * COLUMN;
    const x = left + (COLUMN - 100) / 2;
    const title = t("Column {column}", { column: k + 1 });
    let y = HEAD;
    parts.push(svg("text", { class: "on-felt", x: x + 50, y: HEAD / 2 - 4 }, k + 1));
    names.forEach((name, n) => {
      // A run of backs is one target, at least as high as it is wide.
      const [follows, followed] = [names[n - 1], names[n + 1]].map((other) => name === "#" && other === "#");
      const height = name !== "#" ? 200 : follows || followed ? BACK : COLUMN + 2;
      const kind = markOf([k, n], options);
      parts.push(entry(name, x, y, height));
      if (kind) marks.push(mark(kind, x, y, 100, height));
      if (move?.[0] === k + 1 && n === names.length - 1) marks.push(mark("hinted", x, y, 100, height));
      const count = names.filter((other) => other === "#").length;
      const label = title + ": " + (name === "#" ? t("{count} face down", { count }) : entryWords(name));
      const above = follows ? targets.pop().area[3] : 0;
      targets.push({ place: [k, n], area: [left, y - above, COLUMN, height + above], label });
      y += height;
    });
    ends.push(y);
    if (move?.[1] === k + 1) parts.push(box("slot open", x, y, 100, 200, 5));
    else if (onTap) parts.push(box("slot", x, y + 6, 100, 100, 14), svg("text", { class: "on-felt", x: x + 50, y: y + 55 }, "+"));
    else if (!names.length) parts.push(box("slot", x, y, 100, 200, 5));
    targets.push({ place: [k, names.length], area: [left, y, COLUMN, COLUMN + 2], label: title + ": " + t("add a missing tile") });
  });
  const middle = (column, down) => [(column - 0.5) * COLUMN, ends[column - 1] + down];
  if (move) marks.push(arrow(middle(move[0], -8), middle(move[1], 100), 13));
  const bottom = Math.max(HEAD + 200, ...ends.map((y) => y + (onTap ? COLUMN + 2 : 6)), ...(move ?? []).map((k) => ends[k - 1] + (k === move[1] ? 204 : 90)));
  const summary = position.columns.map((names) => names.map(entryWords).join(", ") || t("empty")).join("; ");
  return { frame: [0, 0, position.columns.length * COLUMN, bottom], parts: [parts, marks], targets, summary };
}

export const doubtAt = (doubts, place) => doubts.find((doubt) => same(doubt.at, place));
