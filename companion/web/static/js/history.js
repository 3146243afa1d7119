// Past games, their statistics, and import.
import { Refusal, busy, request } from "./api.js";
import { chooseFile } from "./camera.js";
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
      const { moved_to } = await request("POST", "/api/set-aside");
      await load(0);
      toast(t("Saved in {folder}", { folder: moved_to }));
    });
  return h("div", { class: "notice warning" }, h("p", null, message), button(t("Set it aside and start afresh"), setAside));
}

async function load(wanted = page) {
  page = wanted;
  try {
    show($("games"), games(await request("GET", "/api/games?page=" + page)));
    show($("statistics"), statistics(await request("GET", "/api/statistics")));
  } catch (error) {
    if (error.code !== "damaged") throw error;
    show($("games"), damaged(error.message));
  }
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
  const parts = await partsOf(file);
  let [added, known] = [0, 0];
  for (const [k, part] of parts.entries()) {
    progress(t("Importing…"), k / parts.length);
    const answer = await request("POST", "/api/import", part, { timeout: 120000 });
    added += answer.added;
    known += answer.already_here;
  }
  await load(0);
  toast(t("Imported: {added}. Already here: {known}.", { added, known }));
}

$("import").onclick = () => chooseFile({ accept: ".json,application/json" }, (file) => busy(() => restore(file)));
busy(load);
