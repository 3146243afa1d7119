// A hint, shown only when asked for, and one step at a time.
import { busy, request } from "./api.js";
import { playMove } from "./columns.js";
import { $, button, buttons, grow, h, icon, row, t } from "./dom.js";
import { progress } from "./sheet.js";
import { chooseDrawn } from "./square_sheets.js";
import { act, look, table } from "./table.js";

/** The rest of a plan whose first step was played, and the position that it belongs to. */
let planned = null;

const positionKey = () => JSON.stringify(table.seat.position);

export async function askHint() {
  const { round, game, mode } = table.view;
  if (game === "domingo" && mode === "solo" && !table.seat.position.drawn) return chooseDrawn();
  if (table.owner === "all" && round?.line.length && !table.seat.position.drawn) look(round.picker ?? table.index);
  const { passing } = table;
  await busy(async () => {
    progress(t("Thinking…"));
    const known = planned?.key === positionKey() && planned.hint;
    const hint = known || (await request("GET", table.url + "/seats/" + table.index + "/hint"));
    Object.assign(passing, { hint, step: 0, first: null, lit: null });
    table.render();
    $(hint.pick === undefined ? "board" : "round").scrollIntoView({ block: "nearest" });
    $("advice").scrollIntoView({ block: "nearest" });
  });
}

export function hintMarks() {
  const { hint, step } = table.passing;
  const option = hint?.options?.[step];
  return { move: hint?.moves?.[0], ghost: option?.place && { ...table.seat.position.drawn, at: option.place } };
}

export function hintCard() {
  const { hint, step } = table.passing;
  if (!hint) return null;
  const hide = () => {
    table.passing.hint = null;
    table.render();
  };
  const [headline, details, ...choices] = hint.moves ? plan(hint) : hint.options?.length ? place(hint, step) : [hint.message];
  return h(
    "section",
    { class: "notice hint" },
    row(
      icon("bulb"),
      grow(h("p", null, h("b", null, headline)), details && h("p", { class: "quiet" }, details)),
      button(icon("close"), hide, { class: "round", "aria-label": t("Hide the hint") }),
    ),
    choices.length > 0 && buttons(choices),
  );
}

function place({ options }, step) {
  const option = options[step];
  const another = () => {
    table.passing.step = (step + 1) % options.length;
    table.render();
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

function plan(hint) {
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
