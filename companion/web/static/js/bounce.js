// On every page, a finger that bounces counts once: by then another control may lie beneath it.
import { memory } from "./dom.js";

/** A bounce comes within about 0.35 s, and nobody reads a new screen that fast. */
const BOUNCE_MS = 400;
/** Half the width of the smallest control. */
const BOUNCE_PIXELS = 22;

let isRepeat = false;
let isFinger = false;

/** The last tap is remembered beyond the page, as a tap may lead to another one. */
function notice(event) {
  const tap = { x: event.clientX, y: event.clientY, ms: Date.now() - (performance.now() - event.timeStamp) };
  const last = memory.get("last-tap");
  isFinger = event.pointerType !== "mouse";
  isRepeat = Boolean(last) && Math.abs(tap.ms - last.ms) < BOUNCE_MS && Math.hypot(tap.x - last.x, tap.y - last.y) < BOUNCE_PIXELS;
  if (!isRepeat) memory.set("last-tap", tap);
}

/** A key's click has a `detail` of 0, and the second of a mouse's double click has 2. */
function swallow(event) {
  if (!isRepeat || event.detail < (isFinger ? 1 : 2)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

addEventListener("pointerdown", notice, true);
addEventListener("click", swallow, true);
