// The camera panel of a game's page. The laptop does the following; the game's own script shows it.
import { Refusal, busy, request, requestId } from "/static/js/api.js";
import { $, button, memory, show, t } from "/static/js/dom.js";
import { currentMarks } from "/static/js/game.js";
import { layout } from "/static/js/layouts/index.js";
import { drawOverlay } from "/static/js/overlay.js";
import { onChange, receiveAny, refresh, render, table } from "/static/js/table.js";
import { aim, askSide } from "./guide.js";
import { needsTap, speak } from "./speech.js";
import { drawWatched, setUp, stop, tell, viewfinder, watchLaptop } from "./viewfinder.js";

const WATCHING_MS = 250;
/** A frame lost on the Wi-Fi must not hold the game up for as long as a photo may take. */
const FRAME_MS = 20000;
const STALE = ["hand", "unclear", "waiting"];

/** The key of the player who is followed. It stays when another's square is only looked at. */
let player = null;
/** Whose phone this was when last seen, as choosing another player turns the camera to them. */
let owner = null;
/** The seat that the ticket is for. */
let seat = null;
let ticket = null;
let scene = null;
/** The game that the ticket is for. */
let followed = null;
let spoken = {};

const liveUrl = () => "/api/games/" + followed + "/seats/" + seat + "/live";

const playersSeat = () => table.view.seats.findIndex(({ key }) => key === player);

async function take({ blob, ms }, isOn) {
  if (table.view.round && table.owner === null && player === null) {
    tell(t("Say who is playing on this phone, and the camera will follow their square."));
    return WATCHING_MS;
  }
  if (playersSeat() < 0) player = table.view.seats[typeof table.owner === "number" ? table.owner : table.index].key;
  if (followed !== table.id || seat !== playersSeat()) letGo();
  [followed, seat] = [table.id, playersSeat()];
  try {
    if (!ticket) {
      const asked = await request("POST", liveUrl(), { laptop: viewfinder.isLaptop, camera: viewfinder.name });
      if (!isOn()) return 0;
      ticket = asked.ticket;
    }
    const url = liveUrl() + "/" + ticket;
    const answer = await (viewfinder.isLaptop ? request("GET", url) : request("POST", url + "?ms=" + ms, blob, { timeout: FRAME_MS }));
    if (answer.version > table.view.version) await refresh();
    if (!isOn() || followed !== table.id || seat !== playersSeat()) return 0;
    scene = answer;
  } catch (error) {
    // A laptop that was restarted has forgotten this camera, but not the game.
    if (error.code === "not-following" && !viewfinder.isLaptop) {
      await refresh();
      ticket = null;
      return 0;
    }
    error.final = ["conflict", "not-following", "not-found", "unpaired", "damaged-calibration"].includes(error.code);
    throw error;
  }
  draw();
  report();
  askForTap();
  guide(blob);
  return viewfinder.isLaptop ? WATCHING_MS : scene.pause_ms;
}

function guide(frame) {
  const isWaiting = scene.event?.kind === "waiting";
  aim(isWaiting, viewfinder.name, frame);
  askSide(scene.needs_side && !isWaiting && !scene.over, viewfinder.name, scene.view, readAgain);
}

/** What was read before the side was known may lie the wrong way round. */
async function readAgain() {
  const { view } = table;
  if (view.mode !== "solo" || !view.undo || view.seats[0].moves || view.seats[0].position.drawn) return;
  const asked = { type: "undo", version: view.version, request: requestId() };
  await busy(async () => receiveAny(await request("POST", table.url + "/actions", asked)));
}

function stopped() {
  letGo();
  player = null;
}

function letGo() {
  if (ticket) fetch(liveUrl() + "/" + ticket, { method: "DELETE" }).catch(() => {});
  seat = ticket = scene = null;
}

function draw() {
  if (!scene?.size || followed !== table.id || seat !== playersSeat()) return show($("drawing"));
  const isShown = seat === table.index;
  drawWatched(scene.view.region);
  $("drawing").classList.toggle("stale", STALE.includes(scene.event?.kind));
  show($("drawing"), !scene.over && drawOverlay(scene, table.view.seats[seat].position, isShown ? currentMarks() : {}));
}

