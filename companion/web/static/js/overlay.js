// A reading drawn over its picture.
import { markOf, valueAt } from "./board.js";
import { svg, t } from "./dom.js";
import { among, arrow, same } from "./pieces.js";

const mean = (numbers) => numbers.reduce((sum, n) => sum + n) / numbers.length;
const middle = (points) => [0, 1].map((axis) => mean(points.map((point) => point[axis])));
const inPixels = (points, size) => points.map(([x, y]) => [Math.round(x * size[0]), Math.round(y * size[1])]);
const side = (points, k) => Math.hypot(points[k][0] - points[k + 1][0], points[k][1] - points[k + 1][1]);
const image = (photo) => photo.url && svg("image", { href: photo.url, width: photo.size[0], height: photo.size[1], preserveAspectRatio: "none" });

/** The box around some points, with a margin, kept inside the picture. */
function around(points, margin, size) {
  const [low, high] = [Math.min, Math.max].map((pick) => [0, 1].map((axis) => pick(...points.map((p) => p[axis]))));
  const extra = margin * Math.max(high[0] - low[0], high[1] - low[1]);
  const [x, y] = low.map((n) => Math.max(n - extra, 0));
  return [x, y, Math.min(high[0] + extra, size[0]) - x, Math.min(high[1] + extra, size[1]) - y];
}

/**
 * `photo` is `{size, outlines: [{at, points}], drawn_outline, url}`. Without a `url`, the drawing is
 * clear and has the whole picture's shape, to be laid over a video. Options are `drawPosition`'s.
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
  const parts = photo.outlines.map(({ at, points }) => {
    const content = position.grid ? valueAt(position, at) : position.columns[at[0]]?.[at[1]];
    if (content == null) return null;
    const kind = markOf(at, options);
    const text = (content === "#" ? "" : String(content)) + ({ doubt: "?", problem: "!" }[kind] ?? "");
    return shape(inPixels(points, photo.size), among(lit, at) ? "lit" : kind, text, onTap && (() => onTap(at)));
  });
  if (photo.drawn_outline && position.drawn) {
    parts.push(shape(inPixels(photo.drawn_outline, photo.size), "lit", position.drawn.tile.join("-")));
  }
  ghost?.at.forEach((cell, k) => outlineAt(cell) && parts.push(shape(outlineAt(cell), "hinted", String(ghost.values[k]))));
  if (move) {
    const [from, to] = move.map((k, n) => outlineAt([k - 1, position.columns[k - 1].length - 1 + n]));
    if (from && to) {
      const width = Math.min(side(from, 0), side(from, 1)) / 6;
      parts.push(shape(from, "lit"), shape(to, "hinted"), arrow(middle(from), middle(to), width));
    }
  }
  const frame = photo.url && shown.length ? around(shown, 0.14, photo.size) : [0, 0, ...photo.size];
  const described = { role: "img", "aria-label": t("The picture, with what was read drawn on it") };
  return svg("svg", { class: "photo", viewBox: frame.join(" "), ...described }, image(photo), parts);
}

/** The part of the photo around one place, if it shows that place. */
export function crop(photo, place) {
  const found = photo?.outlines.find(({ at }) => same(at, place));
  if (!found) return null;
  const points = inPixels(found.points, photo.size);
  const frame = { viewBox: around(points, 0.3, photo.size).join(" "), preserveAspectRatio: "xMidYMid slice" };
  const outline = svg("polygon", { class: "outline", points: points.join(" ") });
  return svg("svg", { class: "crop", role: "img", "aria-label": t("This place in the photo"), ...frame }, image(photo), outline);
}
