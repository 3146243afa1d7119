// A saved game as a line of a list.
import { h, t } from "./dom.js";

export const dateOf = (seconds, withTime) =>
  new Date(1000 * seconds).toLocaleString(document.documentElement.lang, {
    dateStyle: "medium",
    timeStyle: withTime ? "short" : undefined,
  });

export function gameLink(game, titles) {
  const way = { "same-tile": t("Same tile"), draft: t("Draft"), results: t("Results only") }[game.mode];
  const title = [titles[game.game], way, game.deal && t("Deal {number}", { number: game.deal }), game.sample && t("Sample")].filter(Boolean).join(" · ");
  const players = [...game.players].sort((a, b) => a.place - b.place);
  const result = { playing: t("In play"), won: t("Won"), lost: t("Lost"), damaged: t("Damaged") }[game.status] ?? players[0]?.score;
  const names = players[0]?.name && players.map(({ name, score }) => (score ? name + " " + score : name)).join(", ");
  return h(
    "a",
    { href: "/games/" + game.id },
    h("span", null, h("b", null, title), names && h("small", null, names), game.aided && h("small", null, t("With hints or retries")), game.started && h("small", null, dateOf(game.started, true))),
    h("span", { class: "result" }, result),
  );
}
