// The guided first game: one lesson for each of the first tiles.
import { grow, h, row, svg, t } from "../../dom.js";
import { draw } from "./drawing.js";

function figure(position, marks) {
  const { frame, parts } = draw({ game: "domingo", ...position }, marks);
  return h("div", { class: "felt" }, svg("svg", { viewBox: frame.join(" "), width: 80, height: 80, "aria-hidden": "true" }, parts));
}

function walledIn() {
  const ring = [[0, 0], [0, 1], [0, 2], [1, 2], [2, 2], [2, 1], [2, 0], [1, 0]];
  const grid = [[1, 2, 3], [2, null, 4], [1, 6, 5]];
  const tiles = [0, 2, 4, 6].map((k) => ring.slice(k, k + 2)).map((at) => ({ at, tile: at.map(([r, c]) => grid[r][c]) }));
  return figure({ grid, tiles }, { spoiling: [[1, 1]] });
}

function goodCells() {
  const five = [0, 1, 2, 3, 4];
  const spoiling = five.flatMap((r) => five.map((c) => [r, c])).filter(([r, c]) => (r + c) % 2);
  return figure({ grid: five.map((r) => five.map((c) => ((r + c) % 2 ? null : 1))) }, { spoiling });
}

function hands() {
  const names = [t("quintet"), t("straight"), t("full house"), t("quartet"), t("two pair"), t("trio")];
  const examples = ["2 2 2 2 2", "1 2 3 4 5", "2 2 2 6 6", "2 2 2 2 6", "2 2 5 5 6", "2 2 2 5 6"];
  const points = JSON.parse(document.getElementById("guide").dataset.points);
  const line = (name, k) => h("tr", null, h("td", { class: "capital" }, name), h("td", null, examples[k]), h("td", { class: "number" }, points[k]));
  return h("table", null, h("tbody", null, names.map(line)));
}

const lessons = () => [
  [t("Build a square"), t("The red die and twelve tiles will fill a 5×5 square. Tap two cells to lay a tile beside what is there. The numbers need not match.")],
  [t("Lines make hands"), t("Each row, column and diagonal scores one hand, in any order."), null, hands()],
  [t("Finish your lines"), t("A line scores only when all five cells are filled. Four equal numbers and a gap score 0.")],
  [t("First trap: a hole"), t("A tile covers two cells, so a cell that is walled in stays empty, and its lines score 0. A × warns of such places."), walledIn()],
  [t("Second trap: the die"), t("The starting die must end on one of these cells, or the tiles cannot fill the rest. A × warns of this too."), goodCells()],
  [t("Blanks get a die"), t("A blank half counts what a die shows. Here the companion rolls it for you.")],
];

/** @param {Seat} seat */
export function guide({ position, done }) {
  const [title, text, picture, table] = done
    ? [t("That is Domingo"), t("“Turn by turn” shows where points were lost, and lets you try again from there.")]
    : (lessons()[position.tiles.length] ?? [t("Now fill the square"), t("Below the square, see what each line needs. If you are stuck, tap Hint.")]);
  return h("section", { class: "notice" }, row(picture, grow(h("h2", null, title), h("p", null, text))), table);
}
