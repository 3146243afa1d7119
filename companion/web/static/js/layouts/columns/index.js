// Columns, flat or stacked, as the rest of the page knows them.
import { t } from "../../dom.js";
import { unseenButton } from "../../unseen.js";
import { draw } from "./drawing.js";
import { hintMarks, hintParts, showHint } from "./hint.js";
import { askForTurnedUp, columnsTurn, tapPlace } from "./sheets.js";

/** @type {Layout} */
export const columns = {
  cellPixels: { table: 48, figure: 34 },
  draw,
  contentAt: (position, [column, depth]) => position.columns[column]?.[depth],
  tap: tapPlace,
  marks: hintMarks,
  turn: columnsTurn,
  hasWork: () => false,
  details: unseenButton,
  afterAction({ type }) {
    if (type !== "move") return;
    askForTurnedUp();
    showHint();
  },
  tally: ({ face_down }) => [face_down, t("face down")],
  tapAdvice: (_, { status, dealt }) => status === "playing" && (dealt ? t("Tap a column to move its last tile.") : t("Tap a tile to move or correct it.")),
  lastWords: (_, { status }) => status === "won" && t("You won!"),
  isReadyForHint: () => true,
  showHint,
  turnMarks: (_, { moves }) => ({ move: moves[0], size: 20 }),
  turnTitle: ({ number }) => t("Turn {number}", { number }),
  turnCaption: ({ moves }) => moves.map((move) => move.join("→")).join(", "),
  hintParts,
};
