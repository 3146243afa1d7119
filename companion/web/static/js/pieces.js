// Tiles, dice and marks as SVG. A cell is 100 units.
import { svg } from "./dom.js";

const PIPS = ["", "4", "26", "246", "0268", "02468", "023568"];

export const same = (a, b) => Boolean(a && b) && a[0] === b[0] && a[1] === b[1];
export const among = (places, place) => places?.some((other) => same(other, place)) ?? false;
export const doubtAt = (doubts, place) => doubts.find((doubt) => same(doubt.at, place));
export const tileName = (tile) => tile.join("-");
export const tileOf = (entry) => (entry?.length === 3 ? entry.split("-").map(Number) : null);

/**
 * @param {Place} place
 * @param {Marks} marks
 */
export function markOf(place, { doubts, problems }) {
  return among(doubts, place) ? "doubt" : among(problems, place) ? "problem" : null;
}

function pips(value, x, y, gap, sideways) {
  const dots = [...PIPS[value]].map(Number).map((n) => {
    const [across, down] = [(n % 3) - 1, Math.floor(n / 3) - 1];
    const [dx, dy] = sideways ? [down, across] : [across, down];
    return "M" + (x + 50 + dx * gap) + " " + (y + 50 + dy * gap) + "h0";
  });
  return value > 0 && svg("path", { class: "pips", d: dots.join("") });
}

export const box = (name, x, y, width, height, inset, rx = 13) =>
  svg("rect", { class: name, x: x + inset, y: y + inset, width: width - 2 * inset, height: height - 2 * inset, rx });

/** With 0, the place of a die that is still to be rolled. */
export function die(value, x = 0, y = 0) {
  if (value) return [box("die", x, y, 100, 100, 13, 16), pips(value, x, y, 19)];
  return [box("unrolled", x, y, 100, 100, 15, 16), svg("text", { class: "unknown", x: x + 50, y: y + 52 }, "?")];
}

const slab = (name, x, y, width, height) => [
  box("thickness", x, y + 4, width, height, 3),
  box(name, x, y, width, height, 3),
];

/**
 * A tile whose halves start at two points. With `values`, each blank carries its die.
 * @type {(halves: Tile, corners: number[][], values?: number[]) => unknown[]}
 */
export function tile(halves, [first, second], values) {
  const [x, y] = [Math.min(first[0], second[0]), Math.min(first[1], second[1])];
  const sideways = first[1] === second[1];
  const d = sideways ? "M" + (x + 100) + " " + (y + 16) + "v68" : "M" + (x + 16) + " " + (y + 100) + "h68";
  return [
    slab("tile", x, y, sideways ? 200 : 100, sideways ? 100 : 200),
    svg("path", { class: "divider", d }),
    [first, second].map((at, k) =>
      halves[k] || !values ? pips(halves[k], at[0], at[1], 24, sideways) : die(values[k], ...at),
    ),
  ];
}

/** An upright entry of a column: "3-4", "?" or "#". A back may be cut short. */
export function entry(name, x = 0, y = 0, height = 200) {
  if (name === "#") return [slab("back", x, y, 100, height), box("back-mark", x, y, 100, height, 20, 6)];
  if (name !== "?") return tile(tileOf(name), [[x, y], [x, y + 100]]);
  return [slab("tile", x, y, 100, 200), svg("text", { class: "unknown", x: x + 50, y: y + 100 }, "?")];
}

/** An entry that lies on its side. */
export function sidewaysEntry(name, x, y) {
  if (tileOf(name)) return tile(tileOf(name), [[x, y], [x + 100, y]]);
  return [slab(name === "#" ? "back" : "tile", x, y, 200, 100), name === "?" && svg("text", { class: "unknown", x: x + 100, y: y + 50 }, "?")];
}

/** A ring, with a sign on it for a doubt or a problem, so that colour alone tells nothing. */
export function mark(kind, x, y, width = 100, height = 100) {
  const sign = { doubt: "?", problem: "!" }[kind];
  const [cx, cy] = [x + width - 19, y + 19];
  return [
    box("ring " + kind, x, y, width, height, 4),
    sign && svg("g", { class: "badge " + kind }, svg("circle", { cx, cy, r: 17 }), svg("text", { x: cx, y: cy }, sign)),
  ];
}

/** @type {(from: number[], to: number[], width: number) => SVGElement} */
export function arrow([x1, y1], [x2, y2], width) {
  const bow = Math.min(Math.hypot(x2 - x1, y2 - y1) * 0.2, 8 * width);
  const [cx, cy] = [(x1 + x2) / 2, (y1 + y2) / 2 + bow];
  const angle = Math.atan2(y2 - cy, x2 - cx);
  const barb = (turn) => [x2 - 3.2 * width * Math.cos(angle + turn), y2 - 3.2 * width * Math.sin(angle + turn)];
  const d = ["M", x1, y1, "Q", cx, cy, x2, y2, "M", ...barb(0.55), "L", x2, y2, ...barb(-0.55)].join(" ");
  return svg("g", { class: "arrow" }, [1.6, 1].map((n) => svg("path", { d, "stroke-width": n * width })));
}

/** Pieces in an SVG of their own, `size` pixels a cell. */
export const picture = (columns, rows, size, ...children) =>
  svg(
    "svg",
    { viewBox: [0, 0, 100 * columns, 100 * rows + 4].join(" "), width: columns * size, height: rows * size, "aria-hidden": "true" },
    children,
  );

export const tilePicture = (halves, size, values) =>
  picture(2, 1, size, tile(halves, [[0, 0], [100, 0]], values));

export const entryPicture = (name, size) => picture(1, 2, size, entry(name));

export const diePicture = (value, size) => picture(1, 1, size, die(value));

export const halfPicture = (value, size) =>
  picture(1, 1, size, slab("tile", 0, 0, 100, 100), pips(value, 0, 0, 24));
