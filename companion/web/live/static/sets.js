// "Learn my set": two pictures, from the camera that is on or from files.
import { Refusal, busy } from "/static/js/api.js";
import { chooseFile, held } from "/static/js/camera.js";
import { $, button, buttons, grow, h, icon, row, show, t } from "/static/js/dom.js";
import { askFirst, progress } from "/static/js/sheet.js";
import { API, load, saved } from "./saved.js";

const photos = {};
let frame = null;

/** The camera's latest frame, or null while it is off. */
export function offerFrame(blob) {
  const isNews = Boolean(blob) !== Boolean(frame);
  frame = blob;
  if (isNews) showSets();
}

function photoRow(key, title) {
  const use = (blob) => {
    URL.revokeObjectURL(photos[key]?.url);
    photos[key] = { blob, url: URL.createObjectURL(blob) };
    show($("set-report"));
    showSets();
  };
  const choose = () => chooseFile({ accept: "image/*,.heic,.heif" }, (file) => busy(async () => use(await held(file))));
  return h(
    "div",
    { class: "stack", role: "group", "aria-label": title },
    row(grow(h("h3", null, title)), photos[key] && h("img", { class: "shot", src: photos[key].url, alt: t("Taken") })),
    buttons(
      button([icon("video"), t("Use this picture")], () => use(frame), { disabled: !frame, "data-key": key + "-frame" }),
      button([icon("picture"), t("Choose a photo")], choose, { "data-key": key + "-file" }),
    ),
  );
}

function setRow(name) {
  const onchange = () => busy(() => load("PUT", API + "/set-in-use", { name }));
  const radio = h("input", { type: "radio", name: "set", checked: name === saved.set_in_use, onchange, "data-key": "set " + name, tabindex: 0 });
  const forget = () => busy(() => load("DELETE", API + "/sets?name=" + encodeURIComponent(name)));
  const question = t("Forget “{name}”?", { name });
  const bin = button(icon("bin"), () => askFirst(question, t("Forget"), forget), { class: "round", "aria-label": question });
  return row(h("label", { class: "choice grow" }, radio, name ?? t("Another set")), name !== null && bin);
}

export function showSets() {
  show($("outdated"), saved.outdated && h("p", { class: "notice warning" }, saved.outdated));
  show($("set-photos"), photoRow("faces", t("All 28, face up")), photoRow("backs", t("A few, face down (optional)")));
  show($("sets"), saved.sets.length > 0 && h("div", { role: "group", "aria-labelledby": "sets-title" }, h("h3", { id: "sets-title" }, t("On the table now")), [...saved.sets, null].map(setRow)));
  $("learn").disabled = !photos.faces;
}

async function learn() {
  const body = new FormData();
  for (const [key, { blob }] of Object.entries(photos)) body.append(key, blob, key);
  progress(t("Reading the photo…"));
  const url = API + "/sets?name=" + encodeURIComponent($("set-name").value.trim() || t("My set"));
  const unreachable = { error: { message: t("The laptop cannot be reached. Is it awake, and on the same Wi-Fi?") } };
  const answer = await fetch(url, { method: "POST", body }).then((response) => response.json()).catch(() => unreachable);
  if (answer.error) throw new Refusal(answer.error);
  show($("set-report"), h("div", { class: "notice " + (answer.learnt ? "good" : "warning") }, row(icon(answer.learnt ? "check" : "warning"), grow(answer.message))));
  await load();
}

$("learn").onclick = () => busy(learn);
