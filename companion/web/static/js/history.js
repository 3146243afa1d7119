// Past games, their statistics, and import.
import { Refusal, busy, request, watchPairing } from "./api.js";
import { chooseFile, held } from "./camera.js";
import { $, all, button, buttons, card, h, icon, row, show, svg, t } from "./dom.js";
import { dateOf, gameLink } from "./listing.js";
import { askFirst, progress, setAddress, toast } from "./sheet.js";

const PART_BYTES = 4e6;
const PAGE = 20;
/** The points lost are worked out for this many of a player's latest games. Each takes a second. */
const MOST_REVIEWED = 20;

let page = Math.max(Number.parseInt(new URLSearchParams(location.search).get("page"), 10) || 0, 0);
let [figures, plotted] = [null, null];

function plot(games) {
  const top = 10 * Math.ceil(Math.max(...games.flatMap(({ score, cost }) => [score, cost]), 1) / 10);
  const y = (score) => 130 - (120 * score) / top;
  const x = (k) => (games.length > 1 ? 34 + (276 * k) / (games.length - 1) : 172);
  const levels = Array.from({ length: top / 10 + 1 }, (_, k) => 10 * k);
  const series = (key) => {
    const known = games.flatMap((game, k) => (game[key] === null ? [] : [{ at: [x(k), y(game[key])], aided: game.aided }]));
    const dots = known.map(({ at: [cx, cy], aided }) => svg("circle", { cx, cy, r: 3.5, class: aided > 0 && "aided" }));
    return svg("g", { class: key }, svg("polyline", { points: known.map(({ at }) => at).join(" ") }), dots);
  };
  const spoken = games.map(({ score, cost }) => (cost === null ? score : score + " (−" + cost.toFixed(1) + ")")).join(", ");
  return svg(
    "svg",
    { class: "plot", viewBox: "0 0 320 140", role: "img", "aria-label": spoken },
    levels.map((level) => [svg("line", { x1: 26, x2: 318, y1: y(level), y2: y(level) }), svg("text", { x: 10, y: y(level) }, level)]),
    series("cost"),
    series("score"),
  );
}

const shownPlot = () => figures.plots?.find(([{ name }]) => name === plotted) ?? figures.plots?.[0] ?? [];

/** Review, one by one, the plotted games whose cost is not known yet. The laptop keeps each answer. */
async function fillCosts() {
  for (const game of shownPlot().slice(-MOST_REVIEWED).reverse()) {
    if (game.reviewed || !shownPlot().includes(game)) continue;
    game.reviewed = true;
    const url = "/api/games/" + game.id + "/seats/" + game.seat + "/review";
    game.cost = (await request("GET", url, null, { timeout: 120000 }).catch(() => null))?.cost ?? null;
    showStatistics();
  }
}

function progressCard() {
  const shown = shownPlot();
  const tab = ([{ name }]) => {
    const choose = () => {
      plotted = name;
      showStatistics();
      fillCosts();
    };
    return button(name || t("No name"), choose, { "aria-pressed": String(name === shown[0].name) });
  };
  return card(
    t("Latest Domingo scores"),
    (figures.plots.length > 1 || shown[0].name) && h("div", { class: "tabs", role: "group", "aria-label": t("Players") }, figures.plots.map(tab)),
    plot(shown),
    h("p", { class: "quiet" }, t("Solid: the score. Dashed: the points lost against the hints, which fall as you improve. A hollow dot had hints or retries.")),
  );
}

function tableOf(heads, lines) {
  const cells = (tag, texts) => h("tr", null, texts.map((text, k) => h(tag, { class: k > 0 && "number" }, text)));
  return h("table", null, h("thead", null, cells("th", heads)), h("tbody", null, lines.map((line) => cells("td", line))));
}

function showStatistics() {
  if (figures.damaged) return show($("statistics"));
  const { best, plots, solitaires, players, titles } = figures;
  const named = (title, { options = [], drafted = 0 }) => [title, drafted && t("Draft"), ...options].filter(Boolean).join(" · ");
  const rate = (name, { won, played }) => [name, won + " / " + played, Math.round((100 * won) / played) + "%"];
  const rates = [...solitaires.map((each) => rate(named(titles[each.game], each), each)), ...players.map((each) => rate(each.name, each))];
  const record = ({ id, name, score, started }) => [h("a", { href: "/games/" + id }, [name, dateOf(started)].filter(Boolean).join(" · ")), score];
  const titleOf = (game) => named(t("Best scores"), game);
  const records = (title) => card(title, tableOf([t("Game"), t("Points")], best.filter((game) => titleOf(game) === title).map(record)));
  return show(
    $("statistics"),
    plots.length > 0 && progressCard(),
    [...new Set(best.map(titleOf))].sort().map(records),
    rates.length > 0 && card(t("Win rates"), tableOf([t("Game or player"), t("Won"), t("Rate")], rates)),
  );
}

function games({ games: found, more, titles }) {
  const remove = (id) =>
    busy(async () => {
      const [place, top] = [found.findIndex((game) => game.id === id), $("games").getBoundingClientRect().top];
      await request("DELETE", "/api/games/" + id);
      await load();
      scrollBy(0, $("games").getBoundingClientRect().top - top);
      const links = all(".list a", $("games"));
      (links[place] ?? links.at(-1))?.focus();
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
  const turn = (by) => () =>
    busy(async () => {
      await load(page + by);
      $("games").scrollIntoView();
      all(".list a", $("games"))[0]?.focus();
    });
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
  figures = await request("GET", "/api/statistics").catch(orDamage);
  const listed = await request("GET", "/api/games?page=" + page).catch(orDamage);
  if (page > 0 && listed.games?.length === 0) return load(Math.min(page - 1, Math.floor((figures.games ?? 0) / PAGE)));
  setAddress("/history" + (page ? "?page=" + page : ""));
  show($("games"), listed.damaged && damaged(listed.damaged), listed.games && games(listed));
  showStatistics();
  return void fillCosts();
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

/** A large export goes in parts, so that the laptop never has to hold it whole. A file of another kind stays here. */
async function partsOf(file) {
  if (file.size <= PART_BYTES && (await file.slice(0, 8).text()).includes("{")) return [file];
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
