// A saved game, step by step.
import { busy, request, watchPairing } from "./api.js";
import { onFelt } from "./board.js";
import { button, grow, h, icon, row, show, pointsOf, t } from "./dom.js";

const main = document.querySelector("main");

watchPairing();
busy(async () => {
  const { steps } = await request("GET", "/api/games/" + main.dataset.game + "/steps");
  const [caption, boards] = [h("p", { role: "status" }), h("div")];
  const range = { type: "range", min: 0, max: steps.length - 1, value: 0 };
  const slider = h("input", { ...range, "aria-label": t("Step"), oninput: () => go(0) });
  const seatFigure = ({ name, score, position }) =>
    h("figure", null, onFelt(position), score !== undefined && h("figcaption", null, name, " ", pointsOf(score)));

  function go(by) {
    slider.value = slider.valueAsNumber + by;
    const { event, seats } = steps[slider.valueAsNumber];
    caption.textContent = slider.valueAsNumber + 1 + " / " + steps.length + " · " + event;
    boards.className = seats.length > 1 ? "pair" : "";
    show(boards, seats.map(seatFigure));
  }

  const stepper = (sign, label, by) => button(icon(sign), () => go(by), { "aria-label": label });
  main.append(row(stepper("back", t("Previous step"), -1), grow(slider), stepper("next", t("Next step"), 1)), caption, boards);
  go(0);
});
