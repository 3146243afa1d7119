// What the layouts of all solitaires answer alike.
import { t } from "../../dom.js";
import { tileOf } from "../../pieces.js";
import { hintMarks, hintParts, showHint } from "./hint.js";
import { contentAt, moveCaption, pilesOf } from "./positions.js";

/**
 * Until a tile is known there is nothing to move or correct, and a card asks for the deal.
 * @type {(ifDealt: string, otherwise: string) => Layout["tapAdvice"]}
 */
export const tapAdvice = (ifDealt, otherwise) => (seat, view) =>
  view.status === "playing" && pilesOf(seat.position).flat().some(tileOf) && (view.dealt ? ifDealt : otherwise);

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
