// Asking the laptop. A request is repeated until it is answered; its id makes it count once.
import { $, h, t } from "./dom.js";
import { clearToast, progress, toast } from "./sheet.js";

const RETRY_MS = 3000;
/** How often a file may fail to get through to a laptop that is otherwise answering. */
const MOST_FAILED_UPLOADS = 3;
const PAIRING_CHECK_MS = 3000;
const PING = "/api/games?playing";

/** The laptop's own refusal, with its `code` and a message for the player. */
export class Refusal extends Error {
  /** @param {{code?: string, message: string}} error */
  constructor({ code, message }, status = 0) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** `crypto.randomUUID` needs https. */
export const requestId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @returns {Promise<XMLHttpRequest>} */
function send(method, url, body, { onProgress = null, timeout = null }) {
  return new Promise((resolve) => {
    const xhr = new XMLHttpRequest();
    const isFile = body instanceof Blob;
    xhr.open(method, url);
    xhr.responseType = "json";
    xhr.timeout = timeout ?? (isFile ? 180000 : 30000);
    if (onProgress) {
      xhr.upload.onprogress = (event) => onProgress(event.loaded / event.total);
      xhr.upload.onload = () => onProgress(1);
    }
    xhr.onloadend = () => resolve(xhr);
    if (body && !isFile) xhr.setRequestHeader("Content-Type", "application/json");
    xhr.send(body && !isFile ? JSON.stringify(body) : body);
  });
}

function untilRetry() {
  $("unreachable").hidden = false;
  return new Promise((resolve) => {
    const retry = $("unreachable").querySelector("button");
    const done = () => {
      retry.removeEventListener("click", done);
      resolve(null);
    };
    retry.addEventListener("click", done);
    setTimeout(done, RETRY_MS);
  });
}

/**
 * Gives the answer's JSON (null for none), or throws a Refusal.
 * @param {"GET" | "POST" | "PUT" | "DELETE"} method
 * @param {string} url
 * @param {object | Blob | null} body
 * @param {{onProgress?: (share: number) => void, timeout?: number}} options
 */
export async function request(method, url, body = null, options = {}) {
  let xhr = await send(method, url, body, options);
  let failedUploads = 0;
  while (!xhr.status) {
    if (body instanceof Blob && (await send("GET", PING, null, {})).status && ++failedUploads >= MOST_FAILED_UPLOADS) {
      $("unreachable").hidden = true;
      throw new Refusal({ message: t("This did not arrive whole. Send it again.") });
    }
    await untilRetry();
    xhr = await send(method, url, body, options);
  }
  $("unreachable").hidden = true;
  if (xhr.status < 400) return xhr.response;
  if (xhr.response?.error?.code === "unpaired") {
    // The laptop's own page then says why, and any camera is let go.
    document.body.hidden = true;
    location.reload();
  }
  throw new Refusal(xhr.response?.error ?? { message: t("The request was not understood.") }, xhr.status);
}

/** What a player can do about a refusal, beyond reading it. */
export const wayOn = ({ code }) => code === "damaged" && h("a", { class: "button", href: "/history" }, t("History"));

/** Do one thing at a time, with the page held still. A refusal is shown, and gives undefined. */
export async function busy(work) {
  const main = document.querySelector("main");
  if (main.getAttribute("aria-busy") === "true") return undefined;
  main.setAttribute("aria-busy", "true");
  clearToast();
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    toast(error.message, wayOn(error));
    return undefined;
  } finally {
    main.removeAttribute("aria-busy");
    progress(null);
  }
}

/** For a page that asks for no news: it too is cleared when this phone is unpaired. */
export async function watchPairing() {
  await pause(PAIRING_CHECK_MS);
  const unlessUnpaired = (error) => error.code === "unpaired" && Promise.reject(error);
  await keepAsking(PAIRING_CHECK_MS, () => request("GET", PING).catch(unlessUnpaired));
}

/** Call `ask` again and again while the page is in view, and at once when it comes back. */
export async function keepAsking(ms, ask) {
  let wake = () => {};
  document.addEventListener("visibilitychange", () => wake());
  for (;;) {
    try {
      if (!document.hidden) await ask();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      toast(error.message, wayOn(error));
      if (["not-found", "unpaired"].includes(error.code)) return;
    }
    await new Promise((resolve) => {
      wake = () => resolve(null);
      setTimeout(resolve, ms);
    });
  }
}
