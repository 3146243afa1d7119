// On the laptop: whether a phone has come in, and what to check while none has.
import { busy, keepAsking, request } from "./api.js";
import { $, t } from "./dom.js";
import { askFirst } from "./sheet.js";

const PATIENCE_MS = 30000;

/** @param {"POST" | "DELETE"} method */
const change = (method) =>
  busy(async () => {
    await request(method, "/api/pairing");
    location.reload();
  });

$("let-in")?.addEventListener("click", () => change("POST"));
$("reset-pairing")?.addEventListener("click", () =>
  askFirst(t("Every phone will have to scan the new code."), t("Unpair all phones"), () => change("DELETE")),
);

if ($("pairing-status")) {
  const help = setTimeout(() => ($("phone-help").open = true), PATIENCE_MS);
  keepAsking(2000, async () => {
    const { phone_seen } = await request("GET", "/api/pairing");
    const text = phone_seen ? "✓ " + t("A phone is connected.") : t("No phone has connected yet.");
    if ($("pairing-status").textContent !== text) $("pairing-status").textContent = text;
    if (phone_seen) clearTimeout(help);
  });
}
