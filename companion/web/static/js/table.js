// The game as this phone knows it, and the ways to change it.
import { Refusal, busy, request, requestId, wayOn } from "./api.js";
import { button, memory, t } from "./dom.js";
import { closeSheet, toast } from "./sheet.js";

const id = document.querySelector("main").dataset.game;

export const table = {
  id,
  url: "/api/games/" + id,
  view: null,
  /** Whose phone this is: a seat, "all" if it is passed round, or null until that is said. */
  owner: memory.get("owner-" + id),
  /** The seat in view. */
  index: 0,
  /** What belongs to one position: the hint, a lit line, the first half of a tile being laid. */
  passing: {},
  render() {},
  afterMove() {},
  get seat() {
    return this.view.seats[this.index];
  },
};

export function look(index) {
  table.index = index;
  table.passing = {};
  table.render();
}

export function setOwner(owner) {
  table.owner = owner;
  memory.set("owner-" + id, owner);
  look(Number.isInteger(owner) ? owner : table.index);
}

const situation = (view) => JSON.stringify([view.seats[table.index]?.position, view.round?.line]);

export function receive(view) {
  const old = table.view;
  if (!view || view.version < old?.version) return;
  if (!old && Number.isInteger(table.owner)) table.index = table.owner;
  if (!view.seats[table.index]) table.index = 0;
  if (old && situation(old) !== situation(view)) table.passing = {};
  // A sheet about a place must not outlive the position that it was opened on.
  const [before, after] = [old, view].map((each) => JSON.stringify(each?.seats[table.index]?.position));
  if (old && before !== after) closeSheet();
  table.view = view;
  table.render();
}

export async function refresh() {
  const url = table.url + "?stamp=" + (table.view?.stamp ?? "");
  const shown = table.view;
  const view = await request("GET", url, null, { timeout: 8000 });
  // With no other answer in between, an earlier version means that a backup was put back.
  if (view && shown && shown === table.view && view.version < shown.version) shown.version = 0;
  receive(view);
}

/** Whether a Domingo seat has a tile to lay or a die to roll. */
export const hasWork = (seat) => !seat.done && Boolean(seat.position.drawn || seat.position.grid.flat().includes(0));

/** On a phone that is passed round, turn to whoever has something to do. */
function passOn() {
  const { view } = table;
  if (table.owner !== "all" || !view.round) return;
  if (hasWork(table.seat) || table.seat.offer || table.seat.doubts.length) return;
  const next = view.seats.findIndex(hasWork);
  look(next >= 0 ? next : (view.round.picker ?? 0));
}

/** Ask for an action while the page is already held still. Gives whether it was done. */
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
  if (["lay", "roll", "cell"].includes(action.type) && !action.correcting) passOn();
  if (action.type === "move") table.afterMove();
  return true;
}

export const act = (action) => busy(() => send(action));
