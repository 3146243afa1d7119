// Rows of values and grids of tiles, one tap each.
import { button, h, icon, t } from "./dom.js";
import { among, diePicture, entryPicture, halfPicture, tileName } from "./pieces.js";

const NUMBERS = [0, 1, 2, 3, 4, 5, 6];

const group = (name, label, children) => h("div", { class: name, role: "group", "aria-label": label }, children);

/** Dice 1 to 6. With `roll`, the page can roll instead. */
export const diceRow = (choose, roll) =>
  group("dice", t("Dice"), [
    NUMBERS.slice(1).map((value) =>
      button(diePicture(value, 44), () => choose(value), { "aria-label": t("Die {value}", { value }) }),
    ),
    roll && button([icon("die"), t("Roll")], roll, { class: "roll" }),
  ]);

export const pipsRow = (choose) =>
  group(
    "dice",
    t("Pips"),
    NUMBERS.map((value) =>
      button(halfPicture(value, 40), () => choose(value), { "aria-label": t("{value} pips", { value }) }),
    ),
  );

/**
 * Every tile: both ways up if `oriented`, and otherwise once. Those not in `stock` are drawn small,
 * and can still be chosen, as the mistake may lie elsewhere. `purpose` tells a sheet's grids apart.
 * With `chosen`, each tile is a switch, and those are on.
 * @param {(tile: Tile) => unknown} choose
 * @param {{stock?: Tile[], oriented?: boolean, purpose?: string, chosen?: Tile[]}} options
 */
export function tileGrid(choose, { stock, oriented = false, purpose, chosen } = {}) {
  const all = NUMBERS.flatMap((first) => NUMBERS.map((second) => [first, second]));
  const tiles = all.filter(([first, second]) => oriented || first <= second);
  return group(
    "tiles",
    purpose ?? t("Tiles"),
    tiles.map((tile) => {
      const isOn = among(chosen, tile);
      const used = stock && !isOn && !among(stock, [...tile].sort());
      const label = used ? t("{tile}, already out", { tile: tileName(tile) }) : tileName(tile);
      const attributes = { "aria-label": purpose ? purpose + ": " + label : label, class: used && "used", "aria-pressed": chosen && String(isOn) };
      return button(entryPicture(tileName(tile), oriented ? 26 : 32), () => choose(tile), attributes);
    }),
  );
}
