// The home page: a photo becomes a game.
import { busy, keepAsking, request, requestId } from "./api.js";
import { onFelt } from "./board.js";
import { choosePhoto, sendPhoto, takePhoto } from "./camera.js";
import { $, all, h, memory, show, t } from "./dom.js";
import { gameLink } from "./listing.js";
import { progress } from "./sheet.js";

const MOST_SHOWN = 3;

const chosen = () => all("[name=game]:checked")[0];
const address = () => "/api/games/from-photo?game=" + chosen().value + "&request=" + requestId();
const open = ({ id }) => location.assign("/games/" + id);
const start = async (file) => open(await sendPhoto(address(), file));

function followChoice() {
  const { value: game, dataset } = chosen();
  for (const promise of all("[data-layout]", $("promise"))) promise.hidden = promise.dataset.layout !== dataset.layout;
  $("new").href = "/new?game=" + game;
  $("rules").href = "/rules/" + game;
}

const play = (settings) => () => busy(async () => open(await request("POST", "/api/games", { ...settings(), request: requestId() })));

$("guided").onclick = play(() => ({ game: "domingo", guided: true }));
$("today").onclick = play(() => ({ game: chosen().value, deal: "today", players: [memory.get("my-name")].filter(Boolean) }));
show($("example"), onFelt(JSON.parse($("example").dataset.example), { size: 22 }));
$("take").onclick = () => takePhoto(start);
$("choose").onclick = () => choosePhoto(start);
$("sample").onclick = () =>
  busy(async () => {
    progress(t("Reading the photo…"));
    open(await request("POST", address() + "&sample"));
  });
all(".games")[0].onchange = followChoice;
addEventListener("pageshow", followChoice);
followChoice();

keepAsking(1500, async () => {
  const { games, titles } = await request("GET", "/api/games?playing");
  const links = games.filter(({ sample, status }) => !sample && status === "playing").slice(0, MOST_SHOWN).map((game) => gameLink(game, titles));
  $("playing").hidden = !links.length;
  show($("playing"), h("h2", null, t("Join or continue")), h("div", { class: "list" }, links));
});
