// Getting a photo to the laptop. A file input opens the camera on plain http too.
import { Refusal, busy, request } from "./api.js";
import { h, t } from "./dom.js";
import { progress } from "./sheet.js";
import { hasWebcam, takeWithWebcam, wantsWebcam } from "./webcam.js";

const MOST_BYTES = 200e6;

/** Let the player take or choose a file, and hand it to `use`. */
export function chooseFile(attributes, use) {
  document.querySelector("input[type=file]")?.remove();
  const onchange = () => input.files[0] && use(input.files[0]);
  // iOS drops the choice of an input that is not in the document.
  const input = h("input", { type: "file", hidden: true, onchange, ...attributes });
  document.body.append(input);
  input.click();
}

export async function takePhoto(use) {
  const send = (file) => busy(() => use(file));
  if (wantsWebcam() && (await hasWebcam())) takeWithWebcam(send, () => choosePhoto(use));
  else chooseFile({ accept: "image/*", capture: "environment" }, send);
}

export const choosePhoto = (use) =>
  chooseFile({ accept: "image/*,.heic,.heif" }, (file) => busy(() => use(file)));

/** A copy in memory: Chrome fails an upload if the picked file's date shifts, as Android can make it. */
export async function held(file) {
  try {
    return new Blob([await file.arrayBuffer()]);
  } catch {
    throw new Refusal({ message: t("This device could not read the file. Take or choose it again.") });
  }
}

/** The original is sent. Shrinking it here would hide a cut-off file, and can give a blank. */
export async function sendPhoto(url, file) {
  progress(t("Sending the photo…"), 0);
  if (file.size > MOST_BYTES) throw new Refusal({ message: t("This is too large to be taken in.") });
  const photo = await held(file);
  const onProgress = (share) =>
    share < 1 ? progress(t("Sending the photo…"), share) : progress(t("Reading the photo…"));
  return request("POST", url, photo, { onProgress });
}
