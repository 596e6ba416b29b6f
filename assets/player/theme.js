// Figures arrive in light colours. On a dark page, a few of those are swapped.

import { element } from "./dom.js";

const USUAL_TYPE = 15; // pixels

/** @type {Record<string, string>} */
let darkColours = {};
let dark = false;

/** @param {Record<string, string>} colours */
export function setDarkColours(colours) {
  darkColours = colours;
}

/**
 * Follow the page round this element. True if that is a change.
 * @param {HTMLElement} root
 */
export function followPage(root) {
  const was = root.dataset.theme;
  const text = getComputedStyle(root.parentElement ?? root).color;
  dark = Number(text.match(/\d+/)?.[0]) > 128;
  root.dataset.theme = dark ? "dark" : "light";
  return was !== root.dataset.theme;
}

/**
 * How many times its usual size the type is here: more on a large screen, and in present mode.
 * @param {Element} node
 */
export function magnification(node) {
  return Math.max(1, Number.parseFloat(getComputedStyle(node).fontSize) / USUAL_TYPE || 1);
}

/**
 * A copy of a trace or layout, in this theme's colours.
 * @param {any} value
 * @returns {any}
 */
export function themed(value, name = "") {
  if (typeof value === "string")
    return (dark && /colou?r$/.test(name) && darkColours[value]) || value;
  if (value === null || typeof value !== "object" || typeof value[0] === "number") return value;
  if (Array.isArray(value)) return value.map((item) => themed(item, name));
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, themed(part, key)]));
}

/**
 * Plain text, or a mark and its name.
 * @param {string | import("./types.js").Key} key
 */
export function keyed(key) {
  if (typeof key === "string") return key;
  const style = `color:${themed(key.colour, "colour")}`;
  return element("span", { class: "key" }, element("i", { class: key.symbol, style }), key.label);
}
