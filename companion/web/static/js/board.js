// A position (as in the JSON routes) drawn as tiles and dice.
import { h, svg, t } from "./dom.js";
import { layout } from "./layouts/index.js";
import { markOf } from "./pieces.js";

/**
 * @param {Position} position
 * @param {Marks} options
 */
export function drawPosition(position, options = {}) {
  const { frame, parts, targets, summary } = layout.draw(position, options);
  const scale = (options.size ?? layout.cellPixels.table) / 100;
  return svg(
    "svg",
    {
      viewBox: frame.join(" "),
      width: frame[2] * scale,
      height: frame[3] * scale,
      role: options.onTap ? "group" : "img",
      "aria-label": options.onTap ? t("The table") : summary,
    },
    svg("g", { "aria-hidden": "true" }, parts),
    options.onTap && targets.map((each) => target(each, options)),
  );
}

/** @type {(position: Position, options?: Marks) => HTMLElement} */
export const onFelt = (position, options) => h("div", { class: "felt" }, drawPosition(position, options));

/** @param {Drawing["targets"][0]} target */
function target({ place, label, area: [x, y, width, height] }, options) {
  const note = { doubt: t("in doubt"), problem: t("breaks a rule") }[markOf(place, options)];
  const onclick = () => options.onTap(place);
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    onclick();
  };
  const described = { role: "button", tabindex: 0, "aria-label": note ? label + ", " + note : label };
  return svg("rect", { class: "target", x, y, width, height, rx: 12, "data-key": place.join(), ...described, onclick, onkeydown });
}
