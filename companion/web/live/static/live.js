// The camera panel of a game's page. The laptop does the following; the game's own script shows it.
import { Refusal, busy, request, requestId } from "../js/api.js";
import { $, button, memory, show, t } from "../js/dom.js";
import { drawOverlay } from "../js/overlay.js";
import { receive, refresh, table } from "../js/table.js";
import { speak } from "./speech.js";
import { drawWatched, setUp, start, stop, tell, viewfinder, watchLaptop } from "./viewfinder.js";

const WATCHING_MS = 250;
/** A frame lost on the Wi-Fi must not hold the game up for as long as a photo may take. */
const FRAME_MS = 20000;
const STALE = ["hand", "unclear", "waiting"];

/** The seat that is followed. It stays the same when another player's square is looked at. */
let seat = null;
let ticket = null;
let scene = null;
let marks = {};
let spoken = {};

const liveUrl = () => table.url + "/seats/" + seat + "/live";

async function take({ blob, ms }, isOn) {
  seat ??= table.index;
  try {
    if (!ticket) {
      const asked = await request("POST", liveUrl(), { laptop: viewfinder.isLaptop, camera: viewfinder.name });
      if (!isOn()) return 0;
      ticket = asked.ticket;
    }
    const url = liveUrl() + "/" + ticket;
    const answer = await (viewfinder.isLaptop ? request("GET", url) : request("POST", url + "?ms=" + ms, blob, { timeout: FRAME_MS }));
    if (answer.version > table.view.version) await refresh();
    if (!isOn()) return 0;
    scene = answer;
  } catch (error) {
    // A laptop that was restarted has forgotten this camera, but not the game.
    if (error.code === "not-following" && !viewfinder.isLaptop) return (ticket = null);
    error.final = ["conflict", "not-following", "not-found", "unpaired", "damaged-calibration"].includes(error.code);
    throw error;
  }
  draw();
  report();
  return viewfinder.isLaptop ? WATCHING_MS : scene.pause_ms;
}

function stopped() {
  if (ticket) fetch(liveUrl() + "/" + ticket, { method: "DELETE" }).catch(() => {});
  seat = ticket = scene = null;
}

function draw() {
  if (!scene?.size) return;
  const isShown = seat === table.index;
  drawWatched(scene.view.region);
  $("drawing").classList.toggle("stale", STALE.includes(scene.event?.kind));
  show($("drawing"), !scene.over && drawOverlay(scene, table.view.seats[seat].position, isShown ? marks : {}));
}

function report() {
  const { event, over, trouble } = scene;
  const { name } = table.view.seats[seat];
  if (trouble) tell(trouble, "warning");
  else if (over) tell([t("The game is over."), table.view.mode === "solo" && button(t("Play again"), playAgain)], "good");
  else if (!event) tell(t("Waiting for the table to be still…"));
  else if (event.kind === "illegal") tell([t("The game waits until the table is put right."), afresh()], "warning");
  else if (event.kind === "unclear") tell([event.message, afresh()], "warning");
  else if (STALE.includes(event.kind)) tell(event.message);
  else tell(name ? t("Following {name}’s square.", { name }) : t("Following the game."), "good");
}

function afresh() {
  const url = () => liveUrl() + "/" + ticket + "/photo?request=" + requestId();
  return button(t("Read the table afresh"), () => busy(async () => receive(await request("POST", url()))));
}

function playAgain() {
  const { game, rules } = table.view;
  busy(async () => {
    const { id } = await request("POST", "/api/games", { game, rules: Object.keys(rules), request: requestId() });
    location.href = "/games/" + id + "/live#start";
  });
}

/** Unlike the Hint button, this neither scrolls nor complains: the player's hands are on the table. */
async function hintUnasked() {
  const { passing, view, seat: shown } = table;
  const isDue = view.status === "playing" && (view.game !== "domingo" || shown.position.drawn);
  if (!$("auto-hint").checked || !isDue || passing.hint || passing.askedUnasked) return;
  passing.askedUnasked = true;
  try {
    const hint = await request("GET", table.url + "/seats/" + table.index + "/hint");
    Object.assign(passing, { hint, step: 0 });
    table.render();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

function callOut() {
  const { view, passing } = table;
  const { hint } = passing;
  const isNews = "version" in spoken && view.version !== spoken.version;
  const isOver = view.status !== "playing" || table.seat.done;
  const end = view.game === "domingo" ? t("{score} points.", { score: table.seat.score }) : view.status === "won" && t("You won!");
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
  remembered("auto-hint", "auto-hint-" + game, game === "domingo", hintUnasked);
  // Phones speak only after a tap, which this first sentence uses.
  remembered("speak", "speak", false, () => speak([$("speak").checked && t("Moves will be called out.")], { interrupt: true }));
  $("speech").hidden = !("speechSynthesis" in window);
  await setUp({ take, stopped });
  const running = await request("GET", table.url + "/seats/" + table.index + "/live");
  if (running.ticket && !viewfinder.running) {
    [seat, ticket] = [table.index, running.ticket];
    watchLaptop();
  } else if (location.hash === "#start") start();
}

let begun = false;

document.addEventListener("table-shown", ({ detail }) => {
  marks = detail;
  if (!begun) begin();
  begun = true;
  if (viewfinder.running && seat !== null && !table.view.seats[seat]) stop();
  draw();
  callOut();
  hintUnasked();
});
if (table.view) table.render();
