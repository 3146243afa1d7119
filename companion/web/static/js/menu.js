// The game's menu, and what is offered once it is over.
import { busy, request } from "./api.js";
import { offerPicture } from "./deal.js";
import { button, buttons, h, icon, t } from "./dom.js";
import { editPlayers } from "./evening.js";
import { layout } from "./layouts/index.js";
import { askName } from "./names.js";
import { askFirst, closeSheet, openSheet, toast } from "./sheet.js";
import { act, setOwner, table } from "./table.js";

const page = () => "/games/" + table.id;

const link = (sign, label, href) => h("a", { href }, icon(sign), label);
const item = (sign, label, action) => button([icon(sign), label], action);
const reviewLink = () => page() + "/review?seat=" + table.index;
const canReview = () => table.seat.moves > 0 && (table.seat.done || table.view.status !== "playing");

/** Whether the game has no real tiles, and so no use for a camera. */
export const isOnPage = () => table.view.guided || table.view.retry || (table.view.dealt && !layout.dealsForTable);

export function openMenu() {
  const { view, seat } = table;
  const options = Object.values(view.rules).join(", ");
  const changeOwner = () => {
    closeSheet();
    setOwner(null);
  };
  const remove = () =>
    busy(async () => {
      await request("DELETE", table.url);
      location.href = "/";
    });
  openSheet(
    view.title,
    h("p", { class: "quiet" }, options ? t("Options: {options}", { options }) : t("Standard rules")),
    h(
      "div",
      { class: "list" },
      link("book", t("How to play"), "/rules/" + view.game),
      view.round && item("phone", t("Change who plays on this phone"), changeOwner),
      view.mode !== "solo" && item("plus", t("Add, rename or remove players"), editPlayers),
      view.mode === "solo" && item("plus", t("Put your name on it"), nameMe),
      item("picture", t("Share a picture"), offerPicture),
      view.round && view.redo && item("redo", t("Redo"), () => act({ type: "redo" })),
      view.mode !== "solo" && link("die", t("Count pips"), "/count?game=" + view.id),
      view.status === "playing" && !isOnPage() && link("video", t("Follow with a camera"), page() + "/live"),
      link("camera", t("Set up a camera"), "/calibrate"),
      link("play", t("Replay"), page() + "/replay"),
      canReview() && link("bulb", t("Turn by turn"), reviewLink()),
      seat.photo?.current && item("picture", t("Save this misread photo"), offerToSave),
      link("save", t("Export this game"), table.url + "/export"),
      view.status === "playing" && item("flag", t("End the game"), view.seats.length > 1 ? askToEnd : end),
      item("bin", t("Delete this game"), () => askFirst(t("Delete this game for good?"), t("Delete"), remove)),
    ),
  );
}

const nameMe = () => askName(t("Your name"), t("Save"), (name) => act({ type: "rename", name }), { value: table.seat.name });
const end = () => act({ type: "end" });
const askToEnd = () =>
  askFirst(t("End the game for everyone?"), t("End the game"), end, h("p", null, t("A square that is unfinished or in doubt then wins nothing, and sets no record.")));

function offerToSave() {
  const save = () =>
    busy(async () => {
      closeSheet();
      const { saved } = await request("POST", table.url + "/seats/" + table.index + "/misread");
      toast(t("Saved in {folder}", { folder: saved }));
    });
  openSheet(
    t("Save this misread photo"),
    h("p", null, t("First correct the drawing until it matches the photo. Both are then kept on the laptop, without the photo’s time and place, to test the reader with. Nothing is sent anywhere.")),
    button(t("Save"), save, { class: "primary" }),
  );
}

export function afterwards() {
  const { view } = table;
  if (view.status === "playing" && !canReview()) return null;
  return buttons(
    canReview() && h("a", { class: "button", href: reviewLink() }, icon("bulb"), t("Turn by turn")),
    button([icon("picture"), t("Share")], offerPicture),
    view.status !== "playing" && h("a", { class: "button", href: "/new?game=" + view.game }, icon("plus"), t("New game")),
  );
}
