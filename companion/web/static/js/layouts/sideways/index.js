// Sideways columns with a reserve, as the rest of the page knows them.
import { t } from "../../dom.js";
import { piles, tapAdvice } from "../piles/index.js";
import { pilesOf } from "../piles/positions.js";
import { draw } from "./drawing.js";
import { sidewaysTurn, tapPlace } from "./sheets.js";

/** @type {Layout} */
export const sideways = {
  ...piles,
  cellPixels: { table: 44, figure: 30 },
  draw,
  tap: tapPlace,
  turn: sidewaysTurn,
  afterAction: ({ type }) => (type === "move" || type === "remove") && piles.showHint(),
  tally: ({ position }) => [pilesOf(position).flat().length, t("to remove")],
  tapAdvice: tapAdvice(t("Tap a free tile to remove it with another."), t("Tap a tile to remove or correct it.")),
};
