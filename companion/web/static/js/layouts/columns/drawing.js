// Columns of tiles, drawn as SVG.
import { svg, t } from "../../dom.js";
import { arrow, box, entry, mark, markOf } from "../../pieces.js";
import { entryWords, pileWords } from "../piles/positions.js";

// In the units of pieces.js: a column's width, the visible part of a covered back, and the heading.
const COLUMN = 116;
const BACK = 72;
const HEAD = 50;

/**
 * @param {Position} position
 * @param {Marks} options
 * @returns {Drawing}
 */
export function draw(position, options) {
  const move = /** @type {number[]} */ (options.move);
  const onTap = options.onTap && !options.dealt;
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
    if (onTap) targets.push({ place: [k, names.length], area: [left, y, COLUMN, COLUMN + 2], label: title + ": " + t("add a missing tile") });
  });
  const middle = (column, down) => [(column - 0.5) * COLUMN, ends[column - 1] + down];
  if (move) marks.push(arrow(middle(move[0], -8), middle(move[1], 100), 13));
  const bottom = Math.max(HEAD + 200, ...ends.map((y) => y + (onTap ? COLUMN + 2 : 6)), ...(move ?? []).map((k) => ends[k - 1] + (k === move[1] ? 204 : 90)));
  const summary = position.columns.map(pileWords).join("; ");
  return { frame: [0, 0, position.columns.length * COLUMN, bottom], parts: [parts, marks], targets, summary };
}
