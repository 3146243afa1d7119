// A hint, shown only when asked for, and one step at a time.
import { busy, request } from "./api.js";
import { $, button, buttons, grow, h, icon, row, t } from "./dom.js";
import { layout } from "./layouts/index.js";
import { progress } from "./sheet.js";
import { look, render, table } from "./table.js";

export async function askHint() {
  const { round, mode } = table.view;
  if (mode === "solo" && !layout.isReadyForHint(table.seat)) return layout.getReadyForHint();
  if (table.owner === "all" && round?.line.length && !table.seat.position.drawn) look(round.picker ?? table.index);
  const { passing } = table;
  await busy(async () => {
    progress(t("Thinking…"));
    const hint = await request("GET", table.url + "/seats/" + table.index + "/hint");
    Object.assign(passing, { hint, step: 0, first: null, lit: null });
    table.seat.aided ||= !table.seat.done;
    render();
    $(hint.pick === undefined ? "board" : "round").scrollIntoView({ block: "nearest" });
    $("advice").scrollIntoView({ block: "nearest" });
    layout.showHint?.();
  });
}

export function hintCard() {
  const { hint, step } = table.passing;
  if (!hint) return null;
  const hide = () => {
    table.passing.hint = null;
    render();
  };
  const [headline, details, ...choices] = layout.hintParts(hint, step);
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
