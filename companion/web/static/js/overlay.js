// A reading drawn over its picture.
import { around, image, inPixels } from "./crop.js";
import { svg, t } from "./dom.js";
import { layout } from "./layouts/index.js";
import { pointedAt } from "./layouts/piles/positions.js";
import { among, arrow, markOf, same } from "./pieces.js";

const mean = (numbers) => numbers.reduce((sum, n) => sum + n) / numbers.length;
const middle = (points) => [0, 1].map((axis) => mean(points.map((point) => point[axis])));
const side = (points, k) => Math.hypot(points[k][0] - points[k + 1][0], points[k][1] - points[k + 1][1]);

/**
 * Without the photo's `url`, the drawing is clear and has the whole picture's shape, to be laid
 * over a video.
 * @param {Photo} photo
 * @param {Position} position
 * @param {Marks} options
 */
export function drawOverlay(photo, position, options = {}) {
  const { lit, ghost, move, onTap } = options;
  const shown = [];
  const outlineAt = (place) => {
    const found = photo.outlines.find(({ at }) => same(at, place));
    return found && inPixels(found.points, photo.size);
  };
  const shape = (points, kind, text, onclick) => {
    const [x, y] = middle(points);
    const size = Math.min(side(points, 0), side(points, 1)) * 0.46;
    shown.push(...points);
    return [
      svg("polygon", { class: "outline " + (kind ?? ""), points: points.join(" "), onclick }),
      text && svg("text", { class: "label", x, y, "font-size": size, "stroke-width": size / 4 }, text),
    ];
  };
  /** @type {unknown[]} */
  const parts = photo.outlines.map(({ at, points }) => {
    const content = layout.contentAt(position, at);
    if (content == null) return null;
    const kind = markOf(at, options);
    const text = (content === "#" ? "" : String(content)) + ({ doubt: "?", problem: "!" }[kind] ?? "");
    return shape(inPixels(points, photo.size), among(lit, at) ? "lit" : kind, text, onTap && (() => onTap(at)));
  });
  if (photo.drawn_outline && position.drawn) {
    parts.push(shape(inPixels(photo.drawn_outline, photo.size), "lit", position.drawn.tile.join("-")));
  }
  for (const [k, cell] of ghost?.at.entries() ?? []) {
    if (outlineAt(cell)) parts.push(shape(outlineAt(cell), "hinted", String(ghost.values[k])));
  }
  const { taken, onto } = pointedAt(position, move);
  const [from, to] = [taken.map(outlineAt).filter(Boolean), outlineAt(onto)];
  parts.push(from.map((points) => shape(points, "lit")));
  if (from.length && to) parts.push(shape(to, "hinted"), arrow(middle(from[0]), middle(to), Math.min(side(from[0], 0), side(from[0], 1)) / 6));
  const frame = photo.url && shown.length ? around(shown, 0.14, photo.size) : [0, 0, ...photo.size];
  const described = { role: "img", "aria-label": t("The picture, with what was read drawn on it") };
  return svg("svg", { class: "photo", viewBox: frame.join(" "), ...described }, image(photo), parts);
}
