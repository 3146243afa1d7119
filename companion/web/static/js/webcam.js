// A photo by a laptop's webcam, which a file input does not open as a phone's does.
import { button, buttons, h, memory, t } from "./dom.js";
import { closeSheet, openSheet } from "./sheet.js";

/** Phones and tablets have a camera app, which takes a better photo than a video's frame. */
export const wantsWebcam = () => Boolean(navigator.mediaDevices?.getUserMedia) && !matchMedia("(pointer: coarse)").matches;

/** A browser tells this before it asks for permission. */
export const hasWebcam = async () => (await navigator.mediaDevices.enumerateDevices()).some(({ kind }) => kind === "videoinput");

/** Show the webcam in a sheet, and hand `use` the photo. Beside it, `otherwise` is offered. */
export async function takeWithWebcam(use, otherwise) {
  const video = h("video", { class: "webcam", playsinline: true, "aria-label": t("The live picture") });
  const note = h("p", { role: "status" }, t("Tilt the lid until the whole game is in view, with table all round it."));
  const instead = () => {
    closeSheet();
    otherwise();
  };
  const snap = () => {
    const canvas = h("canvas", { width: video.videoWidth, height: video.videoHeight });
    canvas.getContext("2d").drawImage(video, 0, 0);
    closeSheet();
    canvas.toBlob(use, "image/jpeg", 0.95);
  };
  const shutter = button(t("Take the photo"), snap, { class: "primary", disabled: true });
  openSheet(t("Take a photo"), video, note, buttons(button(t("Choose a file"), instead), shutter));
  const sheet = video.closest("dialog");
  try {
    const stream = await navigator.mediaDevices.getUserMedia({ video: { width: 1920, height: 1080, deviceId: memory.get("camera") || undefined } });
    const release = () => {
      for (const track of stream.getTracks()) track.stop();
    };
    if (!sheet.open) return release();
    sheet.addEventListener("close", release);
    Object.assign(video, { muted: true, srcObject: stream });
    await video.play();
    shutter.disabled = false;
    shutter.focus();
  } catch {
    video.hidden = true;
    note.textContent = t("No webcam could be opened. Allow it in the address bar, close any other program that uses it, or choose a file.");
  }
}
