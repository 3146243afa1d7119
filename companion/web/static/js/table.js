// The game as this phone knows it, and the ways to change it.
import { Refusal, busy, request, requestId, wayOn } from "./api.js";
import { button, memory, t } from "./dom.js";
import { closeSheet, setAddress, toast } from "./sheet.js";

const { dataset } = document.querySelector("main");

export const table = {
  id: dataset.game,
  /** @type {View} */
  view: null,
  /**
   * Whose phone this is: a seat, "all" if it is passed round, or null until that is said.
   * @type {number | "all" | null}
   */
  owner: null,
  /** The seat in view. */
  index: 0,
  /** @type {Passing} */
  passing: {},
  get url() {
    return "/api/games/" + this.id;
  },
  /** @returns {Seat} */
  get seat() {
    return this.view.seats[this.index];
  },
};

/** @type {{change: (() => void)[], action: ((action: Action) => void)[]}} */
const listeners = { change: [], action: [] };

/** @param {() => void} listener Called whenever there is something new to show. */
export const onChange = (listener) => listeners.change.push(listener);

/** @param {(action: Action) => void} listener Called after each of this phone's own actions. */
export const onAction = (listener) => listeners.action.push(listener);

export function render() {
  for (const listener of listeners.change) listener();
}

/** It stands for a phone that is passed round, and is no player's key. */
const ALL = true;
const keyOf = (seat) => (seat === "all" ? ALL : (table.view.seats[seat]?.key ?? null));

/** Players are remembered by their keys, as seats move up when somebody leaves. */
const remember = () => memory.set("players-" + table.id, { owner: keyOf(table.owner), shown: keyOf(table.index) });

/** @param {View} view */
function findPlayers(view) {
  const { owner = null, shown = null } = table.view ? { owner: keyOf(table.owner), shown: keyOf(table.index) } : (memory.get("players-" + table.id) ?? {});
  const seatOf = (key) => view.seats.findIndex((seat) => seat.key === key);
  table.owner = owner === ALL ? "all" : seatOf(owner) < 0 ? null : seatOf(owner);
  table.index = Math.max(seatOf(shown) < 0 ? seatOf(owner) : seatOf(shown), 0);
}

export function look(index) {
  table.index = index;
  table.passing = {};
  remember();
  render();
}

export function setOwner(owner) {
  table.owner = owner;
  look(typeof owner === "number" ? owner : table.index);
}

const situation = (view) => JSON.stringify([view.seats[table.index]?.position, view.round?.line]);

/**
 * Go on to the next game on this same page, which keeps what an iPhone grants only to a page that
 * was tapped: speech, the wake lock and the camera.
 * @param {View} view
 */
function moveTo(view) {
  const address = location.pathname.replace(table.id, view.id);
  if (view.game !== table.view.game) return location.assign(address);
  setAddress(address);
  findPlayers(view);
  Object.assign(table, { id: view.id, view, passing: {} });
  if (table.owner !== null) table.index = table.owner === "all" ? 0 : table.owner;
  dataset.game = view.id;
  remember();
  closeSheet();
  return receive(view);
}

/** @param {View} view The answer to something that may have begun a new game. */
export const receiveAny = (view) => (view.id === table.id ? receive(view) : moveTo(view));

/** @param {View | null} view */
export function receive(view) {
  const old = table.view;
  if (view?.id !== table.id || view.version < old?.version) return;
  findPlayers(view);
  if (old && situation(old) !== situation(view)) table.passing = {};
  // A sheet about a place must not outlive the position that it was opened on.
  const [before, after] = [old, view].map((each) => JSON.stringify(each?.seats[table.index]?.position));
  if (old && (before !== after || old.seats.length !== view.seats.length)) closeSheet();
  table.view = view;
  render();
}

export async function refresh() {
  const url = table.url + "?stamp=" + (table.view?.stamp ?? "");
  const shown = table.view;
  const view = await request("GET", url, null, { timeout: 8000 });
  // With no other answer in between, an earlier version means that a backup was put back.
  if (view && shown && shown === table.view && view.version < shown.version) shown.version = 0;
  receive(view);
  // Another phone has begun the next round. A game that is opened later stays, to be looked at.
  if (view?.next && shown && !shown.next && view.id === table.id) receiveAny(await request("GET", "/api/games/" + view.next));
}

/**
 * Ask for an action while the page is already held still. Gives whether it was done.
 * @param {Action} action
 */
export async function send(action) {
  closeSheet();
  const body = { request: requestId(), version: table.view.version, seat: table.index, ...action };
  try {
    receive(await request("POST", table.url + "/actions", body));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const canInsist = error.code === "illegal-move" && action.anyway === false;
    const insist = () => act({ ...body, request: requestId(), anyway: true });
    if (error.code === "conflict") await refresh();
    toast(error.message, canInsist ? button(t("Play it anyway"), insist) : wayOn(error));
    return false;
  }
  for (const listener of listeners.action) listener(action);
  return true;
}

/** @param {Action} action */
export const act = (action) => busy(() => send(action));
