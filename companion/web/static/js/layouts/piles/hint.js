// The hint of a solitaire: a plan, played one move at a time.
import { all, button, t } from "../../dom.js";
import { act, table } from "../../table.js";
import { isPlaying, playMove } from "./sheets.js";

/** The rest of the plan in view, and the position to which its first move leads. */
let planned = null;

/** A plan stays open for as long as it is followed, by whatever means, and is not hidden. */
export function hintMarks() {
  const { passing, seat } = table;
  if (passing.hint === undefined && planned?.position === JSON.stringify(seat.position)) passing.hint = planned.hint;
  const { moves = [], steps, reasons, after } = passing.hint ?? {};
  planned = moves.length < 2 ? null : {
    position: JSON.stringify(after[0]),
    hint: { ...passing.hint, moves: moves.slice(1), steps: steps.slice(1), reasons: reasons.slice(1), after: after.slice(1) },
  };
  return { move: moves[0], dealt: table.view.dealt };
}

export const showHint = () => all("#board .arrow, #board .hinted").at(-1)?.scrollIntoView({ block: "end" });

/** Rounding must not make a likely win certain, nor an unlikely one hopeless. */
const percentOf = (chance) => (Number.isInteger(chance) ? 100 * chance : Math.min(Math.max(Math.round(100 * chance), 1), 99));

/** @type {Layout["hintParts"]} */
export function hintParts(hint) {
  const { moves, steps, reasons, message, options = [] } = hint;
  if (!moves.length) {
    // While a question is open, the hint has only judged a guess.
    if (table.seat.questions.length) return [message, t("Answer the question first: it may change this.")];
    return [message, null, isPlaying() && button(t("End the game"), () => act({ type: "end" }))];
  }
  const chance = t("Chance of winning: {percent}%.", { percent: percentOf(hint.win_chance) });
  const left = moves.length > 1 ? t("{count} moves to go.", { count: moves.length }) : "";
  const other = options.slice(0, 1).map(({ step, win_chance }) => t("Or, for {percent}%: {step}", { percent: percentOf(win_chance), step }));
  const details = [reasons[0], left, chance, ...other].filter(Boolean).join(" ");
  return [steps[0], details, button(t("Play it"), () => playMove(moves[0]), { class: "primary" })];
}