function report() {
  const { event, over, trouble } = scene;
  const { name } = table.view.seats[seat];
  const shown = table.seat;
  const turn = () => (player = table.seat.key);
  if (trouble) tell(trouble, "warning");
  else if (seat !== table.index) tell([t("Following {name}’s square.", { name }), button(t("Follow {name} instead", { name: shown.name }), turn)]);
  else if (over && table.view.status === "playing") tell(t("This square is finished."), "good");
  else if (over) tell(t("The game is over."), "good");
  else if (!event) tell(t("Waiting for the table to be still…"));
  else if (event.kind === "illegal") tell([event.message, t("The game waits until the table is put right."), afresh()], "warning");
  else if (event.kind === "unclear") tell([event.message, afresh()], "warning");
  else if (STALE.includes(event.kind)) tell(event.message);
  else tell([name ? t("Following {name}’s square.", { name }) : t("Following the game."), event.kind !== "unchanged" && event.kind !== "started" && event.message], event.kind === "asked" ? "warning" : "good");
}

function afresh() {
  const url = () => liveUrl() + "/" + ticket + "/photo?request=" + requestId();
  return button(t("Read the table afresh"), () => busy(async () => receiveAny(await request("POST", url()))));
}

/** Unlike the Hint button, this neither scrolls nor complains: the player's hands are on the table. */
async function hintUnasked() {
  const { passing, view, seat: shown } = table;
  const isDue = view.status === "playing" && layout.isReadyForHint(shown);
  if (!$("auto-hint").checked || !isDue || passing.hint || passing.askedUnasked) return;
  passing.askedUnasked = true;
  try {
    const hint = await request("GET", table.url + "/seats/" + table.index + "/hint");
    Object.assign(passing, { hint, step: 0 });
    render();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

function callOut() {
  const { view, passing } = table;
  const { hint } = passing;
  const isNews = "version" in spoken && view.version !== spoken.version;
  const isOver = view.status !== "playing" || table.seat.done;
  const end = layout.lastWords(table.seat, view);
  if ($("speak").checked && isNews && view.news.lines.length) {
    const asked = table.seat.questions.slice(0, 1).map(({ message }) => message);
    speak([...new Set([...view.news.lines, ...asked]), isOver && end], { interrupt: true });
  }
  if ($("speak").checked && hint && hint !== spoken.hint) speak([hint.steps?.[0] ?? hint.message]);
  spoken = { version: view.version, hint };
}

function remembered(id, key, usual, onchange) {
  $(id).checked = memory.get(key) ?? usual;
  $(id).onchange = () => {
    memory.set(key, $(id).checked);
    onchange();
  };
}

async function begin() {
  const { game } = table.view;
  remembered("auto-hint", "auto-hint-" + game, false, hintUnasked);
  remembered("speak", "speak", false, () => speak([$("speak").checked && t("Moves will be called out.")], { interrupt: true }));
  $("speech").hidden = !("speechSynthesis" in window);
  await setUp({ take, stopped });
  const running = await request("GET", table.url + "/seats/" + table.index + "/live");
  if (running.ticket && !viewfinder.running) {
    [followed, seat, player, ticket] = [table.id, table.index, table.seat.key, running.ticket];
    watchLaptop();
  }
}

/** A phone that joins in watching has not been tapped yet, and an iPhone is silent until it is. */
const askForTap = () => ($("tap-to-hear").hidden = !(viewfinder.running && $("speak").checked && needsTap()));

let begun = false;

function followGame() {
  if (!begun) begin();
  begun = true;
  if (viewfinder.running && player && playersSeat() < 0) stop();
  const chosen = typeof table.owner === "number" ? table.view.seats[table.owner].key : null;
  if (chosen !== null && chosen !== owner) player = chosen;
  owner = chosen;
  draw();
  callOut();
  hintUnasked();
  $("set-up").href = "/calibrate?game=" + table.id;
}

onChange(followGame);
document.addEventListener("click", askForTap);
if (table.view) followGame();
