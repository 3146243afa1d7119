// A row of tiles and its stock, drawn as SVG. A long row goes on in the next line, as writing does.
import { svg, t } from "../../dom.js";
import { among, box, entry, mark, markOf } from "../../pieces.js";
import { actionOf, entryWords, pileWords, pointedAt } from "../piles/positions.js";

/** So many tiles make a line, each a finger wide on a small phone. */
const LINE = 7;
// In the units of pieces.js: the room of one tile, and of one line with the thread below it.
const WIDTH = 116;
const HEIGHT = 236;

const corner = (n) => [(n % LINE) * WIDTH + 8, Math.floor(n / LINE) * HEIGHT + 4];

/** It joins the last tile of a line to the first of the next, which are neighbours. */
function thread(n) {
  const [[x1, y1], [x2, y2]] = [n - 1, n].map(corner);
  return svg("path", { class: "thread", d: ["M", x1 + 50, y1 + 200, "V", y2 - 16, "H", x2 + 50, "V", y2 + 4].join(" ") });
}

/**
 * The stock stands where its next tile will lie, at the place after the row's last.
 * @param {Position} position
 * @param {Marks} options
 * @returns {Drawing}
 */
export function draw(position, options) {
  const { row, stock } = position;
  const { taken } = pointedAt(position, options.move);
  const [parts, marks, targets] = [[], [], []];
  const target = (n, label) => targets.push({ place: [0, n], area: [corner(n)[0] - 8, corner(n)[1], WIDTH, 200], label });
  row.forEach((name, n) => {
    const [x, y] = corner(n);
    const kind = markOf([0, n], options);
    parts.push(n > 0 && n % LINE === 0 && thread(n), entry(name, x, y));
    marks.push(kind && mark(kind, x, y, 100, 200), among(taken, [0, n]) && mark("hinted taken", x, y, 100, 200));
    target(n, t("Tile {number}", { number: n + 1 }) + ": " + entryWords(name));
  });
  const hasStock = stock > 0 || Boolean(options.onTap && !options.dealt);
  const stockWords = t("Stock: {count}", { count: stock });
  if (hasStock) {
    const [x, y] = corner(row.length);
    parts.push(stock ? entry("#", x, y) : box("slot", x, y, 100, 200, 5), svg("text", { class: "on-felt", x: x + 50, y: y + 100 }, stock));
    if (options.move && actionOf(position, options.move).type === "draw") marks.push(mark("hinted", x, y, 100, 200));
    target(row.length, stockWords);
  }
  const lines = Math.max(Math.ceil((row.length + Number(hasStock)) / LINE), 1);
  return { frame: [0, 0, LINE * WIDTH, (lines - 1) * HEIGHT + 212], parts: [parts, marks], targets, summary: pileWords(row) + "; " + stockWords };
}
