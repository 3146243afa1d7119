// A game for several: the players' tabs, the called tile, the draft's line, the standings.
import { Refusal, busy } from "./api.js";
import { sendPhoto, takePhoto } from "./camera.js";
import { button, buttons, card, grow, h, icon, row, t } from "./dom.js";
import { layout } from "./layouts/index.js";
import { tileGrid } from "./pickers.js";
import { tileName, tilePicture } from "./pieces.js";
import { openSheet } from "./sheet.js";
import { act, look, send, setOwner, table } from "./table.js";

const nameOf = (index) => table.view.seats[index].name;
/** Turning to a player's tab is enough, so that a friend without a phone can borrow one. */
const playsFor = (index) => table.owner === "all" || table.owner === index || table.index === index;

/** On a phone that is passed round, turn to whoever has something to do. */
export function passOn({ type, correcting = false }) {
  if (!["lay", "roll", "cell"].includes(type) || correcting) return;
  const { view } = table;
  if (table.owner !== "all" || !view.round) return;
  if (layout.hasWork(table.seat) || table.seat.offer || table.seat.doubts.length) return;
  const next = view.seats.findIndex(layout.hasWork);
  look(next >= 0 ? next : (view.round.picker ?? 0));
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
  const canJoin = view.mode === "results" && view.seats.length < 8;
  return h(
    "div",
    { class: "tabs", role: "group", "aria-label": t("Players") },
    view.seats.map(tab),
    canJoin && button(icon("plus"), askName, { "aria-label": t("Add a player") }),
  );
}

function askName() {
  const name = h("input", { type: "text", maxlength: 24, required: true, autofocus: true, "aria-label": t("Name") });
  const onsubmit = async (event) => {
    event.preventDefault();
    if (await act({ type: "add-player", name: name.value })) look(table.view.seats.length - 1);
  };
  openSheet(t("Add a player"), h("form", { class: "stack", onsubmit }, name, h("button", { class: "primary" }, t("Add"))));
}

export function roundCard() {
  const { round, status, mode } = table.view;
  if (!round || status !== "playing") return null;
  return mode === "draft" ? draftCard(round) : callCard(round);
}

/** Tiles can be tapped in, photographed, or left to chance. */
const sources = (tap, fromPhoto, byChance) =>
  buttons(
    button(t("Tap in"), tap, { class: "primary" }),
    button(t("Photograph"), () => takePhoto(async (file) => fromPhoto((await sendPhoto("/api/tiles", file)).tiles))),
    button(t("At random"), byChance),
  );

function callCard({ called, open }) {
  const last = called.at(-1);
  const behind = table.view.seats.filter((seat) => seat.position.drawn && !seat.done).map(({ name }) => name);
  const tap = () =>
    openSheet(t("Which tile is called?"), tileGrid((tile) => act({ type: "call", tile }), { stock: table.view.round.stock }));
  const fromPhoto = (tiles) => {
    if (tiles.length > 1) throw new Refusal({ message: t("The photo shows {count} tiles. Photograph the called one alone.", { count: tiles.length }) });
    return send({ type: "call", tile: tiles[0] });
  };
  const calls = open && playsFor(0) && !(table.seat.position.drawn && !table.seat.done);
  const note = behind.length
    ? t("Still to lay: {names}", { names: behind.join(", ") })
    : open && t("{name} calls the next tile.", { name: nameOf(0) });
  const title = last && t("Tile {number} of 12", { number: called.length }) + ": " + tileName(last);
  return card(
    null,
    row(last && !table.seat.position.drawn && tilePicture(last, 30), grow(title && h("h2", null, title), h("p", { class: "quiet" }, note))),
    calls && sources(tap, fromPhoto, () => act({ type: "call" })),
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
    untouched && mine && buttons(button(t("Correct the line"), () => enterLine()), button(t("Reverse it"), reverse)),
  );
}

export function standings() {
  const { view } = table;
  if (!view.standings || !view.seats.some(({ score }) => score || view.status !== "playing")) return null;
  const line = ({ seat, place, shared, decided_by }) => {
    const note = decided_by ? t("Tie-break: {hand} × {count}", decided_by) : shared && t("Equal on every hand");
    return h(
      "tr",
      null,
      h("td", { class: "place" }, place),
      h("td", null, h("b", null, nameOf(seat)), note && h("div", { class: "quiet" }, note)),
      h("td", { class: "number" }, view.seats[seat].score),
    );
  };
  const head = h("tr", null, h("th", null, t("Place")), h("th", null, t("Name")), h("th", { class: "number" }, t("Points")));
  return card(t("Standings"), h("table", null, h("thead", null, head), h("tbody", null, view.standings.map(line))));
}
