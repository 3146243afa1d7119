// The page of one game.
import { Refusal, keepAsking, requestId } from "./api.js";
import { onFelt } from "./board.js";
import { choosePhoto, sendPhoto, takePhoto } from "./camera.js";
import { brokenRules, checks } from "./checks.js";
import { $, button, buttons, grow, h, icon, show, t } from "./dom.js";
import { playAgain, totals } from "./evening.js";
import { dealLine, parCard } from "./deal.js";
import { askHint, hintCard } from "./hint.js";
import { layout } from "./layouts/index.js";
import { afterwards, isOnPage, openMenu } from "./menu.js";
import { drawOverlay } from "./overlay.js";
import { passOn, roundCard, standings, tabs, waits } from "./players.js";
import { askFirst, toast } from "./sheet.js";
import { act, onAction, onChange, receiveAny, refresh, table } from "./table.js";

const POLL_MS = 800;
const MOST_NEWS = 5;
/** The status of an answer that says why a photo is of no use. */
const REFUSED_PHOTO = 422;

const tally = (number, unit) => [h("b", null, number), h("small", null, unit)];

function verdict() {
  const { view } = table;
  if (view.status === "won") return t("You won!");
  if (view.status === "lost") return t("This game is lost.");
  if (view.status === "playing") return null;
  if (!view.standings && table.seat.counts) return t("Final score");
  if (view.seats.length === 1) return t("The game is over.");
  if (!view.winners.length) return t("The game ended with no winner.");
  const names = view.winners.map((seat) => view.seats[seat].name);
  return names.length > 1 ? t("{names} share first place!", { names: names.join(", ") }) : t("{name} wins!", { name: names[0] });
}

function news() {
  const { tone } = table.view.news;
  // The reason for an offer, and a question, stand in their own cards.
  const { offer, questions } = table.seat;
  const instead = new Map([
    [questions[0]?.message, t("The picture leaves a question.")],
    [offer?.reason, t("The picture does not follow from the game so far.")],
  ]);
  const lines = table.view.news.lines.map((line) => instead.get(line) ?? line);
  const sign = { good: "check", warning: "warning" }[tone];
  const shown = lines.length > MOST_NEWS ? ["…", ...lines.slice(1 - MOST_NEWS)] : lines;
  const text = shown.length ? shown.join(" ") : layout.tapAdvice(table.seat, table.view);
  return h("div", { class: "row " + tone }, sign && icon(sign), grow(verdict() && h("h2", null, verdict()), text));
}

/** @param {Photo} photo */
const thumbnail = ({ url }) =>
  button(h("img", { src: url, alt: t("Show the photo") }), () => $("photo").scrollIntoView({ block: "center" }));

function photoFigure(marks) {
  const { photo, offer, position } = table.seat;
  if (!photo) return null;
  const caption = table.view.sample ? t("This sample is a computer render, not a photograph.") : !photo.current && !offer && t("Your last photo");
  const drawing = offer ? drawOverlay(photo, offer.position, { doubts: offer.differs }) : drawOverlay(photo, position, marks);
  return h("figure", null, drawing, caption && h("figcaption", null, caption));
}

/** @returns {Marks} */
export const currentMarks = () => ({
  onTap: layout.tap,
  doubts: table.seat.doubts.map(({ at }) => at),
  problems: brokenRules(table.seat).flatMap(({ places }) => places),
  ...layout.marks(),
});

function showGame() {
  const { view, seat } = table;
  const marks = currentMarks();
  const isOver = view.status !== "playing";
  document.querySelector("h1").textContent = view.title;
  show($("players"), tabs());
  show($("tally"), view.mode === "solo" && tally(...layout.tally(seat)));
  show($("deal"), dealLine());
  show($("news"), news());
  show($("par"), parCard());
  show($("guide"), view.guided && layout.guide?.(seat));
  show($("thumbnail"), seat.photo && thumbnail(seat.photo));
  const again = view.next ? t("Go to the next round") : isOver && (view.dealt ? t("Play another deal") : t("Play again"));
  show($("again"), again && buttons(button(again, playAgain, { class: view.round && "primary" })));
  show($("waits"), waits());
  show($("totals"), !isOver && totals());
  show($("checks"), checks(layout.tap));
  // While there is a tile to lay, the square comes first.
  const isOccupied = layout.hasWork(seat) && !(view.round?.line.length && view.round.picker === table.index && !seat.position.drawn);
  show($("round"), isOver ? [standings(), totals()] : !isOccupied && roundCard());
  show($("round-later"), isOccupied && roundCard());
  show($("turn"), !seat.offer && !marks.ghost && layout.turn());
  show($("advice"), hintCard());
  show($("board"), !(view.mode === "results" && !seat.done) && onFelt(seat.position, marks));
  show($("lines"), layout.details?.());
  show($("photo"), photoFigure(marks));
  show($("standings"), !isOver && standings());
  show($("after"), afterwards());
  $("undo").disabled = view.undo === null;
  $("undo").title = view.undo ?? "";
  $("redo").disabled = !view.redo;
  $("redo").hidden = Boolean(view.round);
  $("take-back").hidden = !view.round;
  $("take-back").disabled = !seat.moves;
  $("take").hidden = $("choose").hidden = isOnPage();
  $("hint").disabled = isOver;
  document.querySelector("main").dataset.version = String(view.version);
}

async function showPhoto(file) {
  try {
    receiveAny(await sendPhoto(table.url + "/seats/" + table.index + "/photo?request=" + requestId(), file));
    passOn({ type: "photo" });
    scrollTo(0, 0);
  } catch (error) {
    if (!(error instanceof Refusal) || error.status !== REFUSED_PHOTO) throw error;
    toast(error.message, button(t("Take it again"), () => takePhoto(showPhoto)));
  }
}

/** With several players the last step may be anybody's, so it is named first. */
function undo() {
  const { seats, version, undo: event } = table.view;
  const proceed = () => act({ type: "undo", version });
  if (seats.length === 1) return proceed();
  return askFirst(t("Undo this for the whole table?"), t("Undo"), proceed, h("p", null, event));
}

/** Unless the square in view is this phone's own player's, it says whose it is first. */
function takeBack() {
  const { index, seat: { name } } = table;
  const proceed = () => act({ type: "take-back", seat: index });
  return table.owner === index ? proceed() : askFirst(t("Take back {name}’s last tile?", { name }), t("Take back"), proceed);
}

onChange(showGame);
onAction((action) => {
  passOn(action);
  layout.afterAction?.(action);
  if (table.view.guided && action.type === "lay") $("guide").scrollIntoView({ block: "nearest" });
});

$("take").onclick = () => takePhoto(showPhoto);
$("choose").onclick = () => choosePhoto(showPhoto);
$("undo").onclick = undo;
$("take-back").onclick = takeBack;
$("redo").onclick = () => act({ type: "redo" });
$("hint").onclick = askHint;
$("menu").onclick = () => table.view && openMenu();

keepAsking(POLL_MS, async () => {
  const isFirst = !table.view;
  await refresh();
  if (isFirst) document.querySelector("main").removeAttribute("aria-busy");
});
