// What a new user needs over the live picture: how to aim the camera, where to play, and their side.
import { request } from "/static/js/api.js";
import { $, button, h, show, svg, t } from "/static/js/dom.js";

const API = "/api/calibration";
/** Advice costs the laptop a whole reading, so it is asked for no more often than this. */
const ADVICE_MS = 1500;

let advised = { at: -Infinity, lines: [] };

const forCamera = (path, camera) => API + path + "?camera=" + encodeURIComponent(camera);

/** A laptop from the side, whose lid leans in until its camera looks down at the table behind it. */
export const lidPicture = () =>
  svg(
    "svg",
    { class: "lid-picture", viewBox: "0 0 220 100", "aria-hidden": "true" },
    svg("path", { class: "table-line", d: "M2 94H218" }),
    svg("path", { class: "sight", d: "M52 22L108 92H205Z" }),
    svg("path", { class: "laptop", d: "M92 90H20L52 22" }),
    svg("path", { class: "was", d: "M20 90L10 16M14 10Q34 6 50 14" }),
    svg("path", { class: "tiles", d: "M126 90h18m4 0h18m4 0h18" }),
  );

/** Until a game is in view, mark the part of the picture that reads best, and say how to aim. */
export async function aim(isWaiting, camera, frame) {
  show($("play-here"), isWaiting && h("div", { class: "play-here" }, h("span", null, t("Play here"))));
  if (isWaiting && frame && performance.now() - advised.at > ADVICE_MS) {
    advised.at = performance.now();
    const answer = await request("POST", forCamera("/advice", camera), frame).catch(() => null);
    advised = { at: performance.now(), lines: answer?.advice ?? [] };
  }
  const how = t("On a laptop, tilt the lid towards you until the table fills the picture, and play just in front of the keyboard.");
  const lines = [how, ...advised.lines].map((line) => h("p", null, line));
  show($("aiming"), isWaiting && h("div", { class: "card aiming" }, lidPicture(), h("div", null, lines)));
}

/** Ask once for each camera, on the picture itself. `chosen` is called when the side is saved. */
export function askSide(isUnknown, camera, view, chosen) {
  const edge = (side, label) => {
    const save = () => request("PUT", forCamera("/view", camera), { ...view, side }).then(chosen);
    return button(label, save, { class: "side at-" + side });
  };
  const question = h("p", null, t("Where do you sit in this picture?"));
  const edges = [edge("top", t("At the top")), edge("left", t("On the left")), edge("right", t("On the right")), edge("bottom", t("At the bottom"))];
  const hint = h("small", null, t("With a laptop’s own webcam, you are at the top."));
  show($("which-side"), isUnknown && h("div", { class: "sides" }, h("div", { class: "asked" }, question, hint), edges));
}
