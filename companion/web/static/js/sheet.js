// What lies over the page: a sheet of choices, a message, a progress bar.
import { $, button, buttons, grow, h, icon, row, t } from "./dom.js";

export function closeSheet() {
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.close();
    dialog.remove();
  }
}

// A sheet gets an entry in the browser's history, so that Back closes it and stays on the page.
let address = location.href;

/** @param {string} url The page's address from now on, also after a sheet has been closed by Back. */
export function setAddress(url) {
  address = url;
  history.replaceState(history.state, "", url);
}

addEventListener("popstate", () => {
  if (history.state?.sheet) return;
  setAddress(address);
  if (document.querySelector("dialog")) closeSheet();
  else history.back(); // the entry was left by a sheet that had been closed already
});

export function openSheet(title, ...children) {
  closeSheet();
  if (!history.state?.sheet) history.pushState({ sheet: true }, "");
  $("toast").replaceChildren();
  const close = button(icon("close"), closeSheet, { class: "round", "aria-label": t("Close") });
  const dialog = h(
    "dialog",
    {
      "aria-labelledby": "sheet-title",
      onclick: (event) => event.target === dialog && closeSheet(),
      onclose: () => dialog.remove(),
    },
    h("div", { class: "stack" }, row(grow(h("h2", { id: "sheet-title" }, title)), close), children),
  );
  document.body.append(dialog);
  dialog.showModal();
}

export function askFirst(question, label, proceed, ...details) {
  const yes = () => {
    closeSheet();
    proceed();
  };
  openSheet(question, details, buttons(button(t("Cancel"), closeSheet), button(label, yes, { class: "danger" })));
}

export const clearToast = () => $("toast").replaceChildren();

/** Stays until it is closed or something else is done, so that there is time to read it. */
export function toast(message, action) {
  const close = button(icon("close"), clearToast, { class: "round", "aria-label": t("Close") });
  $("toast").replaceChildren(h("div", { class: "toast" }, h("p", null, message), action, close));
}

/** With no share, the bar just moves. With no text, it goes. */
export function progress(text, share) {
  const bar = $("progress").querySelector("progress");
  $("progress").hidden = !text;
  if ($("progress-text").textContent !== text) $("progress-text").textContent = text ?? "";
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
}
