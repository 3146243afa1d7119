// What the sheets of all solitaires share: making a move, and saying what a tile really is.
import { crop } from "../../crop.js";
import { button, buttons, card, grow, h, row, t } from "../../dom.js";
import { tileGrid } from "../../pickers.js";
import { box, doubtAt, entryPicture, picture, tileName, tileOf } from "../../pieces.js";
import { act, table } from "../../table.js";
import { actionOf, contentAt, entryWords } from "./positions.js";

export const heading = (text) => h("h3", null, text);

export const isPlaying = () => table.view.status === "playing";

/** @param {Move} move */
export const playMove = (move) => act({ ...actionOf(table.seat.position, move), anyway: false });

/** @param {Move} move */
export function isLegal(move) {
  const { position, legal } = table.seat;
  const keyOf = (each) => {
    const { type, from, to, tiles = [] } = actionOf(position, each);
    return [type, from, to, ...[...tiles].sort()].join();
  };
  return legal.map(keyOf).includes(keyOf(move));
}

/**
 * An illegal move can be tapped too, and is then answered with its reason.
 * @param {Move} move
 */
export function moveButton(content, move, label) {
  const allowed = isLegal(move);
  const attributes = { class: allowed ? "legal" : "illegal", "aria-label": allowed ? label : t("{move}: not allowed", { move: label }) };
  return button(content, () => playMove(move), attributes);
}

export const emptySlot = (size) => picture(1, 2, size, box("slot", 0, 0, 100, 200, 3));

export const askingCard = (text, ask) => card(null, row(grow(text), button(t("Tap it in"), ask, { class: "primary fixed" })));

/** Buttons from 0 to `most`, for how many tiles lie face down. */
export const countButtons = (name, most, now, choose) =>
  h(
    "div",
    { class: name },
    Array.from({ length: most + 1 }, (_, count) =>
      button(count, () => choose(count), { "aria-pressed": String(count === now), "aria-label": t("{count} face down", { count }) }),
    ),
  );

/**
 * The content of a place's sheet: its doubt, what can be done with it, and what it may really be.
 * @param {Place} at
 * @param {{moves: unknown, askNext: () => unknown, run?: Place[], hasBacks?: boolean}} parts
 *   `run` are the places that are one target, and `askNext` goes on to the next unknown tile.
 */
export function correction(at, { moves, askNext, run = [at], hasBacks = false }) {
  const { position, photo, doubts, offer, stock } = table.seat;
  const name = contentAt(position, at);
  const doubt = name && run.map((place) => doubtAt(doubts, place)).find(Boolean);
  const set = async (entry, place = at) => {
    const done = await act({ type: "entry", at: place, entry });
    if (done && name === "?") askNext();
  };
  const insert = (chosen) => act({ type: "entry", at, entry: tileName(chosen), insert: true });
  const likely = (entry) =>
    entry === null
      ? button(t("No tile"), () => set(null, doubt.at))
      : button(entryPicture(entry, 26), () => set(entry, doubt.at), { "aria-label": t("It is {value}", { value: entryWords(entry) }) });
  const [tile, oriented] = [tileOf(name), "endToEnd" in document.querySelector("main").dataset];
  const view = name && !offer && crop(photo, doubt?.at ?? at);
  return [
    doubt && [
      row(view, grow(doubt.message)),
      buttons(
        button(t("It is right"), () => act({ type: "confirm", at: doubt.at }), { class: "primary" }),
        doubt.candidates.filter((each) => each === null || each === "#" || tileOf(each)).slice(0, 3).map(likely),
      ),
    ],
    moves,
    name && name !== "?" && heading(name === "#" ? t("Or the last of them is really") : t("Misread? Tap what it really is")),
    row(
      !doubt && view,
      grow(
        buttons(
          oriented && tile && tile[0] !== tile[1] && button(t("Other way up"), () => set(tileName([tile[1], tile[0]]))),
          hasBacks && name !== "#" && button(t("Face down"), () => set("#")),
          name && !(hasBacks && name === "#") && button(t("No tile"), () => set(null)),
        ),
      ),
    ),
    tileGrid((chosen) => set(tileName(chosen)), { stock: tile ? [...stock, [...tile].sort()] : stock, oriented }),
    tile && [heading(t("Or one is missing before it")), tileGrid(insert, { stock, oriented, purpose: t("Missing before it") })],
  ];
}
