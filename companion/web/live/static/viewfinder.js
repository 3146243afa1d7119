// The camera's picture on the page: this browser's own camera, or the laptop's from afar.
import { pause } from "/static/js/api.js";
import { $, grow, h, icon, memory, row, show, svg, t } from "/static/js/dom.js";

const LAPTOP = "laptop";
const RETRY_MS = 1500;
const LONGEST_SIDE = 1920;
const LONGEST_NAME = 120;
const MISSING = ["NotFoundError", "OverconstrainedError"];

const [video, remote, chooser] = [$("video"), $("remote"), $("cameras")];
const laptopName = $("stage").dataset.laptop;
const devices = navigator.mediaDevices?.getUserMedia ? navigator.mediaDevices : null;
const canvas = h("canvas");
const lastId = memory.get("camera") === LAPTOP && !laptopName ? null : memory.get("camera");
/** The camera to open: the laptop's, one of this device's, or with an empty id its rear one. */
const choice = { id: lastId ?? (laptopName ? LAPTOP : ""), label: lastId && memory.get("camera-label"), isThePlayers: lastId !== null };
let stream = null;
let wakeLock = null;
/** Counts starts and stops, so that a loop can tell that its turn is over. */
let turn = 0;

/** Why there is no picture. If it is `final`, trying again would not help. */
class Trouble extends Error {
  constructor(message, final = false) {
    super(message);
    this.final = final;
  }
}

export const viewfinder = {
  running: false,
  /** What the camera's calibration is saved under, once it has given a picture. */
  name: null,
  /** The name of the camera that Start will open, as far as it can be known before then. */
  get expected() {
    return this.isLaptop ? laptopName : choice.label?.slice(0, LONGEST_NAME) || null;
  },
  get isLaptop() {
    return choice.id === LAPTOP;
  },
};

export function tell(lines, tone = "plain") {
  const sign = { good: "check", warning: "warning" }[tone];
  const text = [lines].flat().map((line) => (line instanceof Node ? line : line && h("p", null, line)));
  show($("camera-status"), lines && h("div", { class: "notice " + tone }, row(sign && icon(sign), grow(text))));
}

/** Shade what lies outside the watched part. */
export function drawWatched(region) {
  const [left, top, right, bottom] = region ?? [0, 0, 1, 1];
  const box = ["M", left, top, "H", right, "V", bottom, "H", left, "Z"].join(" ");
  const shapes = [svg("path", { class: "unwatched", d: "M0 0H1V1H0Z" + box }), svg("path", { class: "watched-edge", d: box })];
  const isWhole = right - left === 1 && bottom - top === 1;
  show($("watched"), !isWhole && svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" }, shapes));
}

/** Until a page has opened a camera, some browsers list none, and Android lists the front one first. */
const ownCameras = async () => ((await devices?.enumerateDevices().catch(() => [])) ?? []).filter((d) => d.kind === "videoinput" && d.deviceId);

async function listCameras() {
  const found = await ownCameras();
  const options = found.map((d, k) => h("option", { value: d.deviceId }, d.label || t("Camera {number}", { number: k + 1 })));
  // A camera that is not listed stays chosen, to be taken up when it is there.
  const isUnlisted = choice.id !== LAPTOP && !found.some((d) => d.deviceId === choice.id);
  if (isUnlisted || (!found.length && devices)) options.unshift(h("option", { value: isUnlisted ? choice.id : "" }, (isUnlisted && choice.label) || t("This device’s camera")));
  chooser.replaceChildren(...(laptopName ? [h("option", { value: LAPTOP }, t("The laptop’s camera"))] : []), ...options);
  chooser.value = choice.id;
}

function remember() {
  memory.set("camera", choice.id);
  memory.set("camera-label", choice.label);
}

/** With no choice, the rear camera. A browser may give a camera a new id, and then its label finds it. */
async function openChosen() {
  const open = (which) => devices.getUserMedia({ video: { width: 1280, height: 720, frameRate: 15, ...which } });
  const byId = (exact) => open({ deviceId: { exact } });
  const rear = () => open({ facingMode: "environment" });
  if (!choice.id) return rear();
  return byId(choice.id).catch(async (error) => {
    if (!MISSING.includes(error.name)) throw error;
    let found = await ownCameras();
    if (!found.some(({ label }) => label)) {
      const any = await rear();
      found = await ownCameras();
      close(any);
    }
    const again = found.find(({ deviceId, label }) => deviceId === choice.id || (label && label === choice.label));
    if (again) return byId(again.deviceId);
    await listCameras();
    throw error;
  });
}

function close(opened) {
  for (const track of opened?.getTracks() ?? []) track.stop();
}

function whyRefused({ name }) {
  if (name === "NotAllowedError" || name === "SecurityError") {
    return new Trouble(t("The browser may not use the camera. Allow it in the address bar and in the system’s privacy settings, then press Start."), true);
  }
  if (MISSING.includes(name)) {
    return new Trouble(t("The camera was not found. Plug it in, or choose another: the game goes on when it is back."));
  }
  return new Trouble(t("The camera is busy. Close the other program or tab that uses it: the game goes on when it is free."));
}

function release() {
  close(stream);
  stream = video.srcObject = null;
}

async function openOwn() {
  if (!devices) {
    throw new Trouble(t("This browser lends its camera only to a secure page. On the laptop, start the companion with “serve --phone --https”, or with “--camera 0” to use the laptop’s camera."), true);
  }
  const mine = turn;
  release();
  const opened = await openChosen().catch((error) => Promise.reject(whyRefused(error)));
  if (mine !== turn) return close(opened);
  const [track] = opened.getVideoTracks();
  stream = video.srcObject = opened;
  viewfinder.name = (track.label || "browser").slice(0, LONGEST_NAME);
  reveal(video);
  await video.play().catch(() => {});
  Object.assign(choice, { id: track.getSettings().deviceId ?? choice.id, label: track.label });
  if (choice.isThePlayers) remember();
  return listCameras();
}

async function ownFrame() {
  const track = () => stream?.getVideoTracks()[0];
  if (track()?.readyState !== "live") await openOwn();
  if (video.paused && stream) await video.play().catch(() => {});
  if (!track() || track().muted || video.readyState < video.HAVE_CURRENT_DATA || !video.videoWidth) {
    throw new Trouble(t("Waiting for the camera’s picture…"));
  }
  const scale = Math.min(LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight), 1);
  const size = [video.videoWidth, video.videoHeight].map((side) => Math.round(side * scale));
  if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
  canvas.getContext("2d", { alpha: false }).drawImage(video, 0, 0, canvas.width, canvas.height);
  const ms = Math.round(performance.now()) % 1e9;
  const blob = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.85));
  if (!blob) throw new Trouble(t("Waiting for the camera’s picture…"));
  return { blob, ms };
}

