// A row with its stock, as the rest of the page knows it.
import { t } from "../../dom.js";
import { unseenButton } from "../../unseen.js";
import { piles, tapAdvice } from "../piles/index.js";
import { draw } from "./drawing.js";
import { askForUnknown, openStock, removedButton, rowTurn, tapPlace } from "./sheets.js";

/** @type {Layout} */
export const row = {
  ...piles,
  cellPixels: { table: 52, figure: 36 },
  draw,
  tap: tapPlace,
  turn: rowTurn,
  details: () => [unseenButton(), removedButton()],
  afterAction({ type }) {
    if (type === "draw") askForUnknown();
    if (type === "remove") piles.showHint();
  },
  answers: { stock: openStock },
  tally: ({ position }) => [position.row.length + position.stock, t("to remove")],
  tapAdvice: tapAdvice(t("Draw, or tap a tile to remove it."), t("Tap a tile to remove or correct it.")),
  turnCaption: (play) => (play.moves.length > 1 ? t("Draw {count} tiles", { count: play.moves.length }) : piles.turnCaption(play)),
};
