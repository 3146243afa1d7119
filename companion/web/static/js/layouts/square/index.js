// The square, as the rest of the page knows it.
import { h, pointsOf, t } from "../../dom.js";
import { tileName } from "../../pieces.js";
import { draw, valueAt } from "./drawing.js";
import { guide } from "./guide.js";
import { hintParts } from "./hint.js";
import { chooseDrawn } from "./sheets.js";
import { hasWork, squareLines, squareMarks, squareTurn, tapCell } from "./turn.js";

const SIDE = 5;

/** @type {Layout} */
export const square = {
  cellPixels: { table: 68, figure: 56 },
  draw,
  contentAt: valueAt,
  tap: tapCell,
  marks: squareMarks,
  turn: squareTurn,
  details: squareLines,
  hasWork,
  tally: ({ score }) => [score, score === 1 ? t("point") : t("points")],
  tapAdvice: ({ position }) => position.tiles.length > 0 && t("Tap a cell to correct it."),
  caveat: ({ grid }) => Math.max(grid.length, grid[0]?.length ?? 0) > SIDE && h("p", null, t("A square larger than 5×5 gets no hints.")),
  lastWords: ({ score }) => pointsOf(score),
  dealsForTable: true,
  guide,
  turnMarks: ({ position, chosen, best, marked }, { place }) => ({
    ghost: { ...position.drawn, at: place },
    room: [...chosen.place, ...(best?.place ?? []), ...(marked ?? [])],
    lit: marked?.length ? [...marked, ...place] : [],
    size: 34,
  }),
  turnTitle: ({ number, position }) => t("Tile {number} of 12", { number }) + ": " + tileName(position.drawn.tile),
  turnCaption: ({ expected_score }) => expected_score?.toFixed(1),
  isReadyForHint: ({ position }) => Boolean(position.drawn),
  getReadyForHint: chooseDrawn,
  hintParts,
};
