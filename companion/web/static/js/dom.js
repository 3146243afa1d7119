// Building elements. Text always goes in as text, never as markup.
import words from "/words.js";

/**
 * A sentence in the page's language. The template must be a literal.
 * @param {string} template
 */
export function t(template, values = {}) {
  return (words[template] ?? template).replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export const pointsOf = (score) => (score === 1 ? t("1 point") : t("{score} points", { score }));

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...flat(children));
  return element;
}

const flat = (children) => [children].flat(Infinity).filter((child) => child || child === 0);

/** @type {<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, attributes?: object, ...children: unknown[]) => HTMLElementTagNameMap[Tag]} */
export const h = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, flat(children).map(unbroken));

/** Browsers would break a line at the hyphen of a tile's name, such as 3-4. */
function unbroken(child) {
  const parts = typeof child === "string" ? child.split(/(\b[0-6]-[0-6]\b)/) : [];
  if (parts.length < 2) return child;
  const span = (attributes, content) => fill(document.createElement("span"), attributes, content);
  return span(null, parts.map((part, k) => (k % 2 ? span({ class: "tile-name" }, part) : part)));
}

/** @type {(tag: keyof SVGElementTagNameMap, attributes?: object, ...children: unknown[]) => SVGElement} */
export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {<Id extends string>(id: Id) => Id extends keyof ElementsById ? ElementsById[Id] : HTMLElement} */
export const $ = (id) => /** @type {any} */ (document.getElementById(id));

/** @type {<Kind extends Element = HTMLInputElement>(selector: string, within?: ParentNode) => Kind[]} */
export const all = (selector, within = document) => /** @type {any} */ ([...within.querySelectorAll(selector)]);

export const icon = (name) =>
  svg("svg", { class: "icon", "aria-hidden": "true" }, svg("use", { href: "/static/icons.svg#" + name }));

export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, label);

export const buttons = (...children) => h("div", { class: "buttons" }, children);

export const grow = (...children) => h("div", { class: "grow" }, children);

export const row = (...children) => h("div", { class: "row" }, children);

export const card = (title, ...children) =>
  h("section", { class: "card" }, title && h("h2", null, title), children);

/** Put new content in a container, unless it looks the same. Keyboard focus stays where it was. */
export function show(container, ...children) {
  const fresh = h("div", null, children);
  if (fresh.innerHTML === container.innerHTML) return;
  const nameOf = (element) => element.dataset.key ?? element.textContent;
  const focused = container.contains(document.activeElement) ? nameOf(document.activeElement) : null;
  container.replaceChildren(...fresh.childNodes);
  if (focused === null) return;
  const controls = all("button, [tabindex], a", container);
  (controls.find((control) => nameOf(control) === focused) ?? controls[0])?.focus({ preventScroll: true });
}

/** What this browser remembers. Private modes may refuse, which must break nothing. */
export const memory = {
  get(key) {
    try {
      return JSON.parse(localStorage.getItem(key));
    } catch {
      return null;
    }
  },
  set(key, value) {
    try {
      localStorage.setItem(key, JSON.stringify(value));
    } catch {
      // Then it is asked again next time.
    }
  },
};
