// What needs a player's word: a table on offer, questions, doubts and broken rules.
import { onFelt } from "./board.js";
import { button, buttons, grow, h, icon, row, t } from "./dom.js";
import { layout } from "./layouts/index.js";
import { act, table } from "./table.js";

const MOST_LISTED = 3;

const notice = (sign, text, beside, ...below) =>
  h("section", { class: "notice warning" }, row(icon(sign), grow(text), beside), below);

export const brokenRules = (seat) => seat.problems.filter(({ code }) => code !== "no-value");

export function checks(tap) {
  const { offer, questions, doubts } = table.seat;
  if (offer) {
    return notice(
      "warning",
      [h("p", null, offer.reason), layout.caveat?.(offer.position)],
      null,
      onFelt(offer.position, { size: 36, doubts: offer.differs }),
      buttons(
        button(t("Take the table as it is"), () => act({ type: "adopt" }), { class: "primary" }),
        button(t("Keep the game as it was"), () => act({ type: "dismiss" })),
      ),
    );
  }
  const placed = doubts.filter(({ at }) => at);
  const general = doubts.filter(({ at }) => !at).map(({ message }) => h("p", null, message));
  const count = placed.length;
  const broken = brokenRules(table.seat).slice(0, MOST_LISTED);
  return [
    questions.slice(0, 1).map(question),
    general.length > 0 && notice("question", general, button(t("OK"), () => act({ type: "confirm" }), { class: "fixed" })),
    count > 0 &&
      notice(
        "question",
        count === 1 ? placed[0].message : t("{count} places marked “?” are in doubt.", { count }),
        button(t("Check"), () => tap(table.seat.doubts.find(({ at }) => at).at), { class: "fixed" }),
      ),
    broken.length > 0 && notice("warning", [broken.map(({ message }) => h("p", null, message)), layout.caveat?.(table.seat.position)]),
  ];
}

function question({ code, message, choices }) {
  const answer = (choice) => act({ type: "answer", question: 0, choice });
  const options = choices.map(({ label }, k) => button(label, () => answer(k)));
  const tapIn = layout.answers?.[code];
  if (tapIn && !options.length) options.push(button(t("Tap it in"), tapIn, { class: "primary" }), button(t("It is right"), () => answer()));
  return notice("question", message, null, buttons(options.length ? options : button(t("Done"), () => answer())));
}
