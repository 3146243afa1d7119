// The calibration page: the view and the lens of the camera that is on.
import { Refusal, busy, request, requestId } from "/static/js/api.js";
import { $, all, button, buttons, h, icon, show, t } from "/static/js/dom.js";
import { toast } from "/static/js/sheet.js";
import { API, load, saved, whenLoaded } from "./saved.js";
import { offerFrame, showSets } from "./sets.js";
import { drawWatched, setUp, tell, viewfinder } from "./viewfinder.js";

const ADVICE_MS = 700;
const SURVEY_MS = 300;
const SMALLEST = 10;

const edges = all("[name=edge]");
/** The camera whose view the controls show. */
let shown = null;
let survey = null;
let saving = Promise.resolve();

const forCamera = (path) => API + path + "?camera=" + encodeURIComponent(shown);
/** Before Start, that of the camera which will be opened, or else the only one that is saved. */
function calibration() {
  const wanted = shown ?? viewfinder.expected ?? (saved.cameras.length === 1 && saved.cameras[0].name);
  return saved.cameras.find(({ name }) => name === wanted);
}
const region = () => edges.map((edge) => edge.valueAsNumber / 100);

function setEdges(percentages) {
  for (const [k, edge] of edges.entries()) edge.valueAsNumber = Math.round(percentages[k]);
  drawWatched(region());
}

function saveView() {
  const view = { side: $("side").value || null, mirrored: $("mirrored").checked, region: region() };
  const url = forCamera("/view");
  // One after the other, so that the last change is the one that stays.
  saving = saving.then(() => load("PUT", url, view)).catch((error) => toast(error.message));
}

function showView() {
  const view = calibration()?.view ?? { region: [0, 0, 1, 1] };
  $("side").value = view.side ?? "";
  $("mirrored").checked = Boolean(view.mirrored);
  setEdges(view.region.map((edge) => 100 * edge));
  $("view").disabled = shown === null;
  const names = saved.cameras.map(({ name }) => name).join(", ");
  const note = calibration() ? t("This is saved for {camera}. Press Start to change it.", { camera: calibration().name }) : names && t("Saved: {cameras}. Press Start to see this camera’s.", { cameras: names });
  show($("saved-for"), shown === null && note && h("p", null, note));
  $("stage").classList.toggle("choosing", shown !== null);
}

function showLens() {
  const lens = calibration()?.lens;
  const toggle = () => {
    survey = survey ? null : requestId();
    show($("drawing"));
    showLens();
  };
  const forget = () => busy(() => load("DELETE", forCamera("/lens")));
  const fit = lens && t("Measured at {width}×{height}, to within {error} px.", { width: lens.size[0], height: lens.size[1], error: lens.error.toFixed(1) });
  show(
    $("lens"),
    fit && h("p", null, fit),
    buttons(
      button(survey ? t("Cancel") : t("Measure the lens"), toggle, { class: !survey && "primary", disabled: shown === null, "data-key": "survey" }),
      lens && !survey && shown !== null && button(t("Forget the lens"), forget),
    ),
  );
}

async function surveyLens(blob) {
  const mine = survey;
  const end = () => {
    survey = null;
    show($("drawing"));
    showLens();
  };
  try {
    const { views, least, covered, advice, done } = await request("POST", forCamera("/lens") + "&survey=" + mine, blob);
    if (survey !== mine) return;
    show($("drawing"), h("div", { class: "zones" }, covered.map((seen) => h("span", null, seen && icon("check")))));
    tell([advice, t("{views} of {least} views, {parts} of 9 parts.", { views, least, parts: covered.filter(Boolean).length })]);
    if (!done) return;
    await load();
    toast(advice);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    toast(error.message);
  }
  end();
}

async function take({ blob }, isOn) {
  if (shown !== viewfinder.name) {
    shown = viewfinder.name;
    showView();
    showLens();
  }
  offerFrame(blob);
  if (survey) {
    await surveyLens(blob);
    return SURVEY_MS;
  }
  const { advice } = await request("POST", forCamera("/advice"), blob);
  if (isOn() && !survey) tell(advice.length ? advice : t("The view is good."), advice.length ? "warning" : "good");
  return ADVICE_MS;
}

function stopped() {
  shown = survey = null;
  offerFrame(null);
  showView();
  showLens();
}

function dragRegion(down) {
  if (shown === null) return;
  const stage = $("stage");
  const box = stage.getBoundingClientRect();
  const within = (share) => Math.min(Math.max(100 * share, 0), 100);
  const at = ({ clientX, clientY }) => [within((clientX - box.left) / box.width), within((clientY - box.top) / box.height)];
  const [x, y] = at(down);
  stage.setPointerCapture(down.pointerId);
  stage.onpointermove = (move) => {
    const [toX, toY] = at(move);
    setEdges([Math.min(x, toX), Math.min(y, toY), Math.max(x, toX), Math.max(y, toY)]);
    stage.onlostpointercapture = finish;
  };
  const release = () => (stage.onpointermove = stage.onlostpointercapture = null);
  const finish = () => {
    release();
    const [left, top, right, bottom] = edges.map((edge) => edge.valueAsNumber);
    if (Math.min(right - left, bottom - top) >= SMALLEST) saveView();
    else setEdges((calibration()?.view.region ?? [0, 0, 1, 1]).map((edge) => 100 * edge));
  };
  stage.onlostpointercapture = release;
}

edges.forEach((edge, k) => {
  edge.oninput = () => {
    const opposite = edges[(k + 2) % 4].valueAsNumber;
    edge.valueAsNumber = k < 2 ? Math.min(edge.valueAsNumber, opposite - SMALLEST) : Math.max(edge.valueAsNumber, opposite + SMALLEST);
    drawWatched(region());
  };
});
$("view").onchange = saveView;
$("whole").onclick = () => {
  setEdges([0, 0, 100, 100]);
  saveView();
};
$("stage").onpointerdown = dragRegion;

whenLoaded(() => {
  if (shown === null) showView();
  showLens();
  showSets();
});
showLens();
showSets();
await load().catch((error) => toast(error.message));
await setUp({ take, stopped, full: true });
