// The pictures of the rules pages.
import { drawPosition } from "./board.js";
import { all, h } from "./dom.js";
import { layout } from "./layouts/index.js";
import { halfPicture } from "./pieces.js";

for (const felt of all("[data-position]")) {
  const [position, move] = [felt.dataset.position, felt.dataset.move].map((text) => JSON.parse(text));
  felt.append(drawPosition(position, { move, size: layout.cellPixels.figure }));
}

for (const cell of all("[data-values]")) {
  const values = [...cell.dataset.values].map(Number);
  const described = { class: "example", role: "img", "aria-label": values.join(" ") };
  cell.append(h("span", described, values.map((value) => halfPicture(value, 22))));
}
