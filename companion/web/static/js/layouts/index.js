// The one table of layouts. A page is about one game, and its template names that game's layout.
import { columns } from "./columns/index.js";
import { row } from "./row/index.js";
import { sideways } from "./sideways/index.js";
import { square } from "./square/index.js";

/** @type {Record<string, Layout>} */
const LAYOUTS = { square, columns, sideways, row };

export const layout = LAYOUTS[document.querySelector("main").dataset.layout];
