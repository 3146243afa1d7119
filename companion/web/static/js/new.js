// The form that starts a game.
import { busy, request, requestId } from "./api.js";
import { $, memory } from "./dom.js";

const form = $("new-game");
const fields = [...form.elements.player];
const inUse = () => fields.filter((field) => !field.hidden);
const game = () => form.elements.game.value;
const mode = () => (game() === "domingo" ? form.elements.mode.value : "solo");
const ticked = (name) => [...form.querySelectorAll("[name=" + name + "]:checked")].filter((box) => !box.closest("[hidden]"));

function showPlayers(count) {
  fields.forEach((field, k) => (field.hidden = k >= count));
  $("add-player").hidden = count >= fields.length;
  $("remove-player").hidden = count <= 2;
}

function followChoices() {
  const allows = (list, value) => !list || list.split(" ").includes(value);
  for (const part of form.querySelectorAll("[data-games], [data-modes]")) {
    part.hidden = !allows(part.dataset.games, game()) || !allows(part.dataset.modes, mode());
  }
}

function settings() {
  const players = mode() === "solo" ? [] : inUse().map((field) => field.value.trim() || field.placeholder);
  const mixed = mode() === "draft" || ticked("drafted").length;
  const sets = mixed ? Math.ceil(players.length / (ticked("share").length ? 2 : 1)) : 1;
  return { game: game(), mode: mode(), rules: ticked("rule").map(({ value }) => value), players, sets };
}

$("add-player").onclick = () => {
  showPlayers(inUse().length + 1);
  inUse().at(-1).focus();
};
$("remove-player").onclick = () => showPlayers(inUse().length - 1);
form.onchange = followChoices;
form.onsubmit = (event) => {
  event.preventDefault();
  busy(async () => {
    const { id } = await request("POST", "/api/games", { ...settings(), request: requestId() });
    if (mode() !== "solo") memory.set("players", inUse().map(({ value }) => value));
    location.assign("/games/" + id + (event.submitter === $("start-live") ? "/live" : ""));
  });
};

const remembered = memory.get("players") ?? [];
remembered.forEach((name, k) => (fields[k].value = name));
showPlayers(Math.max(remembered.length, 2));
form.elements.mode.value = new URLSearchParams(location.search).get("mode") ?? "solo";
addEventListener("pageshow", followChoices);
followChoices();
$("start").disabled = $("start-live").disabled = false;
