// The calibration as the laptop has saved it.
import { busy, request } from "/static/js/api.js";
import { $, button, h, show, t } from "/static/js/dom.js";

export const API = "/api/calibration";
export const saved = { cameras: [], sets: [], set_in_use: null, outdated: null };

let listener = () => {};
export const whenLoaded = (callback) => (listener = callback);

/**
 * Make a request that answers with all that is saved. A damaged file gets a way out.
 * @param {"GET" | "PUT" | "DELETE"} method
 */
export async function load(method = "GET", url = API, body = null) {
  try {
    Object.assign(saved, await request(method, url, body));
    show($("damaged"));
  } catch (error) {
    if (error.code !== "damaged-calibration") throw error;
    const reset = button(t("Set it aside"), () => busy(() => load("DELETE")));
    show($("damaged"), h("div", { class: "notice warning", role: "alert" }, h("p", null, error.message), reset));
  }
  listener();
}
