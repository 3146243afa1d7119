// Columns, flat or stacked, as the rest of the page knows them.
import { t } from "../../dom.js";
import { unseenButton } from "../../unseen.js";
import { piles, tapAdvice } from "../piles/index.js";
import { draw } from "./drawing.js";
import { askForTurnedUp, columnsTurn, tapPlace } from "./sheets.js";

/** @type {Layout} */
export const columns = {
  ...piles,
  cellPixels: { table: 48, figure: 34 },
  draw,
  tap: tapPlace,
  turn: columnsTurn,
  details: unseenButton,
  afterAction({ type }) {
    if (type !== "move") return;
    askForTurnedUp();
    piles.showHint();
  },
  tally: ({ face_down }) => [face_down, t("face down")],
  tapAdvice: tapAdvice(t("Tap a column to move its last tile."), t("Tap a tile to move or correct it.")),
};
