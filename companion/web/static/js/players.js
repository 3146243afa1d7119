// A game for several: the players' tabs, the called tile, the draft's line, the standings.
import { Refusal, busy } from "./api.js";
import { sendPhoto, takePhoto } from "./camera.js";
import { button, buttons, card, grow, h, icon, row, t } from "./dom.js";
import { addPlayer, canJoin } from "./evening.js";
import { tileGrid } from "./pickers.js";
import { tileName, tilePicture } from "./pieces.js";
import { openSheet } from "./sheet.js";
import { act, look, render, send, setOwner, table } from "./table.js";

const TURN_ENDERS = ["lay", "roll", "cell", "photo", "confirm", "adopt", "answer"];

const nameOf = (index) => table.view.seats[index].name;
/** Turning to a player's tab is enough, so that a friend without a phone can borrow one. */
const playsFor = (index) => table.owner === "all" || table.owner === index || table.index === index;

/** On a phone that is passed round, turn to whoever has something to do, and say so. */
export function passOn({ type, correcting = false }) {
  const { view, seat, index } = table;
  const isPassed = view.round ? table.owner === "all" : view.mode === "results";
  if (!isPassed || correcting || !TURN_ENDERS.includes(type) || seat.waits || seat.doubts.length || seat.questions.length) return;
  const inTurn = view.seats.map((_, k) => (index + k) % view.seats.length);
  const next = inTurn.find((k) => view.seats[k].waits) ?? (view.round?.open ? (view.round.picker ?? 0) : index);
  if (next === index) return;
  look(next);
  table.passing.turnedTo = true;
  render();
}

/** Whom and what the game waits for. */
export function waits() {
  const { view, passing, seat } = table;
  const reasons = {
    offer: (names) => t("Waiting for {names}: the table differs from the game.", { names }),
    doubt: (names) => t("Waiting for {names} to check what was read.", { names }),
    rule: (names) => t("Waiting for {names} to put a broken rule right. Or end the game from the menu.", { names }),
    part: (names) => t("Waiting for a photo of the whole square of {names}.", { names }),
    photo: (names) => t("Still to photograph: {names}", { names }),
    die: (names) => t("Still to roll: {names}", { names }),
    lay: (names) => t("Still to lay: {names}", { names }),
  };
  if (view.mode === "solo") return seat.done && seat.waits && h("p", { class: "quiet" }, t("The score is not final until this is settled."));
  const lines = Object.entries(reasons).map(([code, sentence]) => {
    const names = view.seats.filter(({ waits }) => waits === code).map(({ name }) => name);
    return names.length > 0 && h("p", { class: "quiet" }, sentence(names.join(", ")));
  });
  return [passing.turnedTo && h("h2", null, t("Next: {name}’s square", { name: seat.name })), lines];
}

export function tabs() {
  const { view } = table;
  if (view.mode === "solo") return null;
  if (table.owner === null && view.round && view.status === "playing") {
    return card(
      t("Who is playing on this phone?"),
      buttons(view.seats.map(({ name }, k) => button(name, () => setOwner(k)))),
      button(t("All of us: we pass it round"), () => setOwner("all")),
    );
  }
  /** @type {(seat: Seat, index: number) => HTMLElement} */
  const tab = ({ name, score }, k) =>
    button([h("span", { class: "name" }, name), h("b", null, score)], () => look(k), {
      "aria-pressed": String(k === table.index),
      "data-key": k,
    });
  return h(
    "div",
    { class: "tabs", role: "group", "aria-label": t("Players") },
    view.seats.map(tab),
    view.mode === "results" && canJoin() && button(icon("plus"), addPlayer, { "aria-label": t("Add a player") }),
  );
}

export function roundCard() {
  const { round, status, mode } = table.view;
  if (!round || status !== "playing" || table.view.seats.every(({ done }) => done)) return null;
  return mode === "draft" ? draftCard(round) : callCard(round);
}

/** Tiles can be tapped in, photographed, or left to chance. */
const sources = (tap, fromPhoto, byChance) =>
  table.view.dealt ? buttons(button(t("Deal the next"), byChance, { class: "primary" })) : buttons(
    button(t("Tap in"), tap, { class: "primary" }),
    button(t("Photograph"), () => takePhoto(async (file) => fromPhoto((await sendPhoto("/api/tiles", file)).tiles))),
    button(t("At random"), byChance),
  );