async function laptopFrame(full) {
  const mine = turn;
  const unreachable = () => Promise.reject(new Trouble(t("The laptop cannot be reached. Is it awake, and on the same Wi-Fi?")));
  const response = await fetch("/api/laptop-camera" + (full ? "?full" : "")).catch(unreachable);
  if (!response.ok) throw new Trouble((await response.json().catch(unreachable)).error.message);
  const blob = await response.blob().catch(unreachable);
  if (mine === turn) {
    const old = remote.src;
    remote.src = URL.createObjectURL(blob);
    await remote.decode().catch(() => {});
    URL.revokeObjectURL(old);
    viewfinder.name = laptopName;
    if (mine === turn) reveal(remote);
  }
  return { blob };
}

function reveal(picture) {
  for (const each of [video, remote, $("idle")]) each.hidden = each !== picture;
}

async function stayAwake() {
  if (!viewfinder.running || document.hidden || wakeLock?.released === false) return;
  wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
  if (!viewfinder.running) wakeLock?.release();
}

let page = null;

export function stop() {
  turn += 1;
  Object.assign(viewfinder, { running: false, name: null });
  release();
  wakeLock?.release();
  reveal($("idle"));
  $("start").textContent = t("Start");
  $("start").classList.add("primary");
  for (const layer of ["watched", "drawing", "play-here", "which-side", "aiming"]) show($(layer));
  tell(null);
  page.stopped();
}

async function start() {
  const mine = ++turn;
  const isOn = () => mine === turn;
  viewfinder.running = true;
  $("start").textContent = t("Stop");
  $("start").classList.remove("primary");
  tell(t("Waiting for the camera’s picture…"));
  stayAwake();
  while (isOn()) {
    const began = performance.now();
    let wait = RETRY_MS;
    try {
      const frame = await (viewfinder.isLaptop ? laptopFrame(page.full) : ownFrame());
      if (isOn()) wait = await page.take(frame, isOn);
    } catch (error) {
      if (!isOn()) return;
      if (error.final) stop();
      tell(error.message, "warning");
      if (!(error instanceof Trouble) && !error.code) reportError(error);
    }
    await pause(wait - (performance.now() - began));
  }
}

export function watchLaptop() {
  choice.id = chooser.value = LAPTOP;
  start();
}

/**
 * `take({blob, ms}, isOn)` gets each frame, and gives the milliseconds until the next. An error
 * that it throws is shown, and stops the camera if it is `final`. `full` asks for the best frames.
 */
export async function setUp(handlers) {
  page = handlers;
  await listCameras();
  $("start").onclick = () => (viewfinder.running ? stop() : start());
  $("start").disabled = false;
  chooser.onchange = () => {
    Object.assign(choice, { id: chooser.value, label: chooser.selectedOptions[0].text, isThePlayers: true });
    remember();
    if (!viewfinder.running) return page.stopped();
    stop();
    start();
  };
  devices?.addEventListener("devicechange", () => listCameras());
  // iOS grants a page its first wake lock only during a tap.
  for (const event of ["visibilitychange", "click"]) document.addEventListener(event, stayAwake);
}
