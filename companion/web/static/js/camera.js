// Getting a photo to the laptop. A file input opens the camera on plain http too.
import { Refusal, busy, request } from "./api.js";
import { h, t } from "./dom.js";
import { progress } from "./sheet.js";

const LONGEST_SIDE = 2048;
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

export const takePhoto = (use) =>
  chooseFile({ accept: "image/*", capture: "environment" }, (file) => busy(() => use(file)));

export const choosePhoto = (use) =>
  chooseFile({ accept: "image/*,.heic,.heif" }, (file) => busy(() => use(file)));

/** A smaller, upright JPEG. The file itself if it is small, or if this browser cannot open it. */
async function shrunk(file) {
  const image = new Image();
  image.src = URL.createObjectURL(file);
  try {
    await image.decode();
    const scale = LONGEST_SIDE / Math.max(image.naturalWidth, image.naturalHeight);
    if (scale >= 1) return file;
    const [width, height] = [image.naturalWidth, image.naturalHeight].map((n) => Math.round(n * scale));
    const canvas = h("canvas", { width, height });
    const context = canvas.getContext("2d");
    context.imageSmoothingQuality = "high";
    context.drawImage(image, 0, 0, width, height);
    // Short of memory, iOS draws nothing and reports no error. A picture with alpha ends here too.
    if (context.getImageData(width - 1, height - 1, 1, 1).data[3] < 255) return file;
    return (await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.9))) ?? file;
  } catch {
    return file;
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

export async function sendPhoto(url, file) {
  progress(t("Sending the photo…"), 0);
  const photo = await shrunk(file);
  if (photo.size > MOST_BYTES) throw new Refusal({ message: t("This is too large to be taken in.") });
  const onProgress = (share) =>
    share < 1 ? progress(t("Sending the photo…"), share) : progress(t("Reading the photo…"));
  return request("POST", url, photo, { onProgress });
}
