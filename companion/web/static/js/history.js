// Past games, their statistics, and import.
import { Refusal, busy, request, watchPairing } from "./api.js";
import { chooseFile, held } from "./camera.js";
import { $, button, buttons, card, h, icon, row, show, svg, t } from "./dom.js";
import { dateOf, gameLink } from "./listing.js";
import { askFirst, progress, toast } from "./sheet.js";

const PART_BYTES = 4e6;

let page = 0;

function plot(latest) {
  const scores = latest.map(({ score }) => score);
  const top = 10 * Math.ceil(Math.max(...scores, 1) / 10);
  const y = (score) => 130 - (120 * score) / top;
  const points = scores.map((score, k) => [34 + (276 * k) / (scores.length - 1), y(score)]);
  const levels = Array.from({ length: top / 10 + 1 }, (_, k) => 10 * k);
  return svg(
    "svg",
    { class: "plot", viewBox: "0 0 320 140", role: "img", "aria-label": scores.join(", ") },
    levels.map((level) => [svg("line", { x1: 26, x2: 318, y1: y(level), y2: y(level) }), svg("text", { x: 10, y: y(level) }, level)]),
    svg("polyline", { points: points.join(" ") }),
    points.map(([cx, cy]) => svg("circle", { cx, cy, r: 3 })),
  );
}

function tableOf(heads, lines) {
  const cells = (tag, texts) => h("tr", null, texts.map((text, k) => h(tag, { class: k > 0 && "number" }, text)));
  return h("table", null, h("thead", null, cells("th", heads)), h("tbody", null, lines.map((line) => cells("td", line))));
}

function statistics({ best, latest, solitaires, players, titles }) {
  const rate = (name, { won, played }) => [name, won + " / " + played, Math.round((100 * won) / played) + "%"];
  const rates = [...solitaires.map((each) => rate(titles[each.game], each)), ...players.map((each) => rate(each.name, each))];
  const record = ({ id, name, score, started }) => [h("a", { href: "/games/" + id }, [name, dateOf(started)].filter(Boolean).join(" · ")), score];
  return [
    latest.length > 1 && card(t("Latest Domingo scores"), plot(latest)),
    best.length > 0 && card(t("Best scores"), tableOf([t("Game"), t("Points")], best.map(record))),
    rates.length > 0 && card(t("Win rates"), tableOf([t("Game or player"), t("Won"), t("Rate")], rates)),
  ];
}

function games({ games: found, more, titles }) {
  const remove = (id) =>
    busy(async () => {
      await request("DELETE", "/api/games/" + id);
      await load();
    });
  const line = (game) =>
    row(
      gameLink(game, titles),
      button(icon("bin"), () => askFirst(t("Delete this game for good?"), t("Delete"), () => remove(game.id)), {
        class: "round",
        "aria-label": t("Delete this game"),
        "data-key": game.id,
      }),
    );
  const turn = (by) => () => busy(() => load(page + by));
  return [
    h("h2", null, t("Games")),
    found.length ? h("div", { class: "list" }, found.map(line)) : h("p", { class: "quiet" }, t("No games yet. Each one is saved here as you play.")),
    (page > 0 || more) && buttons(page > 0 && button(t("Newer"), turn(-1)), more && button(t("Older"), turn(1))),
  ];
}

function damaged(message) {
  const setAside = () =>
    busy(async () => {
      const { moved_to, kept } = await request("POST", "/api/set-aside");
      await load(0);
      toast(t("Games kept: {kept}. The damaged file is now {file}.", { kept, file: moved_to }));
    });
  return h("div", { class: "notice warning" }, h("p", null, message), button(t("Set it aside and keep the sound games"), setAside));
}

async function load(wanted = page) {
  page = wanted;
  const orDamage = (error) => (error.code === "damaged" ? { damaged: error.message } : Promise.reject(error));
  const figures = await request("GET", "/api/statistics").catch(orDamage);
  const listed = await request("GET", "/api/games?page=" + page).catch(orDamage);
  show($("games"), listed.damaged && damaged(listed.damaged), listed.games && games(listed));
  show($("statistics"), !figures.damaged && statistics(figures));
}

/** The page fetches the file itself, to see that it is whole and to say what it lacks. */
async function exportAll() {
  progress(t("Exporting…"));
  const cutOff = () => Promise.reject(new Refusal({ message: t("The export was cut off. Try again.") }));
  const answer = await fetch("/api/export").catch(cutOff);
  if (!answer.ok) throw new Refusal((await answer.json()).error);
  const file = await answer.blob().catch(cutOff);
  const [, leftOut] = (await file.slice(-PART_BYTES).text()).match(/\n"left_out": (.*)\}\n$/) ?? (await cutOff());
  h("a", { href: URL.createObjectURL(file), download: "domino-games.json" }).click();
  const count = JSON.parse(leftOut).length;
  if (!count) return;
  await load();
  toast(t("Damaged games left out of the export: {count}.", { count }));
}

/** A large export goes in parts, so that the laptop never has to hold it whole. */
async function partsOf(file) {
  if (file.size <= PART_BYTES) return [file];
  try {
    const whole = JSON.parse(await file.text());
    const parts = [];
    let room = 0;
    for (const game of whole.games) {
      const size = JSON.stringify(game).length;
      if (size > room) {
        parts.push({ ...whole, games: [] });
        room = PART_BYTES;
      }
      parts.at(-1).games.push(game);
      room -= size;
    }
    return parts;
  } catch {
    throw new Refusal({ message: t("This file is not an export of saved games. Choose one made by “Export”.") });
  }
}

async function restore(file) {
  const parts = await partsOf(await held(file));
  const post = (part, query = "") => request("POST", "/api/import" + query, part, { timeout: 120000 });
  let [first, added, known] = [1, 0, 0];
  // Every part is checked before any is saved, so that a damaged file imports nothing.
  for (const [k, part] of parts.length > 1 ? parts.entries() : []) {
    progress(t("Importing…"), k / parts.length / 2);
    await post(part, "?check&first=" + first);
    first += part.games.length;
  }
  for (const [k, part] of parts.entries()) {
    progress(t("Importing…"), 0.5 + k / parts.length / 2);
    const answer = await post(part).catch(async (error) => {
      if (!added) throw error;
      await load(0);
      throw new Refusal({ message: t("The import stopped after {added} games. {reason}", { added, reason: error.message }) });
    });
    added += answer.added;
    known += answer.already_here;
  }
  await load(0);
  toast(t("Imported: {added}. Already here: {known}.", { added, known }));
}

$("import").onclick = () => chooseFile({ accept: ".json,application/json" }, (file) => busy(() => restore(file)));
$("export").onclick = (event) => {
  event.preventDefault();
  busy(exportAll);
};
busy(load);
watchPairing();
