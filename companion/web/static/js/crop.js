// A photo, or a part of one, in an SVG.
import { svg, t } from "./dom.js";
import { among } from "./pieces.js";

export const inPixels = (points, size) => points.map(([x, y]) => [Math.round(x * size[0]), Math.round(y * size[1])]);
export const image = (photo) => photo.url && svg("image", { href: photo.url, width: photo.size[0], height: photo.size[1], preserveAspectRatio: "none" });

/** The box around some points, with a margin, kept inside the picture. */
export function around(points, margin, size) {
  const [low, high] = [Math.min, Math.max].map((pick) => [0, 1].map((axis) => pick(...points.map((p) => p[axis]))));
  const extra = margin * Math.max(high[0] - low[0], high[1] - low[1]);
  const [x, y] = low.map((n) => Math.max(n - extra, 0));
  return [x, y, Math.min(high[0] + extra, size[0]) - x, Math.min(high[1] + extra, size[1]) - y];
}

/** The part of the photo around some places, if it shows them. */
export function crop(photo, ...places) {
  const outlines = photo?.outlines.filter(({ at }) => among(places, at)).map(({ points }) => points);
  return outlines?.length ? closeUp(photo, outlines) : null;
}

export function closeUp(photo, outlines) {
  const found = outlines.map((points) => inPixels(points, photo.size));
  const frame = { viewBox: around(found.flat(), 0.3, photo.size).join(" "), preserveAspectRatio: "xMidYMid slice" };
  const outline = found.map((points) => svg("polygon", { class: "outline", points: points.join(" ") }));
  return svg("svg", { class: "crop", role: "img", "aria-label": t("This place in the photo"), ...frame }, image(photo), outline);
}
