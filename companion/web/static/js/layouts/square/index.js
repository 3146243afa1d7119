// The square, as the rest of the page knows it.
import { h, t } from "../../dom.js";
import { draw, valueAt } from "./drawing.js";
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
  tally: ({ score }) => [score, t("points")],
  tapAdvice: ({ position }) => position.tiles.length > 0 && t("Tap a cell to correct it."),
  caveat: ({ grid }) => Math.max(grid.length, grid[0]?.length ?? 0) > SIDE && h("p", null, t("A square larger than 5×5 gets no hints.")),
  lastWords: ({ score }) => t("{score} points.", { score }),
  canReview: (seat, view) => seat.moves > 0 && (seat.done || view.status !== "playing"),
  hintsUnasked: true,
  isReadyForHint: ({ position }) => Boolean(position.drawn),
  getReadyForHint: chooseDrawn,
  hintParts,
};
