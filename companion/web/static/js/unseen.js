// The tiles that may still come.
import { button, h, t } from "./dom.js";
import { tileName, tilePicture } from "./pieces.js";
import { openSheet } from "./sheet.js";
import { table } from "./table.js";

const unseen = () => table.view.round?.stock ?? table.seat.stock;

export function unseenButton() {
  const title = t("Unseen tiles: {count}", { count: unseen().length });
  const tile = (halves) => h("span", { role: "img", "aria-label": tileName(halves) }, tilePicture(halves, 25));
  return unseen().length > 0 && button(title, () => openSheet(title, h("div", { class: "unseen-tiles" }, unseen().map(tile))));
}
