// The hint for columns: a plan, played one move at a time.
import { button, t } from "../../dom.js";
import { act, table } from "../../table.js";
import { playMove } from "./sheets.js";

/** The rest of a plan whose first step was played, and the position that it belongs to. */
let planned = null;

const positionKey = () => JSON.stringify(table.seat.position);

export const knownHint = () => planned?.key === positionKey() && planned.hint;

/** @type {Layout["hintParts"]} */
export function hintParts(hint) {
  const { moves, steps, message } = hint;
  if (!moves.length) {
    return [message, null, hint.status !== "won" && button(t("End the game"), () => act({ type: "end" }))];
  }
  const play = async () => {
    if (!(await playMove(...moves[0])) || moves.length === 1) return;
    planned = { key: positionKey(), hint: { ...hint, moves: moves.slice(1), steps: steps.slice(1) } };
  };
  // Rounding must not make a likely win certain, nor an unlikely one hopeless.
  const percent = hint.win_chance === 1 ? 100 : Math.min(Math.max(Math.round(100 * hint.win_chance), 1), 99);
  const chance = t("Chance of winning: {percent}%.", { percent });
  const left = moves.length > 1 ? t("{count} moves to go.", { count: moves.length }) : "";
  return [steps[0], [message, left, chance].filter(Boolean).join(" "), button(t("Play it"), play, { class: "primary" })];
}
