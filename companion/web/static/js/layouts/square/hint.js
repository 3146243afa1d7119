// The hint for a square: the best places for the drawn tile, one at a time.
import { button, t } from "../../dom.js";
import { act, render, table } from "../../table.js";

export function hintMarks() {
  const { hint, step } = table.passing;
  const option = hint?.options?.[step];
  if (!option) return {};
  const lines = option.helps.flatMap(({ cells }) => cells);
  return { ghost: { ...table.seat.position.drawn, at: option.place }, lit: lines.length ? [...lines, ...option.place] : [] };
}

/** @type {Layout["hintParts"]} */
export function hintParts({ options, message }, step) {
  if (!options?.length) return [message];
  const option = options[step];
  const another = () => {
    table.passing.step = (step + 1) % options.length;
    render();
  };
  return [
    t("Place {number} of {count}: about {score} points in the end", {
      number: step + 1,
      count: options.length,
      score: option.expected_score.toFixed(1),
    }),
    option.message,
    button(t("Lay it there"), () => act({ type: "lay", at: option.place }), { class: "primary" }),
    options.length > 1 && button(t("Another place"), another),
  ];
}