function callCard({ called, open, can_correct }) {
  const last = called.at(-1);
  const tap = (instead) =>
    openSheet(t("Which tile is called?"), tileGrid((tile) => act({ type: "call", tile, instead }), { stock: table.view.round.stock }));
  const fromPhoto = (tiles) => {
    if (tiles.length > 1) throw new Refusal({ message: t("The photo shows {count} tiles. Photograph the called one alone.", { count: tiles.length }) });
    return send({ type: "call", tile: tiles[0] });
  };
  const calls = open && playsFor(0) && !(table.seat.position.drawn && !table.seat.done);
  const note = open && t("{name} calls the next tile.", { name: nameOf(0) });
  const title = last && t("Tile {number} of 12", { number: called.length }) + ": " + tileName(last);
  return card(
    null,
    row(last && !table.seat.position.drawn && tilePicture(last, 30), grow(title && h("h2", null, title), h("p", { class: "quiet" }, note))),
    calls && sources(() => tap(false), fromPhoto, () => act({ type: "call" })),
    can_correct && !table.view.dealt && playsFor(0) && button(t("Correct the call"), () => tap(true)),
  );
}

function enterLine(tiles = []) {
  const size = table.view.seats.length;
  if (tiles.length === size) return act({ type: "line", tiles });
  const { stock, line } = table.view.round;
  return openSheet(
    t("Tile {number} of {size} in the line", { number: tiles.length + 1, size }),
    tiles.length > 0 && h("div", { class: "buttons" }, tiles.map((tile) => h("span", null, tilePicture(tile, 24)))),
    tileGrid((tile) => enterLine([...tiles, tile]), { stock: [...stock, ...line.map(({ tile }) => [...tile].sort())] }),
  );
}

function draftCard({ line, order, picker, open }) {
  const sequence = (seats) => seats.map((k) => (k === null ? "…" : nameOf(k))).join(" → ");
  const orderNote = h("p", { class: "quiet" }, t("Order: {names}", { names: sequence(order) }));
  if (!line.length) {
    if (!open || (table.seat.position.drawn && !table.seat.done)) return null;
    const fromPhoto = (tiles) => send({ type: "line", tiles });
    return card(t("Turn the next line"), orderNote, sources(() => enterLine(), fromPhoto, () => act({ type: "line" })));
  }
  const mine = picker !== null && playsFor(picker);
  const advised = table.passing.hint?.pick;
  const place = ({ tile, taker }, k) => {
    const note = taker !== null ? nameOf(taker) : advised === k ? "★ " + t("Hint") : tileName(tile);
    const pick = () => busy(async () => (await send({ type: "pick", place: k, seat: table.view.round.picker })) && look(picker));
    return button([tilePicture(tile, 30), note], pick, {
      disabled: taker !== null || !mine,
      class: taker !== null && "taken",
      "aria-label": taker === null ? t("Pick the {tile}", { tile: tileName(tile) }) : tileName(tile) + ": " + note,
      "data-key": k,
    });
  };
  const untouched = line.every(({ taker }) => taker === null);
  const reverse = () => act({ type: "line", tiles: table.view.round.line.map(({ tile }) => tile).reverse() });
  return card(
    picker !== null && (table.owner === picker ? t("Your pick") : t("{name} picks", { name: nameOf(picker) })),
    h("div", { class: "draft" }, line.map(place)),
    h("div", null, orderNote, !untouched && h("p", { class: "quiet" }, t("Next order: {names}", { names: sequence(line.map(({ taker }) => taker)) }))),
    untouched && mine && !table.view.dealt && buttons(button(t("Correct the line"), () => enterLine()), button(t("Reverse it"), reverse)),
  );
}

export function standings() {
  const { view } = table;
  if (!view.standings || !view.seats.some(({ score }) => score || view.status !== "playing")) return null;
  const line = ({ seat, place, shared, decided_by }) => {
    const isOut = view.status !== "playing" && !view.seats[seat].counts;
    const note = isOut ? t("Does not count") : decided_by ? t("Tie-break: {hand} × {count}", decided_by) : shared && t("Equal on every hand");
    return h(
      "tr",
      null,
      h("td", { class: "place" }, isOut ? "–" : place),
      h("td", null, h("b", null, nameOf(seat)), note && h("div", { class: "quiet" }, note)),
      h("td", { class: "number" }, view.seats[seat].score),
    );
  };
  const head = h("tr", null, h("th", null, t("Place")), h("th", null, t("Name")), h("th", { class: "number" }, t("Points")));
  return card(view.winners.length ? t("Standings") : t("Standings so far"), h("table", null, h("thead", null, head), h("tbody", null, view.standings.map(line))));
}
