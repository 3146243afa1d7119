// What the layouts of all solitaires answer alike.
import { t } from "../../dom.js";
import { hintMarks, hintParts, showHint } from "./hint.js";
import { contentAt, moveCaption } from "./positions.js";

/** @type {Omit<Layout, "cellPixels" | "draw" | "tap" | "turn" | "tally" | "tapAdvice">} */
export const piles = {
  contentAt,
  marks: hintMarks,
  hasWork: () => false,
  lastWords: (_, { status }) => status === "won" && t("You won!"),
  isReadyForHint: () => true,
  showHint,
  turnMarks: (_, { moves }) => ({ move: moves[0], size: 20 }),
  turnTitle: ({ number }) => t("Turn {number}", { number }),
  turnCaption: ({ moves }) => moves.map(moveCaption).join(", "),
  hintParts,
};
