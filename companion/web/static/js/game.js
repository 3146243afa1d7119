// The page of one game.
import { keepAsking, requestId } from "./api.js";
import { onFelt } from "./board.js";
import { choosePhoto, sendPhoto, takePhoto } from "./camera.js";
import { brokenRules, checks } from "./checks.js";
import { columnsTurn, tapPlace } from "./columns.js";
import { $, button, grow, h, icon, show, t } from "./dom.js";
import { askHint, hintCard, hintMarks } from "./hint.js";
import { afterwards, openMenu } from "./menu.js";
import { drawOverlay } from "./overlay.js";
import { roundCard, standings, tabs } from "./players.js";
import { squareLines, squareMarks, squareTurn, tapCell } from "./square.js";
import { act, hasWork, receive, refresh, table } from "./table.js";

const POLL_MS = 800;
const MOST_NEWS = 5;

const tally = (number, unit) => [h("b", null, number), h("small", null, unit)];

function verdict() {
  const { view } = table;
  if (view.status === "won") return t("You won!");
  if (view.status === "lost") return t("This game is lost.");
  if (view.status === "playing") return null;
  if (!view.standings) return t("Final score");
  const names = view.standings.filter(({ place }) => place === 1).map(({ seat }) => view.seats[seat].name);
  return names.length > 1 ? t("{names} share first place!", { names: names.join(", ") }) : t("{name} wins!", { name: names[0] });
}

function news() {
  const { news: { lines, tone }, status, game } = table.view;
  const sign = { good: "check", warning: "warning" }[tone];
  const usual = game === "domingo" ? t("Tap a cell to correct it.") : t("Tap a tile to move or correct it.");
  const shown = lines.length > MOST_NEWS ? ["…", ...lines.slice(1 - MOST_NEWS)] : lines;
  const canTap = game === "domingo" ? table.seat.position.tiles.length > 0 : status === "playing";
  const text = shown.length ? shown.join(" ") : canTap && usual;
  return h("div", { class: "row " + tone }, sign && icon(sign), grow(verdict() && h("h2", null, verdict()), text));
}

const thumbnail = ({ url }) =>
  button(h("img", { src: url, alt: t("Show the photo") }), () => $("photo").scrollIntoView({ block: "center" }));

function photoFigure(marks) {
  const { photo, offer, position } = table.seat;
  if (!photo) return null;
  const caption = table.view.sample ? t("This sample is a computer render, not a photograph.") : !photo.current && !offer && t("Your last photo");
  const drawing = offer ? drawOverlay(photo, offer.position) : drawOverlay(photo, position, marks);
  return h("figure", null, drawing, caption && h("figcaption", null, caption));
}

table.render = () => {
  const { view, seat } = table;
  const isSquare = view.game === "domingo";
  const onTap = isSquare ? tapCell : tapPlace;
  const marks = {
    onTap,
    doubts: seat.doubts.map(({ at }) => at),
    problems: brokenRules(seat).flatMap(({ places }) => places),
    ...(isSquare && squareMarks()),
    ...hintMarks(),
  };
  const isOver = view.status !== "playing";
  document.querySelector("h1").textContent = view.title;
  show($("players"), tabs());
  show($("tally"), view.mode === "solo" && (isSquare ? tally(seat.score, t("points")) : tally(seat.face_down, t("face down"))));
  show($("news"), news());
  show($("thumbnail"), seat.photo && thumbnail(seat.photo));
  show($("checks"), checks(onTap));
  // While there is a tile to lay, the square comes first.
  const isOccupied = isSquare && hasWork(seat) && !(view.round?.line.length && view.round.picker === table.index && !seat.position.drawn);
  show($("round"), isOver ? standings() : !isOccupied && roundCard());
  show($("round-later"), isOccupied && roundCard());
  show($("turn"), !seat.offer && !marks.ghost && (isSquare ? squareTurn() : columnsTurn()));
  show($("advice"), hintCard());
  show($("board"), !(view.mode === "results" && !seat.done) && onFelt(seat.position, marks));
  show($("lines"), isSquare && squareLines());
  show($("photo"), photoFigure(marks));
  show($("standings"), !isOver && standings());
  show($("after"), afterwards());
  $("undo").disabled = view.undo === null;
  $("undo").title = view.undo ?? "";
  $("redo").disabled = !view.redo;
  $("hint").disabled = isOver;
  document.querySelector("main").dataset.version = view.version;
  document.dispatchEvent(new CustomEvent("table-shown", { detail: marks }));
};

async function showPhoto(file) {
  receive(await sendPhoto(table.url + "/seats/" + table.index + "/photo?request=" + requestId(), file));
  scrollTo(0, 0);
}

$("take").onclick = () => takePhoto(showPhoto);
$("choose").onclick = () => choosePhoto(showPhoto);
$("undo").onclick = () => act({ type: "undo" });
$("redo").onclick = () => act({ type: "redo" });
$("hint").onclick = askHint;
$("menu").onclick = () => table.view && openMenu();

keepAsking(POLL_MS, async () => {
  const isFirst = !table.view;
  await refresh();
  if (isFirst) document.querySelector("main").removeAttribute("aria-busy");
});
