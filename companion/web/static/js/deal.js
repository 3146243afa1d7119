// A result to measure and to show: the deal's number, its par, and the picture.
import { request } from "./api.js";
import { button, buttons, card, h, t } from "./dom.js";
import { openSheet } from "./sheet.js";
import { render, table } from "./table.js";

export function dealLine() {
  const { view, seat } = table;
  const notes = [view.deal && t("Deal {number}", { number: view.deal }), view.retry ? t("A second try") : seat.aided && t("With hints or retries")].filter(Boolean);
  return notes.length > 0 && h("p", { class: "quiet" }, notes.join(" · "));
}

/** The par, and the version of the game for which it was asked. */
let asked = { key: null, par: null };

function comparison({ score, won, moves, as_dealt }) {
  const { view, seat, index } = table;
  if (score !== null && !as_dealt[index]) return t("The hints score {par} on this deal. Your tiles or dice were different.", { par: score });
  if (score !== null && view.mode !== "solo") return t("{name} {score}, the hints {par}, on the same tiles.", { name: seat.name, score: seat.score, par: score });
  if (score !== null) return t("You {score}, the hints {par}, on the same tiles.", { score: seat.score, par: score });
  if (!won) return t("The hints do not win this deal.");
  return view.status === "won" ? t("You won in {count} moves, the hints in {par}, on the same tiles.", { count: seat.moves, par: moves }) : t("The hints win this deal in {par} moves.", { par: moves });
}

export function parCard() {
  const { view } = table;
  if (!view.deal || view.mode === "draft" || view.status === "playing") return null;
  const key = view.id + view.version;
  if (asked.key !== key) {
    const mine = { key, par: null };
    asked = mine;
    request("GET", table.url + "/par", null, { timeout: 120000 }).then(
      (par) => {
        mine.par = par;
        render();
      },
      () => {}, // The game has been reopened or deleted meanwhile, and its next view says so.
    );
  }
  return card(null, h("p", null, asked.par ? h("b", null, comparison(asked.par)) : t("The hints are playing the same deal…")));
}

/** Browsers have a share sheet only on https. Elsewhere, a long press on the picture shares it. */
export async function offerPicture() {
  const [src, name] = [table.url + "/picture?seat=" + table.index + "&v=" + table.view.version, table.view.game + ".png"];
  const actions = buttons(h("a", { class: "button", href: src, download: name }, t("Download")));
  openSheet(t("Share a picture"), h("img", { class: "shared", src, alt: t("This game as a picture") }), actions);
  const answer = navigator.canShare && (await fetch(src).catch(() => null));
  if (!answer?.ok) return;
  const files = [new File([await answer.blob()], name, { type: "image/png" })];
  // Closing the share sheet rejects, and is no fault.
  if (navigator.canShare({ files })) actions.prepend(button(t("Share"), () => navigator.share({ files }).catch(() => {}), { class: "primary" }));
}
