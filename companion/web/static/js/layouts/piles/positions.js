// A solitaire's position as piles, and its moves as places and as actions.
import { t } from "../../dom.js";

export const entryWords = (name) => ({ "#": t("face down"), "?": t("not known") })[name] ?? name;

export const pileWords = (names) => names.map(entryWords).join(", ") || t("empty");

/**
 * The piles that are in play. A reserve comes after the columns.
 * @param {Position} position
 */
export const pilesOf = ({ row, columns, reserve }) => (row ? [row] : reserve ? [...columns, reserve] : columns);

/** @type {(position: Position, place: Place) => string | undefined} */
export const contentAt = (position, [k, n]) => pilesOf(position)[k]?.[n];

/** @type {(position: Position, name: string) => Place[]} */
export const placesOf = (position, name) => pilesOf(position).flatMap((names, k) => names.flatMap((each, n) => (each === name ? [[k, n]] : [])));

/**
 * A move as the laptop is asked for it.
 * @type {(position: Position, move: Move) => Action & {from?: number, to?: number, tiles?: string[]}}
 */
export function actionOf(position, move) {
  if (Array.isArray(move)) return { type: "move", from: move[0], to: move[1] };
  if (move.move) return { type: "move", from: placesOf(position, move.move)[0][0] + 1, to: move.to };
  return move.remove ? { type: "remove", tiles: move.remove } : { type: "draw" };
}

/**
 * The places of the tiles that a move takes, and the place to which it takes one.
 * @type {(position: Position, move?: Move) => {taken: Place[], onto?: Place}}
 */
export function pointedAt(position, move) {
  const { from, to, tiles = [] } = move ? actionOf(position, move) : {};
  if (!from) return { taken: tiles.flatMap((name) => placesOf(position, name)) };
  const [source, target] = [from, to].map((column) => position.columns[column - 1].length);
  return { taken: [[from - 1, source - 1]], onto: [to - 1, target] };
}

/** @param {Move} move */
export function moveCaption(move) {
  if (Array.isArray(move)) return move.join("→");
  return move.move ? move.move + "→" + move.to : (move.remove?.join(" + ") ?? t("Draw"));
}
