// Counting the pips of a hand, and putting the sum on a player's running total.
import { Refusal, busy, request, requestId, watchPairing } from "./api.js";
import { choosePhoto, sendPhoto, takePhoto } from "./camera.js";
import { around, closeUp, image, inPixels } from "./crop.js";
import { $, all, button, buttons, card, grow, h, icon, memory, row, show, svg, t } from "./dom.js";
import { askName } from "./names.js";
import { closeSheet, openSheet, toast } from "./sheet.js";

/** @typedef {{values: number[], outline?: number[][], sure: boolean, counted: boolean}} Counted */

/** @type {{photo: Photo, tiles: Counted[], retake: string[]} | null} */
let hand = null;
/** @type {View | null} The game whose players keep the totals. */
let sheet = null;

const givenGame = new URLSearchParams(location.search).get("game");
const highest = () => Number(all("[name=set]:checked")[0].value);
/** @param {Counted} tile */
const pipsOf = ({ values, counted }) => (counted ? values[0] + values[1] : 0);
const sum = () => hand.tiles.reduce((total, tile) => total + pipsOf(tile), 0);

async function count(file) {
  const { pieces, left_out, size, picture, retake } = await sendPhoto("/api/pips?set=" + highest(), file);
  const tiles = (found, counted) => found.filter(({ kind }) => kind === "tile").map((piece) => ({ ...piece, counted }));
  hand = { photo: { url: picture, size, outlines: [] }, tiles: [...tiles(pieces, true), ...tiles(left_out, false)], retake };
  render();
}

/** @param {Counted} tile */
function correct(tile) {
  const values = [...tile.values];
  const finish = (counted) => {
    Object.assign(tile, { values, counted, sure: true });
    if (counted && !hand.tiles.includes(tile)) hand.tiles.push(tile);
    closeSheet();
    render();
  };
  const numbers = Array.from({ length: highest() + 1 }, (_, n) => n);
  const half = (label, k) => {
    const choose = (n) => {
      values[k] = n;
      for (const [m, each] of choices.entries()) each.setAttribute("aria-pressed", String(m === n));
    };
    const choices = numbers.map((n) => button(String(n), () => choose(n), { "aria-pressed": String(n === values[k]) }));
    return [h("h3", null, label), h("div", { class: "numbers", role: "group", "aria-label": label }, choices)];
  };
  openSheet(
    t("Pips on the tile"),
    tile.outline && closeUp(hand.photo, [tile.outline]),
    half(t("One half"), 0),
    half(t("The other half"), 1),
    buttons(button(t("Count it"), () => finish(true), { class: "primary" }), button(t("Do not count it"), () => finish(false))),
  );
}

/** @param {Counted} tile */
function marked(tile) {
  const points = inPixels(tile.outline, hand.photo.size);
  const [x, y] = [0, 1].map((axis) => (points[0][axis] + points[2][axis]) / 2);
  const size = 0.3 * Math.hypot(points[0][0] - points[2][0], points[0][1] - points[2][1]);
  const kind = tile.sure ? "" : "doubt";
  return [
    svg("polygon", { class: "outline " + kind, points: points.join(" "), onclick: () => correct(tile) }),
    svg("text", { class: "label", x, y, "font-size": size, "stroke-width": size / 4 }, (tile.counted ? pipsOf(tile) : "–") + (tile.sure ? "" : "?")),
  ];
}

function counted() {
  const { photo, tiles, retake } = hand;
  const seen = tiles.filter(({ outline }) => outline);
  const corners = seen.flatMap(({ outline }) => inPixels(outline, photo.size));
  const frame = corners.length ? around(corners, 0.3, photo.size) : [0, 0, ...photo.size];
  const doubts = tiles.filter(({ sure }) => !sure).length;
  const advice = doubts ? t("Check the tiles marked “?”.") : tiles.length ? t("Tap a tile to correct it.") : t("No face-up tile was found. Take it from closer.");
  /** @type {(tile: Counted, index: number) => HTMLElement} */
  const chip = (tile, k) =>
    button(tile.values.join("-") + (tile.sure ? "" : " ?"), () => correct(tile), { class: !tile.counted && "left-out", "data-key": k });
  return [
    h("div", { class: "headline" }, h("div", { id: "tally" }, h("b", null, sum()), h("small", null, t("pips"))), grow([advice, ...retake].join(" "))),
    svg("svg", { class: "photo", viewBox: frame.join(" "), role: "img", "aria-label": t("The picture, with what was read drawn on it") }, image(photo), seen.map(marked)),
    buttons(tiles.map(chip), button([icon("plus"), t("A missing tile")], () => correct({ values: [0, 0], sure: true, counted: true }))),
  ];
}

/** @param {Action} action */
async function change(action) {
  const url = "/api/games/" + sheet.id;
  try {
    sheet = await request("POST", url + "/actions", { request: requestId(), version: sheet.version, ...action });
  } catch (error) {
    if (error.code === "conflict") sheet = await request("GET", url);
    throw error;
  } finally {
    render();
  }
}

const addTo = (seat) =>
  busy(async () => {
    const [points, last] = [sum(), hand];
    await change({ type: "add-points", seat, points });
    hand = null;
    render();
    const undo = () =>
      busy(async () => {
        await change({ type: "add-points", seat, points: -points });
        hand = last;
        render();
      });
    toast(sheet.news.lines.join(" "), button(t("Undo"), undo));
  });

const addPlayer = (name) =>
  busy(async () => {
    closeSheet();
    if (sheet) return change({ type: "add-player", name });
    sheet = await request("POST", "/api/games", { game: "domingo", mode: "results", players: [name], request: requestId() });
    memory.set("score-sheet", sheet.id);
    return render();
  });

function startAfresh() {
  memory.set("score-sheet", null);
  sheet = null;
  render();
}

function players() {
  const seats = sheet?.seats ?? [];
  /** @type {(seat: Seat, index: number) => HTMLElement} */
  const line = ({ name, total }, k) =>
    row(grow(name), h("b", null, total), hand && button("+ " + sum(), () => addTo(k), { class: "primary fixed", "aria-label": t("Add {points} to {name}", { points: sum(), name }) }));
  const ask = () => askName(t("Add a player"), t("Add"), addPlayer, { taken: seats.map(({ name }) => name) });
  return card(
    t("Running total"),
    seats.map(line),
    givenGame
      ? h("a", { class: "button", href: "/games/" + givenGame }, t("Back to the game"))
      : buttons(button([icon("plus"), t("Add a player")], ask), sheet && button(t("New score sheet"), startAfresh)),
  );
}

function render() {
  // The photo may be the same while the tiles behind its controls are new ones.
  $("hand").replaceChildren();
  show($("hand"), hand && counted());
  show($("totals"), players());
}

$("take").onclick = () => takePhoto(count);
$("choose").onclick = () => choosePhoto(count);
for (const set of all("[name=set]")) {
  set.checked ||= set.value === memory.get("set");
  set.onchange = () => memory.set("set", set.value);
}
watchPairing();
busy(async () => {
  const id = givenGame ?? memory.get("score-sheet");
  try {
    sheet = id && (await request("GET", "/api/games/" + encodeURIComponent(id)));
  } catch (error) {
    if (!(error instanceof Refusal) || givenGame) throw error;
  }
  render();
});
