// The hint for columns: a plan, played one move at a time.
import { button, t } from "../../dom.js";
import { act, table } from "../../table.js";
import { playMove } from "./sheets.js";

/** The rest of the plan in view, and the columns to which its first move leads. */
let planned = null;

/**
 * @param {string[][]} columns
 * @param {number[]} move
 */
const afterMove = (columns, [from, to]) =>
  columns.map((names, k) => (k === from - 1 ? names.slice(0, -1) : k === to - 1 ? [...names, columns[from - 1].at(-1)] : names));

/** A plan stays open for as long as it is followed, by whatever means, and is not hidden. */
export function hintMarks() {
  const { passing, seat } = table;
  if (passing.hint === undefined && planned?.columns === JSON.stringify(seat.position.columns)) passing.hint = planned.hint;
  const { moves = [], steps, reasons } = passing.hint ?? {};
  planned = moves.length < 2 ? null : {
    columns: JSON.stringify(afterMove(seat.position.columns, moves[0])),
    hint: { ...passing.hint, moves: moves.slice(1), steps: steps.slice(1), reasons: reasons.slice(1) },
  };
  return { move: moves[0], dealt: table.view.dealt };
}

export const showHint = () => document.querySelector("#board .arrow")?.scrollIntoView({ block: "end" });

/** @type {Layout["hintParts"]} */
export function hintParts(hint) {
  const { moves, steps, reasons, message } = hint;
  if (!moves.length) {
    return [message, null, hint.status !== "won" && button(t("End the game"), () => act({ type: "end" }))];
  }
  const play = () => playMove(...moves[0]);
  // Rounding must not make a likely win certain, nor an unlikely one hopeless.
  const percent = hint.win_chance === 1 ? 100 : Math.min(Math.max(Math.round(100 * hint.win_chance), 1), 99);
  const chance = t("Chance of winning: {percent}%.", { percent });
  const left = moves.length > 1 ? t("{count} moves to go.", { count: moves.length }) : "";
  return [steps[0], [reasons[0], left, chance].filter(Boolean).join(" "), button(t("Play it"), play, { class: "primary" })];
}
