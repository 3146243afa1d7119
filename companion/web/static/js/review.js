// A finished square: each turn beside the hint, and what it cost.
import { busy, request, watchPairing } from "./api.js";
import { onFelt } from "./board.js";
import { card, h, t } from "./dom.js";
import { tileName } from "./pieces.js";
import { progress } from "./sheet.js";

const main = document.querySelector("main");
const seat = Number(new URLSearchParams(location.search).get("seat")) || 0;

/** From the figures as they are shown, so that they add up. */
const costOf = ({ chosen, best }) => (best ? best.expected_score.toFixed(1) - chosen.expected_score.toFixed(1) : 0);

function turnCard({ number, position, chosen, best }) {
  const cost = costOf({ chosen, best });
  const room = [...chosen.place, ...(best?.place ?? [])];
  const figure = (label, { place, expected_score }) =>
    h(
      "figure",
      null,
      onFelt(position, { ghost: { ...position.drawn, at: place }, room, size: 34 }),
      h("figcaption", null, label, expected_score !== undefined && " · " + expected_score.toFixed(1)),
    );
  const verdict = !best ? t("This turn broke a rule, so it has no hint.") : cost < 0.05 ? "✓ " + t("As good as the hint.") : t("Cost {points} points.", { points: cost.toFixed(1) });
  return card(
    t("Tile {number} of 12", { number }) + ": " + tileName(position.drawn.tile),
    h("div", { class: "pair" }, figure(t("Played"), chosen), best && figure(t("Hint"), best)),
    h("p", null, verdict),
  );
}

watchPairing();
busy(async () => {
  progress(t("Thinking…"));
  const url = "/api/games/" + main.dataset.game + "/seats/" + seat + "/review";
  const { name, score, turns } = await request("GET", url, null, { timeout: 120000 });
  const points = turns.reduce((sum, turn) => sum + costOf(turn), 0).toFixed(1);
  const summary = turns.length
    ? t("Under each square is the final score that could be expected from it. In all, the turns cost {points} points against the hints.", { points })
    : t("No turn of this game was followed, so there is nothing to compare.");
  main.append(card([name, " ", t("{score} points", { score })], h("p", null, summary)), ...turns.map(turnCard));
});
