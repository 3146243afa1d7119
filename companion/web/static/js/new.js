// The form that starts a game.
import { Refusal, busy, request, requestId } from "./api.js";
import { $, all, memory, show, t } from "./dom.js";
import { earlierNames, nameButtons } from "./names.js";

const form = $("new-game");
const fields = all("[name=player]", form);
const inUse = () => fields.filter((field) => !field.hidden);
const ticked = (name) => all("[name=" + name + "]:checked", form).filter((box) => !box.closest("[hidden]"));
const game = () => ticked("game")[0].value;

function mode() {
  const [{ value }] = all("[name=mode]:checked", form);
  return ticked("game")[0].dataset.ways.split(" ").includes(value) ? value : "solo";
}

function showPlayers(count) {
  for (const [k, field] of fields.entries()) field.hidden = k >= count;
  $("add-player").hidden = count >= fields.length;
  $("remove-player").hidden = count <= 2;
}

let earlier = [];

function offerNames() {
  const choose = (name) => {
    if (inUse().every(({ value }) => value.trim())) showPlayers(inUse().length + 1);
    const field = inUse().find(({ value }) => !value.trim()) ?? inUse().at(-1);
    field.value = name;
    offerNames();
  };
  const taken = [...inUse().map(({ value }) => value), ...fields.map(({ placeholder }) => placeholder)];
  const isFull = fields.every(({ hidden, value }) => !hidden && value.trim());
  show($("earlier"), !isFull && nameButtons(earlier, taken, choose));
}

function followChoices() {
  const allows = (list, value) => !list || list.split(" ").includes(value);
  for (const part of all("[data-games], [data-modes]", form)) {
    part.hidden = !allows(part.dataset.games, game()) || !allows(part.dataset.modes, mode());
  }
  $("number").hidden = ticked("deal")[0]?.value !== "number";
}

/** A number may be typed in wide digits, with separators, or after a "#". */
function deal() {
  const way = ticked("deal")[0]?.value || null;
  if (way !== "number") return way;
  const typed = $("number").value.normalize("NFKC").replace(/^\s*#|[\s,]/g, "");
  if (typed && !/^0*[1-9]\d{0,8}$/.test(typed)) throw new Refusal({ message: t("A deal’s number is from 1 to {last}.", { last: 999999999 }) });
  return Number(typed) || "any";
}

function settings() {
  const players = mode() === "solo" ? [$("my-name").value.trim()].filter(Boolean) : inUse().map((field) => field.value.trim() || field.placeholder);
  const mixed = mode() === "draft" || ticked("drafted").length;
  const sets = mixed ? Math.ceil(players.length / (ticked("share").length ? 2 : 1)) : 1;
  return { game: game(), mode: mode(), rules: ticked("rule").map(({ value }) => value), players, sets, deal: deal() };
}

$("add-player").onclick = () => {
  showPlayers(inUse().length + 1);
  inUse().at(-1).focus();
};
$("remove-player").onclick = () => {
  inUse().at(-1).value = "";
  showPlayers(inUse().length - 1);
  offerNames();
};
form.oninput = offerNames;
form.onchange = followChoices;
form.onsubmit = (event) => {
  event.preventDefault();
  busy(async () => {
    const { id } = await request("POST", "/api/games", { ...settings(), request: requestId() });
    memory.set("my-name", $("my-name").value.trim());
    if (mode() !== "solo") memory.set("players", inUse().map(({ value }) => value));
    location.assign("/games/" + id + (event.submitter === $("start-live") ? "/live" : ""));
  });
};

$("my-name").value = memory.get("my-name") ?? "";
const remembered = memory.get("players") ?? [];
for (const [k, name] of remembered.entries()) fields[k].value = name;
showPlayers(Math.max(remembered.length, 2));
const asked = new URLSearchParams(location.search).get("mode");
for (const way of all("[name=mode]", form)) if (way.value === asked) way.checked = true;
addEventListener("pageshow", followChoices);
followChoices();
$("start").disabled = $("start-live").disabled = false;
earlier = await earlierNames();
offerNames();
