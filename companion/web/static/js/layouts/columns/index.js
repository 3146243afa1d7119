// Columns, flat or stacked, as the rest of the page knows them.
import { t } from "../../dom.js";
import { table } from "../../table.js";
import { draw } from "./drawing.js";
import { hintParts, knownHint } from "./hint.js";
import { askForTurnedUp, columnsTurn, tapPlace } from "./sheets.js";

/** @type {Layout} */
export const columns = {
  cellPixels: { table: 48, figure: 34 },
  draw,
  contentAt: (position, [column, depth]) => position.columns[column]?.[depth],
  tap: tapPlace,
  marks: () => ({ move: table.passing.hint?.moves?.[0] }),
  turn: columnsTurn,
  hasWork: () => false,
  afterAction: ({ type }) => type === "move" && askForTurnedUp(),
  tally: ({ face_down }) => [face_down, t("face down")],
  tapAdvice: (_, { status }) => status === "playing" && t("Tap a tile to move or correct it."),
  lastWords: (_, { status }) => status === "won" && t("You won!"),
  hintsUnasked: false,
  isReadyForHint: () => true,
  knownHint,
  hintParts,
};
