// A game as a lesson: luck apart from skill, and the worst turns first.
import { busy, request, requestId, watchPairing } from "./api.js";
import { onFelt } from "./board.js";
import { button, card, h, pointsOf, t } from "./dom.js";
import { layout } from "./layouts/index.js";
import { progress } from "./sheet.js";

const main = document.querySelector("main");
const url = "/api/games/" + main.dataset.game + "/seats/" + (Number(new URLSearchParams(location.search).get("seat")) || 0);

/** How a review's figures are shown. Moves come as negative numbers, so that more is better. */
const UNITS = {
  points: { scale: 1, sign: "", title: t("Points"), cost: (points) => t("Cost {points} points.", { points }) },
  chance: { scale: 100, sign: "%", title: t("Chance of winning"), cost: (percent) => t("Cost {percent} percentage points of the chance of winning.", { percent }) },
  moves: { scale: -1, sign: "", title: t("Moves to win"), cost: (count) => t("Cost about {count} more moves.", { count }) },
};

const retry = (index) =>
  busy(async () => {
    const { id } = await request("POST", url + "/retry", { index, request: requestId() });
    location.assign("/games/" + id);
  });

/** @param {Turn} turn */
function turnCard(turn, unit) {
  const { position, chosen, best, cost, why } = turn;
  const figure = (label, play) =>
    h("figure", null, onFelt(position, layout.turnMarks(turn, play)), h("figcaption", null, [label, layout.turnCaption(play)].filter(Boolean).join(" · ")));
  const lost = Math.abs(unit.scale * cost).toFixed(1);
  const verdict = !best ? t("This turn broke a rule, so it has no hint.") : Number(lost) ? [h("b", null, unit.cost(lost)), " ", why] : "✓ " + t("As good as the hint.");
  return card(
    layout.turnTitle(turn),
    h("p", null, verdict),
    h("div", { class: "pair" }, figure(t("Played"), chosen), best && figure(t("Hint"), best)),
    button(t("Try again from here"), () => retry(turn.index)),
  );
}

/** Luck is worked out from the figures as they are shown, so that they add up. */
function balance(review, { scale, sign, title }) {
  const [expected, skill, result] = [review.expected, -review.cost, review.result].map((n) => Math.round(10 * scale * n) / 10);
  const line = (label, n, plus = "") => h("tr", null, h("td", null, label), h("td", { class: "number" }, (n < 0 ? "−" : plus) + Math.abs(n).toFixed(1) + sign));
  return h(
    "table",
    null,
    h("thead", null, h("tr", null, h("th", { class: "number", colspan: 2 }, title))),
    h(
      "tbody",
      null,
      line(t("Expected with the best play"), expected),
      line(t("Luck: how the tiles fell"), result - expected - skill, "+"),
      line(t("Skill: your turns against the hints"), skill, "+"),
      line(review.is_forecast ? t("Expected from where you stopped") : t("In the end"), result),
    ),
  );
}

watchPairing();
busy(async () => {
  progress(t("Thinking…"));
  const review = await request("GET", url + "/review", null, { timeout: 300000 });
  const unit = UNITS[review.unit];
  const summary =
    review.cost === null
      ? h("p", null, t("No turn of this game was followed, so there is nothing to compare."))
      : [balance(review, unit), h("p", { class: "quiet" }, t("The costliest turns come first. Each is judged by what you could know then."))];
  const title = [review.name, review.unit === "points" && pointsOf(review.score)].filter(Boolean).join(" ");
  main.append(card(title, summary), ...review.turns.sort((a, b) => b.cost - a.cost).map((turn) => turnCard(turn, unit)));
});
